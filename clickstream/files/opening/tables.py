"""What the formats with a header row have in common."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Protocol

import pyarrow as pa
import pyarrow.compute as pc

from clickstream.files.blocks import NO_TEXT, Rows, first_true

#: How far below a title the header may stand.
HEADER_LINES = 50
#: How many of a row's cells are headers that some source knows.
Score = Callable[[Sequence[str]], int]
_NULLS = pa.array(["", "\\N", "NULL"])


@dataclass(frozen=True)
class Dialect:
    """How the program that wrote a table differs from a spreadsheet."""

    #: False where a space at the edge of a cell is data.
    trim: bool = True
    #: False where a quote in a tab-separated cell is just a character.
    quoted: bool = True
    #: The headers of columns that hold raw bytes.
    binary: frozenset[str] = frozenset()


class Table(Protocol):
    headers: list[str]
    #: Whether the format tells numbers from text.
    typed: bool
    #: What the numbers in `Rows.lines` count.
    unit: str

    @property
    def line(self) -> int | None:
        """Where the header stands."""

    def blocks(self, dialect: Dialect) -> Iterator[Rows]: ...


def header_rank(cells: Sequence[str], index: int, score: Score) -> tuple[int, int, int]:
    """The header is the row with most known headers, else with most words, else the first."""
    return score(cells), sum(any(map(str.isalpha, cell)) for cell in cells), -index


def tidy(rows: Rows, *, trim: bool) -> Rows:
    """Trim the cells, and drop blank rows and the repeated headers of files joined end to end."""
    trimmed = [pc.utf8_trim_whitespace(column) if trim else column for column in rows.columns]
    columns = [pc.if_else(pc.is_in(column, _NULLS), NO_TEXT, column) for column in trimmed]
    keep = reduce(pc.or_, (column.is_valid() for column in columns))
    if first_true(pc.ends_with(trimmed[-1], rows.headers[-1])) is not None:
        same = (pc.equal(*pair) for pair in zip(trimmed[1:], rows.headers[1:], strict=True))
        keep = pc.and_not(keep, reduce(pc.and_, same, pc.match_substring(trimmed[0], rows.headers[0])))
    return replace(rows, columns=columns).where(keep)
