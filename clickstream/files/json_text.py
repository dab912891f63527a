"""JSON Lines and JSON arrays. A message is kept byte for byte unless its keys or values need rewriting."""

import itertools
import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clickstream.delivery import MAX_MESSAGE_BYTES
from clickstream.files.fields import Kind, Naming
from clickstream.files.options import Refusal, shown
from clickstream.files.rows import LISTS, Chunk, too_large
from clickstream.files.values import JSON, Cleaner, Number

_BETWEEN = re.compile(r"[\s,]*")


def read_lines(texts: Iterable[str]) -> Iterator[Chunk]:
    """Every line that is not blank, whatever it holds: ODS rejects a broken one with its reason."""
    line, carried = 1, ""
    for text in itertools.chain(texts, ["\n"]):
        pieces = pc.split_pattern(pa.array([carried + text], pa.string()), "\n").flatten()
        carried = pieces[-1].as_py()
        chunk = Chunk(pc.utf8_trim(pieces[:-1], " \t\ufeff\x1a"), np.arange(len(pieces) - 1) + line)
        line += len(chunk.lines)
        filled = pc.greater(pc.binary_length(chunk.messages), 0)
        yield (
            Chunk(chunk.messages.filter(filled), chunk.lines[np.asarray(filled)])
            if filled.false_count
            else chunk
        )
        if len(carried) > MAX_MESSAGE_BYTES:
            raise too_large(line)


def read_values(texts: Iterable[str], *, array: bool) -> Iterator[Chunk]:
    """The elements of a JSON array, or indented objects one after another, numbered from 1."""
    text, line, count = "", 1, 0
    inside = False
    for more in itertools.chain(texts, [None]):
        text += more or ""
        messages, position = [], 0
        while (position := _skip(text, position)) < len(text):
            if array and text[position] == ("]" if inside else "["):
                inside, position = not inside, position + 1
                continue
            try:
                end = JSON.raw_decode(text, position)[1]
            except (json.JSONDecodeError, RecursionError) as error:
                if more is not None and len(text) - position <= MAX_MESSAGE_BYTES:
                    break
                raise _broken(error, text, position, line) from None
            messages.append("".join(part.strip() for part in text[position:end].split("\n")))
            position = end
        line += text.count("\n", 0, position)
        text = text[position:]
        yield Chunk(pa.array(messages, pa.string()), np.arange(len(messages)) + count + 1)
        count += len(messages)
    if inside:
        raise Refusal("the JSON array is not closed: the file is cut short.", line)


def _skip(text: str, position: int) -> int:
    between = _BETWEEN.match(text, position)
    return between.end() if between else position


def _broken(error: Exception, text: str, start: int, line: int) -> Refusal:
    """Why the value at `start` cannot be read. `line` is that of the text's beginning."""
    if not isinstance(error, json.JSONDecodeError):
        return Refusal("the JSON is nested too deeply.", line + text.count("\n", 0, start))
    ran_out = error.pos - start > MAX_MESSAGE_BYTES or error.msg.startswith("Unterminated")
    if len(text) - start > MAX_MESSAGE_BYTES and ran_out:
        return too_large(line + text.count("\n", 0, start))
    return Refusal(
        f"the JSON is broken or cut short ({error.msg.removesuffix(' at')}).", line + error.lineno - 1
    )


def parse(message: str) -> dict[str, Any] | None:
    """A message's members, or None if it is not a JSON object."""
    try:
        value = JSON.decode(message)
    except (json.JSONDecodeError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


class Rewriter:
    """Gives objects our field names and ODS's spellings."""

    def __init__(self, naming: Naming, cleaner: Cleaner) -> None:
        self.naming = naming
        self.cleaner = cleaner
        self._targets = lru_cache(maxsize=4096)(self._find_targets)

    def is_needed(self, sample: list[dict[str, Any]]) -> bool:
        """Whether the file is written another way. A few odd messages are just bad ones, for ODS."""
        options = self.cleaner.options
        if self.naming.mapping or options.decimal or options.date_order:
            return True
        if any(self.naming.keys(key) != [key] for key in {key for members in sample for key in members}):
            return True
        return 2 * sum(map(self._is_odd, sample)) > len(sample)

    def _is_odd(self, members: dict[str, Any]) -> bool:
        try:
            return self.members(members, 0) != members
        except Refusal:
            return True

    def members(self, members: dict[str, Any], line: int) -> dict[str, Any]:
        rewritten: dict[str, Any] = {}
        for header, value in members.items():
            for key, kind, is_standard in self._targets(header):
                cleaned = value
                if kind and isinstance(value, str) and not is_standard(value):
                    try:
                        cleaned = self._value(kind, value)
                    except Refusal as refusal:
                        raise Refusal(f"in {shown(header)}, {refusal.cause}", line) from None
                if rewritten.setdefault(key, cleaned) != cleaned:
                    raise Refusal(f"two keys give {key}, with different values.", line)
        return rewritten

    def _find_targets(self, header: str) -> list[tuple[str, Kind | None, Callable[[str], object]]]:
        """A member's keys, each with its kind (None for text) and a test for values that need nothing."""
        kinds = [(key, self.naming.kinds.get(key, Kind.TEXT)) for key in self.naming.keys(header)]
        return [
            (
                key,
                None if kind is Kind.TEXT else kind,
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
