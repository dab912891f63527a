"""Reads a file as `load` does, without a warehouse."""

import json
from pathlib import Path

from clickstream.files.options import Options
from clickstream.files.reader import read
from clickstream.files.source import Source


def read_file(content, name="export.csv", **options):
    """The topic, and (line, message) for each row. The file is written to the tests' scratch folder."""
    path = Path(name)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    reading = read(Source(name, path), Options(**options), Path())
    rows = [
        pair
        for chunk in reading.chunks
        for pair in zip(chunk.lines.tolist(), chunk.messages.to_pylist(), strict=True)
    ]
    return reading.topic, rows


def messages(content, name="export.csv", **options):
    return [json.loads(message) for _, message in read_file(content, name, **options)[1]]
