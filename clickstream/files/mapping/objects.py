"""JSON messages. One is kept byte for byte unless its keys or values need rewriting."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clickstream.delivery import MAX_MESSAGE_BYTES
from clickstream.files.blocks import Chunk, Rows, chunked, too_large
from clickstream.files.layouts import LISTS, Kind
from clickstream.files.mapping.cleaning import Cleaner
from clickstream.files.options import Refusal, shown
from clickstream.files.recognition import Naming
from clickstream.files.values import Number, is_utf8, members_of, to_json

#: A message's line, and its members, or its bytes if it is to be sent as it is.
Record = tuple[int, dict[str, Any] | bytes]
_KEEPING_NUMBERS = json.JSONDecoder()


def split_batches(chunks: Iterable[Chunk], key: str) -> Iterator[Chunk]:
    """Each batch's messages in its place. Each inherits what the batch says, such as when it was sent."""

    def split(chunk: Chunk) -> Iterator[tuple[int, bytes | str]]:
        for line, message in chunk:
            envelope = members_of(message, _KEEPING_NUMBERS) or {}
            if not isinstance(batch := envelope.pop(key, None), list):
                yield line, message
                continue
            if len(batch) * len(to_json(envelope)) > 100 * MAX_MESSAGE_BYTES:
                raise too_large(line)
            for item in batch:
                yield line, to_json(_filled(item, envelope) if isinstance(item, dict) else item)

    for chunk in chunks:
        yield from (
            chunked(split(chunk)) if pc.match_substring(chunk.messages, f'"{key}"').true_count else [chunk]
        )


def _filled(item: dict[str, Any], envelope: dict[str, Any]) -> dict[str, Any]:
    for key, shared in envelope.items():
        own = item.get(key)
        if own is None or (isinstance(own, dict) and isinstance(shared, dict)):
            item[key] = shared | own if own else shared
    return item


def records_of(chunks: Iterable[Chunk]) -> Iterator[Record]:
    for chunk in chunks:
        yield from ((line, _readable(message) or message) for line, message in chunk)


def _readable(message: bytes) -> dict[str, Any] | None:
    return members_of(message) if is_utf8(message) else None


def as_table(
    chunk: Chunk, headers: list[str], binary: frozenset[str]
) -> tuple[Rows, list[tuple[int, bytes]]]:
    """The objects that have only these keys, as rows; and all other messages, as they are."""
    lines, others = [], []
    cells: dict[str, list[bytes | None]] = {header: [] for header in headers}
    for line, message in chunk:
        members = members_of(message) or {}
        row = {key: _cell(value, binary=key in binary) for key, value in members.items()}
        if not row or not is_utf8(b" ".join(filter(None, row.values()))):
            others.append((line, message))
            continue
        if unknown := row.keys() - cells.keys():
            raise Refusal(f"{shown(min(unknown))} is not a key of the first messages.", line)
        lines.append(line)
        for header, column in cells.items():
            column.append(row.get(header))
    columns = [pa.array(column, pa.binary()).cast(pa.string()) for column in cells.values()]
    return Rows(headers, columns, np.array(lines, np.int64)), others


def _cell(value: Any, *, binary: bool) -> bytes | None:
    if value is None or value == "":
        return None
    text = value if isinstance(value, str) else to_json(value)
    # Half of an emoji, unlike a byte that is not UTF-8, is valid JSON.
    data = re.sub("[\ud800-\udc7f\udd00-\udfff]", "\ufffd", text).encode(errors="surrogateescape")
    return data.hex().encode() if binary else data


class Rewriter:
    """Gives objects our field names and ODS's spellings."""

    def __init__(self, naming: Naming, cleaner: Cleaner) -> None:
        #: Whether a value that cannot be read stops the file, rather than going to ODS as it is.
        self.strict = True
        self.naming = naming
        self.cleaner = cleaner
        self._targets = lru_cache(maxsize=4096)(self._find_targets)

    def learn(self, sample: list[dict[str, Any]]) -> bool:
        """Whether a stream is written another way. A few odd messages are just bad ones, for ODS."""
        odd = refused = 0
        for members in () if self.naming.layout.as_sent else sample:
            try:
                odd += self.members(members, 0) != members
            except Refusal:
                refused += 1
        self.strict = 2 * refused > len(sample)
        naming, options = self.naming, self.cleaner.options
        if naming.mapping or naming.constants:
            return True
        if naming.layout.as_sent:
            return 2 * sum(name != header for name, header in naming.found.items()) > len(naming.found)
        if options.decimal or options.date_order or any(naming.keys(key) != [key] for key in naming.headers):
            return True
        return 2 * (odd + refused) > len(sample)

    def messages(self, chunks: Iterable[Chunk]) -> Iterator[tuple[int, bytes | str]]:
        for chunk in chunks:
            for line, message in chunk:
                members = _readable(message)
                rewritten = members and self.members(members, line)
                yield line, message if rewritten == members else to_json(rewritten)

    def members(self, members: dict[str, Any], line: int) -> dict[str, Any]:
        rewritten: dict[str, Any] = {}
        for header, value in (self.naming.constants | members).items():
            for key, kind, is_standard in self._targets(header):
                cleaned = value
                if kind and isinstance(value, str) and not is_standard(value):
                    try:
                        cleaned = self._value(kind, value)
                    except Refusal as refusal:
                        if self.strict:
                            raise refusal.placed(header, line) from None
                if rewritten.setdefault(key, cleaned) != cleaned:
                    raise Refusal(f"two keys give {key}, with different values.", line)
        return rewritten

    def _find_targets(self, header: str) -> list[tuple[str, Kind | None, Callable[[str], object]]]:
        """A member's keys, each with its kind (None for text) and a test for values that need nothing."""
        kinds = [(key, self.naming.kinds.get(key, Kind.TEXT)) for key in self.naming.keys(header)]
        return [
            (
                key,
                None if kind is Kind.TEXT or self.naming.layout.as_sent else kind,
                re.compile(self.cleaner.standard.get(kind, "(?!)"), re.ASCII).fullmatch,
            )
            for key, kind in kinds
        ]

    def _value(self, kind: Kind, value: str) -> Any:
        if isinstance(value, Number) and kind in (Kind.MONEY, Kind.MONEY_LIST):
            return value
        cleaned = self.cleaner.clean(kind, value)
        # The tracker may send one purchase as a scalar.
        return value if kind in LISTS and cleaned == [value] else cleaned
