"""Randomness without state.

Every draw is a hash of the seed, the name of what is being decided and the key of the thing it is
decided for. Any visit of any day can therefore be worked out alone, in any order, and a new kind of
draw changes none of the others. NumPy's generators promise neither, nor the same stream across releases.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Bits = NDArray[np.uint64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

Quantiles = Mapping[float, float]
"""A distribution, as points (share of draws below, value) joined by straight lines."""


@dataclass(frozen=True)
class Chance:
    seed: int

    def bits(self, name: str, keys: Ints, width: int = 64) -> Bits:
        """Random-looking numbers below 2**width. Keys below that bound never collide: they make ids."""
        salt = int.from_bytes(blake2b(f"{self.seed}:{name}".encode(), digest_size=8).digest(), "big")
        mask, shift = np.uint64(2**width - 1), np.uint64(width // 2 - 2)
        mixed = keys.astype(np.uint64) + np.uint64(salt)
        # SplitMix64's constants. An odd multiplier and a xor-shift can each be undone: no collisions.
        for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
            mixed *= np.uint64(multiplier)
            mixed &= mask
            mixed ^= mixed >> shift
        return mixed

    def uniform(self, name: str, keys: Ints) -> Floats:
        return (self.bits(name, keys) >> np.uint64(11)).astype(np.float64) * 2.0**-53

    def happens(self, name: str, keys: Ints, share: float | Floats) -> Mask:
        """True for about `share` of the keys. A larger share keeps every key of a smaller one."""
        return self.uniform(name, keys) < share

    def below(self, name: str, keys: Ints, bound: int) -> Ints:
        return (self.uniform(name, keys) * bound).astype(np.int64)

    def pick(self, name: str, keys: Ints, weights: Sequence[float]) -> Ints:
        """An index into `weights`, in proportion to them."""
        edges = np.cumsum(weights)
        return np.searchsorted(edges[:-1] / edges[-1], self.uniform(name, keys), side="right")

    def amount(self, name: str, keys: Ints, quantiles: Quantiles) -> Ints:
        """A whole number from a distribution. No logarithms: their last digit differs between processors."""
        return np.interp(self.uniform(name, keys), list(quantiles), list(quantiles.values())).astype(np.int64)
