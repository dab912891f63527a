"""Tables as dataclasses of equally long NumPy arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, TypeVar

import numpy as np

from clickstream_generator.chance import Ints, Mask

T = TypeVar("T", bound="Columns")


@dataclass(frozen=True)
class Columns:
    def _arrays(self) -> list[Any]:
        return [getattr(self, column.name) for column in fields(self)]

    def __len__(self) -> int:
        return len(self._arrays()[0])

    def __getitem__(self: T, rows: Ints | Mask | slice) -> T:
        return type(self)(*(array[rows] for array in self._arrays()))

    @classmethod
    def stack(cls: type[T], parts: Sequence[T]) -> T:
        return cls(*map(np.concatenate, zip(*(part._arrays() for part in parts), strict=True)))


def spread(counts: Ints) -> tuple[Ints, Ints]:
    """One row for each unit of `counts`: [2, 1] gives the owners [0, 0, 1] and the places [0, 1, 0]."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]
