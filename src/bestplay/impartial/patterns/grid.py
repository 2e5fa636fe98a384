"""What the guessers see of a game."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.int64]

#: The entry of an index that has no position.
HOLE = -1


@dataclass(frozen=True, eq=False)
class Sample:
    """Some indices, a row for each, and their entries. It has all positions of fewer than ``side`` stones.

    Attributes:
        has_values: Whether the entries are Grundy values. Otherwise 0 is lost and 1 is won.
    """

    points: Array
    entries: Array
    has_values: bool
    side: int

    @property
    def heaps(self) -> int:
        return int(self.points.shape[1])

    def where(self, is_kept: NDArray[np.bool_]) -> "Sample":
        return Sample(self.points[is_kept], self.entries[is_kept], self.has_values, self.side)

    def outcomes(self) -> "Sample":
        return Sample(self.points, np.sign(self.entries), False, self.side)


@dataclass(frozen=True, eq=False)
class Grid:
    """The entries of a box of indices, with an axis for each heap."""

    entries: Array
    has_values: bool

    @property
    def heaps(self) -> int:
        return self.entries.ndim

    @property
    def side(self) -> int:
        return int(min(self.entries.shape))

    def corner(self, side: int) -> "Grid":
        return Grid(self.entries[(slice(side),) * self.heaps], self.has_values)

    def outcomes(self) -> "Grid":
        return Grid(np.sign(self.entries), False)

    @cached_property
    def sample(self) -> Sample:
        has_position = self.entries != HOLE
        return Sample(np.argwhere(has_position), self.entries[has_position], self.has_values, self.side)
