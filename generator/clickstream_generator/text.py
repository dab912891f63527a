"""JSON text, a column at a time. Whatever repeats is rendered once and looked up."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from clickstream_generator.chance import Bits, Chance, Ints, Mask
from clickstream_generator.timeline import SECOND

Text: TypeAlias = pa.StringArray

_HEX_PAIRS = np.frombuffer(bytes(range(256)).hex().encode(), np.uint16)


def join(*parts: Text | str) -> Text:
    return pc.binary_join_element_wise(*parts, "")


def table(values: Iterable[str]) -> Text:
    return pa.array(list(values), pa.string())


def members(values: Mapping[str, Any]) -> str:
    """`, "a": 1, "b": 2`: members to follow others in an object. None is left out."""
    return "".join(f', "{name}": {json.dumps(value)}' for name, value in values.items() if value is not None)


def only(rows: Mask, values: Text) -> Text:
    """A column with `values`, in order, in the chosen rows, and empty text in the others."""
    return pa.concat_arrays([table([""]), values]).take(np.cumsum(rows) * rows)


def listed(values: Text, lengths: Ints) -> Text:
    """`a, b, c`: lists of the given lengths, from their elements in order."""
    offsets = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(offsets, values), ", ")


def array(values: Text, lengths: Ints) -> Text:
    return join("[", listed(values, lengths), "]")


def number(values: Ints | Bits) -> Text:
    return pa.array(values).cast(pa.string())


def money(kopecks: Ints) -> Text:
    return join(number(kopecks // 100), ".", pc.utf8_lpad(number(kopecks % 100), 2, "0"))


def microseconds(moments: Ints) -> Text:
    """`2026-03-01 10:00:00.123456`, in UTC."""
    return pa.array(moments, pa.timestamp("us")).cast(pa.string())


def milliseconds(moments: Ints) -> Text:
    return pa.array(moments // 1000, pa.timestamp("ms")).cast(pa.string())


def iso(moments: Ints) -> Text:
    """`2026-03-01T10:00:00.123Z`."""
    return join(pc.binary_replace_slice(milliseconds(moments), 10, 11, "T"), "Z")


def seconds(moments: Ints) -> Text:
    return pa.array(moments // SECOND, pa.timestamp("s")).cast(pa.string())


def _hex(octets: NDArray[np.uint8], groups: tuple[int, ...]) -> Text:
    """Rows of bytes as hexadecimal digits, in groups joined by dashes."""
    digits = _HEX_PAIRS.take(octets).view(np.uint8)
    width = sum(groups) + len(groups) - 1
    out = np.full((len(octets), width), ord("-"), np.uint8)
    start = 0
    for dashes, size in enumerate(groups):
        out[:, start + dashes : start + dashes + size] = digits[:, start : start + size]
        start += size
    offsets = np.arange(len(out) + 1, dtype=np.int32) * np.int32(width)
    return pa.StringArray.from_buffers(len(out), pa.py_buffer(offsets), pa.py_buffer(out.ravel()))


def uuid(chance: Chance, name: str, keys: Ints) -> Text:
    """Version 4 UUIDs."""
    halves = np.column_stack([chance.bits(name, keys), chance.bits(f"{name}, second half", keys)])
    octets = halves.astype("<u8", copy=False).view(np.uint8)
    octets[:, 6] = octets[:, 6] & 0x0F | 0x40
    octets[:, 8] = octets[:, 8] & 0x3F | 0x80
    return _hex(octets, (8, 4, 4, 4, 12))


def code(chance: Chance, name: str, keys: Ints, groups: tuple[int, ...]) -> Text:
    """Twelve hexadecimal digits, different for every key."""
    return _hex(chance.bits(name, keys, width=48).astype("<u8")[:, None].view(np.uint8)[:, :6], groups)
