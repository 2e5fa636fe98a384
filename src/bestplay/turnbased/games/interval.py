"""The rules of the interval-cutting game."""

from typing import Any

from numpy.typing import NDArray

from bestplay.turnbased.games.game import TurnBased

#: The first entry that is left, the one after the last, and who moves.
Interval = tuple[int, int, int]


def keep(position: Interval, count: int) -> Interval:
    low, high, mover = position
    return (low, low + count, 0) if mover else (high - count, high, 1)


class IntervalCut(TurnBased):
    """The catalog's ``interval-cut``. A move is the number of entries that it keeps."""

    _names = ("the maximiser", "the minimiser")

    def __init__(self, values: NDArray[Any]) -> None:
        super().__init__(
            (0, len(values), 0),
            lambda position: position[2],
            lambda position: {count: keep(position, count) for count in range(1, position[1] - position[0])},
            lambda position: (values.item(position[0]), -values.item(position[0])),
            constant_sum=True,
        )
        self._values, self._identity = values, ("interval-cut", values)
