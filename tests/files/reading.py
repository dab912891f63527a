"""Reads a file as `load` does, without a warehouse."""

import json
from pathlib import Path

from clickstream.files.opening.finding import Finder
from clickstream.files.options import Options
from clickstream.files.reader import read


def read_file(content, name="export.csv", **options):
    """The topic, and (line, message) for each row. The file is written to the tests' scratch folder."""
    path = Path(name)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    (source,) = Finder(Path()).find([name])
    reading = read(source, Options(**options), Path())
    if reading is None:
        return None, []
    rows = [
        (line, message.decode(errors="surrogateescape"))
        for chunk in reading.chunks
        for line, message in chunk
    ]
    return reading.topic, rows


def messages(content, name="export.csv", **options):
    return [json.loads(message) for _, message in read_file(content, name, **options)[1]]
