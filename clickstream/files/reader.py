"""Opens a file of any supported format as a topic and a stream of messages."""

import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from clickstream.delivery import MAX_MESSAGE_BYTES
from clickstream.files import json_text, metrica, parquet
from clickstream.files.delimited import Delimited
from clickstream.files.fields import Naming, choose_topic
from clickstream.files.options import Options, Refusal, shown
from clickstream.files.orders import OrderVersions
from clickstream.files.rows import Chunk, Rows, first_true, to_fields, to_messages, too_large
from clickstream.files.source import JSON_SUFFIXES, TABLE_SUFFIXES, Source, Unreadable, decode
from clickstream.files.values import Cleaner, to_json

#: How many JSON messages are read to learn a file's fields.
SAMPLE = 1000
_OTHER_FORMATS = {
    b"PK\x03\x04": "an Excel workbook or a zip archive. Save the sheet as CSV, or unpack the archive.",
    b"\xd0\xcf\x11\xe0": "an Excel workbook. Save the sheet as CSV.",
    b"\x28\xb5\x2f\xfd": "packed with Zstandard. Unpack it first.",
    b"\xfd7zXZ": "packed with xz. Unpack it first.",
    b"BZh91AY": "packed with bzip2. Unpack it first.",
}
Block = TypeVar("Block", Rows, Chunk)


@dataclass
class Reading:
    """An open file. Going through `chunks` reads it, and raises `Refusal` where it is at fault."""

    #: None for a file with nothing in it.
    topic: str | None
    chunks: Iterator[Chunk]
    #: Columns that fill no field. STG keeps them.
    ignored: list[str] = field(default_factory=list)
    logs_api: bool = False
    #: What the numbers in `Chunk.lines` count.
    unit: str = "line"


def read(
    source: Source, options: Options, scratch: Path, on_position: Callable[[int], None] = lambda _: None
) -> Reading:
    """Tell the format by the content, and the topic by `options`, else by the fields."""
    blocks = source.blocks(on_position)
    try:
        first = next(blocks)
    except Unreadable as error:
        raise error.after(1) from None
    blocks = itertools.chain([first], blocks)
    if first.startswith(parquet.MAGIC):
        reading = _read_table(parquet.Parquet(source, blocks, scratch, on_position), options)
    else:
        for magic, what in _OTHER_FORMATS.items():
            if first.startswith(magic):
                raise Refusal(f"this is {what}")
        reading = _read_text(decode(blocks, options.encoding), source.suffix, options)
    return replace(reading, chunks=_within_size(reading.chunks))


def _read_text(texts: Iterator[str], suffix: str, options: Options) -> Reading:
    head = next(texts)
    if not head.strip():
        head += next(texts, "")
    start = [line.strip() for line in head[:100_000].split("\n") if line.strip()][:20]
    if not start:
        return Reading(None, iter(()))
    if "\0" in start[0][:4]:
        raise Refusal(f"this is not {options.encoding.upper()} text. Name its encoding with --encoding.", 1)
    # A first line of garbage, such as [INFO] or {, does not change the format of the JSON Lines below it.
    opening = "".join(start[:2]).replace(" ", "")
    stray_list = start[0].endswith("]") and opening.startswith(start[0].replace(" ", "") + "{")
    array = bool(re.match(r"\[(\{|\]?$)", opening)) and not stray_list
    indented = start[0] == "{" and opening.startswith('{"')
    objects = suffix in JSON_SUFFIXES or any(line.startswith("{") for line in start)
    whole = itertools.chain([head], texts)
    if array or indented:
        return _read_json(json_text.read_values(whole, array=array), options, export=True)
    if opening.startswith('{"') or (objects and suffix not in TABLE_SUFFIXES):
        return _read_json(json_text.read_lines(whole), options, export=False)
    return _read_table(Delimited(head, texts, options), options)


def _read_json(chunks: Iterator[Chunk], options: Options, *, export: bool) -> Reading:
    """JSON Lines is a recorded stream, whose messages may be broken. An `export` is checked throughout."""
    first = next((chunk for chunk in chunks if len(chunk.lines)), None)
    if first is None:
        return Reading(None, iter(()))
    _refuse_oversize(first)
    sample = [members for text in first.messages[:SAMPLE].to_pylist() if (members := json_text.parse(text))]
    headers = list({key: None for members in sample for key in members})
    try:
        metrica.refuse_visits(headers)
        naming = Naming(choose_topic(headers, options), options.mapping)
        if sample:
            naming.require(headers)
    except Refusal as refusal:
        raise Refusal(refusal.cause, int(first.lines[0])) from None
    rewriter = json_text.Rewriter(naming, Cleaner(options, typed=True, zone=options.timezone or "UTC"))
    chunks = _limited(itertools.chain([first], chunks), options.limit)
    if export or rewriter.is_needed(sample):
        chunks = _rewritten(
            chunks, rewriter, OrderVersions() if export and naming.topic == "orders" else None
        )
    ignored = [header for header in headers if not naming.fields(header)]
    return Reading(naming.topic, chunks, ignored, unit="element" if export else "line")


def _rewritten(
    chunks: Iterator[Chunk], rewriter: json_text.Rewriter, versions: OrderVersions | None
) -> Iterator[Chunk]:
    for chunk in chunks:
        messages, objects = [], []
        for message, line in zip(chunk.messages.to_pylist(), chunk.lines.tolist(), strict=True):
            members = json_text.parse(message) or {}
            rewritten = rewriter.members(members, line)
            messages.append(message if rewritten == members else to_json(rewritten))
            objects.append((rewritten, line))
        if versions:
            versions.add(objects)
        yield Chunk(pa.array(messages, pa.string()), chunk.lines)
    if versions:
        versions.check()


def _read_table(table: Delimited | parquet.Parquet, options: Options) -> Reading:
    headers = [metrica.field_name(header) for header in table.headers]
    logs_api = metrica.is_export(table.headers, options)
    try:
        metrica.refuse_visits(headers)
        if logs_api:
            naming = Naming("hits", metrica.check_export(headers, options))
        else:
            naming = Naming(choose_topic(headers, options), options.mapping)
        naming.require(headers)
        _refuse_twins(headers, naming)
    except Refusal as refusal:
        raise Refusal(refusal.cause, table.line) from None
    cleaner = Cleaner(options, typed=table.typed, zone=options.timezone)
    escaped = metrica.is_escaped(table.headers) and not table.typed

    def chunks() -> Iterator[Chunk]:
        versions = OrderVersions() if naming.topic == "orders" else None
        for rows in _limited(table.blocks(), options.limit):
            fields = to_fields(metrica.unescape_rows(rows) if escaped else rows, headers, naming, cleaner)
            if logs_api:
                metrica.add_event_types(fields, rows.lines)
            if versions:
                versions.add(zip(pa.table(fields).to_pylist(), rows.lines.tolist(), strict=True))
            yield Chunk(to_messages(fields, naming.kinds), rows.lines)
        if versions:
            versions.check()

    ignored = [] if logs_api else [header for header in headers if header and not naming.fields(header)]
    return Reading(naming.topic, chunks(), ignored, logs_api, "row" if table.typed else "line")


def _refuse_twins(headers: list[str], naming: Naming) -> None:
    sources: dict[str, str] = {}
    for header in headers:
        for name in naming.fields(header):
            if name in sources:
                raise Refusal(f"both {shown(sources[name])} and {shown(header)} could be {name}. Rename one.")
            sources[name] = header


def _limited(blocks: Iterator[Block], limit: int | None) -> Iterator[Block]:
    """The blocks that have rows, up to `limit` rows in all. What follows those is never read."""
    for block in blocks:
        if limit is not None and len(block.lines) >= limit:
            yield block.head(limit)
            return
        if len(block.lines):
            yield block
        if limit is not None:
            limit -= len(block.lines)


def _within_size(chunks: Iterator[Chunk]) -> Iterator[Chunk]:
    for chunk in chunks:
        _refuse_oversize(chunk)
        yield chunk


def _refuse_oversize(chunk: Chunk) -> None:
    index = first_true(pc.greater(pc.binary_length(chunk.messages), MAX_MESSAGE_BYTES))
    if index is not None:
        raise too_large(int(chunk.lines[index]))
