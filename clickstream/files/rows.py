"""Rows of text cells, and the messages made from them. Work is done a column at a time, in Arrow."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from clickstream.delivery import MAX_MESSAGE_BYTES
from clickstream.files import times
from clickstream.files.fields import Kind, Naming
from clickstream.files.options import Refusal, shown
from clickstream.files.values import Cleaner, lost_digits, to_json

Lines = npt.NDArray[np.int64]
NO_TEXT = pa.scalar(None, pa.string())
LISTS = (Kind.LIST, Kind.MONEY_LIST)


@dataclass
class Rows:
    """A block of a table: a string column for each header, and the line that each row starts on."""

    columns: list[pa.Array]
    lines: Lines

    def where(self, keep: pa.Array) -> "Rows":
        if keep.false_count == 0:
            return self
        return Rows([column.filter(keep) for column in self.columns], self.lines[np.asarray(keep)])

    def head(self, count: int) -> "Rows":
        return Rows([column[:count] for column in self.columns], self.lines[:count])


@dataclass
class Chunk:
    """Messages, and the line that each came from."""

    messages: pa.Array
    lines: Lines

    def head(self, count: int) -> "Chunk":
        return Chunk(self.messages[:count], self.lines[:count])


def too_large(line: int) -> Refusal:
    return Refusal(f"the message is above the limit of {MAX_MESSAGE_BYTES:,} bytes.", line)


def first_true(mask: pa.Array) -> int | None:
    return int(pc.index(mask, True).as_py()) if mask.true_count else None


def matches(column: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(column, f"^(?:{pattern})$")


def bytes_of(column: pa.Array) -> bytes:
    """Every byte in a string column, to learn at memory speed that no cell holds some character."""
    data = column.buffers()[2]
    return data.to_pybytes() if data else b""


def rewrite(column: pa.Array, mask: pa.Array, change: Callable[[str], str | None]) -> pa.Array:
    """Apply a Python function to the masked cells, once for each distinct value."""
    if not mask.true_count:
        return column
    mask = mask.fill_null(False)
    distinct = column.filter(mask).dictionary_encode()
    changed = pa.array([change(value) for value in distinct.dictionary.to_pylist()], pa.string())
    return pc.replace_with_mask(column, mask, changed.take(distinct.indices))


def to_fields(rows: Rows, headers: list[str], naming: Naming, cleaner: Cleaner) -> dict[str, pa.Array]:
    """Message key -> its values. Those of a list field are JSON; the others are still plain text."""
    fields: dict[str, pa.Array] = {}
    for number, (header, column) in enumerate(zip(headers, rows.columns, strict=True), 1):
        for key in naming.keys(header):
            kind = naming.kinds.get(key, Kind.TEXT)
            unique = key if key and key not in fields else f"{key} (column {number})"
            fields[unique] = _clean(column, kind, cleaner, header, rows.lines)
    return fields


def _clean(column: pa.Array, kind: Kind, cleaner: Cleaner, header: str, lines: Lines) -> pa.Array:
    if kind is Kind.TEXT:
        return column

    def change(value: str) -> str | None:
        try:
            cleaned = cleaner.clean(kind, value)
        except Refusal as refusal:
            line = int(lines[pc.index(column, value).as_py()])
            raise Refusal(f"in {shown(header)}, {refusal.cause}", line) from None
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
        raise Refusal(f"in {shown(header)}, {lost_digits(column[first].as_py()).cause}", int(lines[first]))


def to_messages(fields: dict[str, pa.Array], kinds: dict[str, Kind]) -> pa.Array:
    """One JSON object a row. An empty cell leaves its key out."""
    members = []
    for key, column in fields.items():
        if kinds.get(key) in LISTS:
            members.append(pc.binary_join_element_wise(f",{to_json(key)}:", column, ""))
        else:
            members.append(pc.binary_join_element_wise(f',{to_json(key)}:"', _escaped(column), '"', ""))
    body = pc.binary_join_element_wise(*members, "}", "", null_handling="replace")
    body = pc.if_else(pc.equal(body, "}"), ",}", body)
    return pc.binary_replace_slice(body, 0, 1, "{")


def _escaped(column: pa.Array) -> pa.Array:
    data = bytes_of(column)
    codes = np.frombuffer(data, np.uint8)
    for code in (*b'\\"', *np.unique(codes[codes < 0x20]).tolist()):
        if code in data:
            column = pc.replace_substring(column, chr(code), to_json(chr(code))[1:-1])
    return column
