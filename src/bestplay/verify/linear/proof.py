"""What a checked proof tells about positions."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import reduce
from operator import xor
from typing import NamedTuple

from bestplay.verify.linear.points import Point
from bestplay.verify.linear.relation import Relation


class Value(NamedTuple):
    """A Grundy value, or unless ``exact`` a lower bound above 0. In misère play, 0 for lost and 1 for won."""

    number: int
    exact: bool = True

    def admits(self, value: int) -> bool:
        return value == self.number if self.exact else value >= self.number


class Proof(ABC):
    """It holds for all sums of ``copies`` positions of the relation's domain.

    Attributes:
        cap: The least value that it does not tell from larger ones, if there is one.
    """

    relation: Relation
    basis = "theorem"
    copies = 1
    misere = False
    cap: int | None = None

    @abstractmethod
    def output(self, heaps: Point) -> int:
        """The value, or the cap if that is less, from the heaps of all the copies."""

    def value(self, parts: Sequence[object]) -> Value | None:
        """The value of a sum, or None if the proof says nothing about it."""
        points = [point for part in parts if (point := self.relation.point(part)) is not None]
        if len(points) < len(parts):
            return None
        if len(points) == self.copies:
            number = self.output(sum(points, ()))
            return Value(number, self.misere or number != self.cap)
        if self.misere or self.copies > 1:
            return None
        numbers = list(map(self.output, points))
        return None if self.cap in numbers else Value(reduce(xor, numbers, 0))
