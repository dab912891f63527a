"""Chooses the reader for a file."""

import itertools
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from clickstream.delivery import MAX_MESSAGE_BYTES
from clickstream.files.blocks import Chunk, chunked, limited
from clickstream.files.opening import parquet
from clickstream.files.opening.delimited import Delimited
from clickstream.files.opening.json_text import read_values
from clickstream.files.opening.sources import JSON_SUFFIXES, TABLE_SUFFIXES, Source, Unreadable
from clickstream.files.opening.tables import Score, Table
from clickstream.files.opening.text import decode, read_lines, refuse_binary
from clickstream.files.opening.workbook import Sheet
from clickstream.files.options import Options, Refusal
from clickstream.files.values import is_utf8, members_of

#: How many JSON messages are read to learn a file's fields.
SAMPLE = 1000
#: A batch of messages is held in memory whole.
MAX_BATCH_BYTES = 32 * 2**20
_HEADING_BYTES = 4096
_OTHER_PACKINGS = {
    b"\x28\xb5\x2f\xfd": "Zstandard",
    b"\xfd7zXZ": "xz",
    b"BZh91AY": "bzip2",
    b"PK\x03\x04": "zip and gzip",
}


@dataclass(frozen=True)
class Clues:
    """What the declared sources tell about files, without which a header cannot be told from a row."""

    score: Score
    #: The numbers of cells in the tab-separated lines that have no header.
    widths: frozenset[int]
    #: The keys under which a JSON object holds a batch of messages.
    batches: frozenset[str]
    #: Headers as some program encodes them, each with that encoding.
    encodings: dict[bytes, str]


@dataclass
class Stream:
    """Messages as the file has them."""

    chunks: Iterator[Chunk]
    line: int
    #: An array is an export, checked throughout. Lines are a recording, in which any one may be broken.
    export: bool = False
    #: The number of cells, if the messages are tab-separated lines. Otherwise they are JSON.
    width: int = 0
    sample: list[dict[str, Any]] = field(default_factory=list)
    headers: list[str] = field(default_factory=list)
    #: Whether most of the first lines are not UTF-8.
    misencoded: bool = False


def open_file(
    source: Source, options: Options, clues: Clues, scratch: Path, on_position: Callable[[int], None]
) -> Table | Stream | None:
    """None for a file with nothing in it."""
    if source.sheet:
        sheet = Sheet(source.path, source.sheet, clues.score, options.decimal)
        return sheet if sheet.headers else None
    blocks = source.blocks(on_position)
    try:
        first = next(blocks)
    except Unreadable as error:
        raise error.after(1) from None
    blocks = itertools.chain([first], blocks)
    if first.startswith(parquet.MAGIC):
        return parquet.Parquet(source, blocks, scratch, on_position)
    for magic, packing in _OTHER_PACKINGS.items():
        if first.startswith(magic):
            raise Refusal(f"this is packed with {packing}. Unpack it first.")
    if options.encoding == Options.encoding:
        shown = (encoding for mark, encoding in clues.encodings.items() if mark in first[:_HEADING_BYTES])
        options = replace(options, encoding=next(shown, options.encoding))
    return _open_text(decode(blocks, options.encoding), source.suffix, options, clues)


def _open_text(texts: Iterator[str], suffix: str, options: Options, clues: Clues) -> Table | Stream | None:
    head = ""
    for text in texts:
        # Only their number matters of the blank lines before the first row.
        head = "\n" * head.count("\n") + text
        if text.strip():
            break
    lines = [line for line in head.lstrip("\n")[:MAX_MESSAGE_BYTES].split("\n") if line.strip()][:20]
    start = [line.strip() for line in lines or head.split(maxsplit=1)]
    if not start:
        return None
    refuse_binary(start[0], options.encoding)
    whole = itertools.chain([head], texts)
    batched = any(re.search(rf"{re.escape(json.dumps(key))}\s*:\s*\[", head) for key in clues.batches)
    longest = MAX_BATCH_BYTES if batched else MAX_MESSAGE_BYTES
    # A first line of garbage, such as [INFO] or {, does not change the format of the JSON Lines below it.
    opening = re.sub(r"\s", "", "".join(start[:2]))
    stray_list = start[0].endswith("]") and opening.startswith(re.sub(r"\s", "", start[0]) + "{")
    array = bool(re.match(r"\[(\{|\]?$)", opening)) and not stray_list
    indented = opening.startswith('{"') and (start[0] == "{" or (batched and start[0].endswith(("[", ","))))
    if array or indented:
        values = chunked(read_values(whole, array=array, longest=longest))
        return _stream(limited(values, options.limit), clues, export=True)
    if width := _width_without_header(lines, clues):
        chunks = read_lines(whole, longest=MAX_MESSAGE_BYTES, trim=False)
        return Stream(limited(chunks, options.limit), 1, width=width)
    objects = suffix in JSON_SUFFIXES or any(line.startswith("{") for line in start)
    if opening.startswith('{"') or (objects and suffix not in TABLE_SUFFIXES):
        return _stream(limited(read_lines(whole, longest=longest, trim=True), options.limit), clues)
    return Delimited(head, texts, clues.score, options.encoding)


def _width_without_header(lines: list[str], clues: Clues) -> int:
    """The number of tab-separated cells, if some source's lines have about as many and none is a header."""
    rows = [line.split("\t") for line in lines]
    gaps = [(abs(len(row) - width) / width, len(row)) for row in rows for width in clues.widths]
    gap, width = min(gaps, default=(1, 0))
    return width if gap < 0.1 and max(map(clues.score, rows)) < min(3, width) else 0


def _stream(chunks: Iterator[Chunk], clues: Clues, *, export: bool = False) -> Stream | None:
    # A last line without its line feed comes in a chunk of its own.
    head = list(itertools.islice(chunks, 2))
    if not head:
        return None
    messages = [message for chunk in head for message in chunk.messages[:SAMPLE].to_pylist()][:SAMPLE]
    sample = []
    for members in filter(None, map(members_of, messages)):
        batches = [members[key] for key in clues.batches if isinstance(members.get(key), list)]
        sample += [members, *(item for batch in batches for item in batch[:SAMPLE] if isinstance(item, dict))]
    return Stream(
        itertools.chain(head, chunks),
        int(head[0].lines[0]),
        export,
        sample=sample,
        headers=list({key: None for members in sample for key in members}),
        misencoded=2 * sum(map(is_utf8, messages)) < len(messages),
    )
