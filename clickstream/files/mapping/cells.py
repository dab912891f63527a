"""Turns rows of text cells into messages. Work is done a column at a time, in Arrow."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clickstream.files.blocks import Chunk, Lines, Rows, bytes_of, first_true, matches, rewrite
from clickstream.files.layouts import LISTS, Kind
from clickstream.files.mapping import times
from clickstream.files.mapping.cleaning import Cleaner, lost_digits, unescape
from clickstream.files.options import Refusal
from clickstream.files.recognition import Naming
from clickstream.files.values import parse, to_json


@dataclass
class Fields:
    """A block of rows under the keys of their messages."""

    columns: dict[str, pa.Array]
    lines: Lines
    #: The keys whose values are JSON already. The others are still plain text.
    nested: set[str]


def to_fields(rows: Rows, naming: Naming, cleaner: Cleaner, *, escaped: bool = False) -> Fields:
    fields = Fields({}, rows.lines, set())
    constants = [(name, pa.repeat(value, len(rows.lines))) for name, value in naming.constants.items()]
    for number, (header, column) in enumerate([*zip(rows.headers, rows.columns, strict=True), *constants], 1):
        for key in naming.keys(header):
            kind = naming.kinds.get(key, Kind.TEXT)
            unique = key if key and key not in fields.columns else f"{key} (column {number})"
            # A list undoes its own escapes, since its quotes may be escaped too.
            cells = _unescaped(column) if escaped and kind not in LISTS else column
            is_json = header in rows.nested
            if not is_json and naming.layout.holds_json(header):
                cells, is_json = rewrite(cells, cells.is_valid(), _as_json), True
            elif not (naming.layout.as_sent and cleaner.typed) and (kind in LISTS or not is_json):
                cells, is_json = _clean(cells, kind, cleaner, header, rows.lines), kind in LISTS
            if is_json:
                fields.nested.add(unique)
            fields.columns[unique] = cells
    return fields


def _unescaped(column: pa.Array) -> pa.Array:
    return (
        rewrite(column, pc.match_substring(column, "\\"), unescape) if b"\\" in bytes_of(column) else column
    )


def _as_json(cell: str) -> str:
    """A cell that is not the JSON it should be stays text, so that it cannot break its message."""
    return cell.replace("\n", " ") if isinstance(parse(cell), dict | list) else to_json(cell)


def _clean(column: pa.Array, kind: Kind, cleaner: Cleaner, header: str, lines: Lines) -> pa.Array:
    if kind is Kind.TEXT:
        return column

    def change(value: str) -> str | None:
        try:
            cleaned = cleaner.clean(kind, value)
        except Refusal as refusal:
            line = int(lines[pc.index(column, value).as_py()])
            raise refusal.placed(header, line) from None
        return to_json(cleaned) if kind in LISTS and cleaned is not None else cleaned

    standard = cleaner.standard.get(kind)
    unusual = pc.invert(matches(column, standard)) if standard else column.is_valid()
    if kind is Kind.TIME and not cleaner.zone:
        unusual = pc.or_(unusual, matches(column, times.ZONELESS))
    if kind is Kind.ID:
        _refuse_rounded(column, header, lines)
    return rewrite(column, unusual, change)


def _refuse_rounded(column: pa.Array, header: str, lines: Lines) -> None:
    """A spreadsheet keeps 15 digits and pads the rest with zeros. Five such ids, and no other, show it."""
    long = pc.greater(pc.binary_length(column), 16)
    if long.true_count < 5 or not matches(column.filter(long)[:1], r"\d{15}0+").true_count:
        return
    ids = column.filter(long).unique()
    if matches(ids, r"\d{15}0+").false_count == 0 and matches(ids, r"\d{14}[1-9]0+").true_count >= 5:
        first = first_true(long) or 0
        raise lost_digits(column[first].as_py()).placed(header, int(lines[first]))


def to_messages(fields: Fields) -> Chunk:
    """One JSON object a row. An empty cell leaves its key out."""
    members = []
    for key, column in fields.columns.items():
        if key in fields.nested:
            members.append(pc.binary_join_element_wise(f",{to_json(key)}:", column, ""))
        else:
            members.append(pc.binary_join_element_wise(f',{to_json(key)}:"', _escaped(column), '"', ""))
    body = pc.binary_join_element_wise(*members, "}", "", null_handling="replace")
    body = pc.if_else(pc.equal(body, "}"), ",}", body)
    return Chunk(pc.binary_replace_slice(body, 0, 1, "{").cast(pa.binary()), fields.lines)


def _escaped(column: pa.Array) -> pa.Array:
    data = bytes_of(column)
    codes = np.frombuffer(data, np.uint8)
    for code in (*b'\\"', *np.unique(codes[codes < 0x20]).tolist()):
        if code in data:
            column = pc.replace_substring(column, chr(code), to_json(chr(code))[1:-1])
    return column
