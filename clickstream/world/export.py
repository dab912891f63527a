"""Plays model days into a folder of files. No warehouse is involved."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from clickstream.core.errors import ClickstreamError
from clickstream.core.prefetch import prefetched
from clickstream.core.progress import progress_bar
from clickstream.world.options import WorldOptions
from clickstream_generator.files import file_name, write_files
from clickstream_generator.world import TOPICS, Batch, World

_MARK = ".generated"


def export_days(folder: Path, days: range, options: WorldOptions, timezone: str) -> Counter[str]:
    """Write one file a topic, in place of an earlier export but of nothing else. Count the messages."""
    ours, mark = [folder / file_name(topic) for topic in TOPICS], folder / _MARK
    known = mark.read_text().splitlines() if mark.is_file() else []
    for path in ours:
        if path.exists() and _fingerprint(path) not in known:
            raise ClickstreamError(f"{path} exists and is not as `generate` left it. Choose another folder.")
    for path in ours:
        path.unlink(missing_ok=True)

    world = World(options.profile(None, timezone))
    incidents = options.incidents(days.start, None)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with progress_bar("Days", len(days)) as advance:

            def batches() -> Iterator[Batch]:
                for number in days:
                    yield from world.day(number, incidents).batches()
                    advance(1)

            return write_files(prefetched(batches()), folder)
    finally:
        mark.write_text("".join(f"{_fingerprint(path)}\n" for path in ours if path.exists()))


def _fingerprint(path: Path) -> str:
    status = path.stat()
    return f"{path.name} {status.st_size} {status.st_mtime_ns}"
