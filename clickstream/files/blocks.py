"""What passes from step to step: blocks of rows and chunks of messages, held in Arrow."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from clickstream.delivery import MAX_MESSAGE_BYTES
from clickstream.files.options import Refusal

#: About how much of a file is in memory at a time.
BLOCK_BYTES = 4 * 2**20
Lines = npt.NDArray[np.int64]
NO_TEXT = pa.scalar(None, pa.string())


@dataclass
class Rows:
    """A block of a table: a string column for each header, and the line that each row starts on."""

    headers: list[str]
    columns: list[pa.Array]
    lines: Lines
    #: The headers whose cells are JSON.
    nested: frozenset[str] = frozenset()

    def where(self, keep: pa.Array) -> "Rows":
        if keep.false_count == 0:
            return self
        columns = [column.filter(keep) for column in self.columns]
        return replace(self, columns=columns, lines=self.lines[np.asarray(keep)])

    def head(self, count: int) -> "Rows":
        return replace(self, columns=[column[:count] for column in self.columns], lines=self.lines[:count])


@dataclass
class Chunk:
    """Messages as bytes, and the line that each came from."""

    messages: pa.Array
    lines: Lines

    def head(self, count: int) -> "Chunk":
        return Chunk(self.messages[:count], self.lines[:count])

    def __iter__(self) -> Iterator[tuple[int, bytes]]:
        return zip(self.lines.tolist(), self.messages.to_pylist(), strict=True)


Block = TypeVar("Block", Rows, Chunk)


def chunked(messages: Iterable[tuple[int, bytes | str]]) -> Iterator[Chunk]:
    """Gather messages, each after its line, into chunks."""
    remaining = iter(messages)
    while True:
        lines, held, size = [], [], 0
        for line, message in remaining:
            lines.append(line)
            held.append(message)
            if (size := size + len(message)) >= BLOCK_BYTES:
                break
        if not held:
            return
        yield Chunk(pa.array(held, pa.binary()), np.array(lines, np.int64))


def limited(blocks: Iterable[Block], limit: int | None) -> Iterator[Block]:
    """The blocks that have rows, up to `limit` rows in all. What follows those is never read."""
    for block in blocks:
        if limit is not None and len(block.lines) >= limit:
            yield block.head(limit)
            return
        if len(block.lines):
            yield block
        if limit is not None:
            limit -= len(block.lines)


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
