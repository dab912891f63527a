"""Messages as files, one to a line."""

from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

import numpy as np

from clickstream_generator import snowplow
from clickstream_generator.text import Text, join
from clickstream_generator.world import Batch


def json_lines(messages: Text) -> memoryview:
    lines = join(messages, "\n")
    _, offsets, data = lines.buffers()
    return memoryview(data)[: np.frombuffer(offsets, np.int32)[len(lines)]]


def file_name(topic: str) -> str:
    return f"{topic}.{'tsv' if topic == snowplow.TOPIC else 'jsonl'}"


def write_files(batches: Iterable[Batch], folder: Path) -> Counter[str]:
    """Write a file for each topic that has messages, and count them."""
    folder.mkdir(parents=True, exist_ok=True)
    written: Counter[str] = Counter()
    files: dict[str, BinaryIO] = {}
    with ExitStack() as stack:
        for topic, messages in batches:
            if topic not in files:
                files[topic] = stack.enter_context((folder / file_name(topic)).open("wb"))
            files[topic].write(json_lines(messages))
            written[topic] += len(messages)
    return written
