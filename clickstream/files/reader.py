"""Reads a file as a source's messages: open, recognise, map."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from clickstream.delivery import MAX_MESSAGE_BYTES
from clickstream.files.blocks import Chunk, first_true, too_large
from clickstream.files.mapping.messages import Mapper
from clickstream.files.mapping.times import DateOrder
from clickstream.files.opening.formats import Clues, Stream, open_file
from clickstream.files.opening.sources import Source
from clickstream.files.opening.tables import Table
from clickstream.files.options import Options, Refusal, listed
from clickstream.files.recognition import Naming, Recogniser
from clickstream.files.values import is_utf8


@dataclass
class Reading:
    """An open file. Going through `chunks` reads it, and raises `Refusal` where it is at fault."""

    topic: str
    chunks: Iterator[Chunk]
    #: What the user should know of how it was read. Complete once `chunks` has ended.
    notes: list[str] = field(default_factory=list)
    has_counter_zone: bool = False
    #: What the numbers in `Chunk.lines` count.
    unit: str = "line"


def read(
    source: Source,
    options: Options,
    scratch: Path,
    on_position: Callable[[int], None] = lambda _: None,
    dates: DateOrder | None = None,
) -> Reading | None:
    """None for a file with nothing in it."""
    recogniser = Recogniser(options)
    widths = frozenset(len(layout.columns) for layout in recogniser.layouts if layout.columns)
    batches = frozenset(layout.batch for layout in recogniser.layouts if layout.batch)
    encodings = {mark: name for layout in recogniser.layouts for mark, name in layout.encoded_marks.items()}
    clues = Clues(recogniser.score, widths, batches, encodings)
    opened = open_file(source, options, clues, scratch, on_position)
    if opened is None:
        return None
    dates = dates or DateOrder(options.date_order, cache(lambda: _date_order(source, options, scratch)))
    try:
        naming = _recognise(opened, recogniser)
        mapper = Mapper(naming, options, dates)
        chunks = mapper.chunks(opened)
    except Refusal as refusal:
        refusal.line = refusal.line or opened.line
        raise
    mapper.notes += _unused(naming, options)
    unit = ("element" if opened.export else "line") if isinstance(opened, Stream) else opened.unit
    return Reading(
        naming.layout.topic, _checked(chunks, mapper.notes), mapper.notes, mapper.has_counter_zone, unit
    )


def _recognise(opened: Table | Stream, recogniser: Recogniser) -> Naming:
    if not isinstance(opened, Stream):
        return recogniser.by_headers(opened.headers)
    if opened.width:
        return recogniser.by_width(opened.width)
    return recogniser.by_headers(opened.headers, readable=bool(opened.sample))


def _date_order(source: Source, options: Options, scratch: Path) -> str | None:
    """Read the file once more, as far as the first date that can be read in one order only."""
    probe = DateOrder(None, lambda: "dmy")
    reading = read(source, replace(options, timezone=options.timezone or "UTC"), scratch, dates=probe)
    return next((probe.shown for _ in (reading.chunks if reading else ()) if probe.shown), None)


def _unused(naming: Naming, options: Options) -> list[str]:
    notes = [
        f"--set {name} is not used: the file has that field"
        for name in options.constants
        if name in naming.found
    ]
    ignored = [header for header in naming.headers if header and not naming.fields(header)]
    if ignored and naming.layout.is_plain and not naming.layout.as_sent:
        notes.append(f"kept in STG but not used: {listed(ignored)}")
    return notes


def _checked(chunks: Iterator[Chunk], notes: list[str]) -> Iterator[Chunk]:
    first, count = 0, 0
    for chunk in chunks:
        if (index := first_true(pc.greater(pc.binary_length(chunk.messages), MAX_MESSAGE_BYTES))) is not None:
            raise too_large(int(chunk.lines[index]))
        try:
            chunk.messages.cast(pa.string())
        except pa.ArrowInvalid:
            lines = [line for line, message in chunk if not is_utf8(message)]
            first, count = first or lines[0], count + len(lines)
        yield chunk
    if count:
        notes.append(f"not UTF-8, and sent as they are: {count:,} of its lines, the first being line {first}")
