"""The bounds of a run, iteration by iteration."""

from typing import NamedTuple

_ALL_UP_TO = 2000


class Bounds(NamedTuple):
    """The bounds after an iteration, in the solver's own arithmetic."""

    iteration: int
    lower: float
    upper: float


class History:
    """Keeps each of the first 2,000 iterations, then one for every 1% of growth, and always the latest."""

    def __init__(self) -> None:
        self._kept: list[tuple[int, float, float]] = []
        self._latest: tuple[int, float, float] | None = None
        #: The first iteration that will be kept for good.
        self.wanted = 0

    def record(self, iteration: int, lower: float, upper: float) -> None:
        self._latest = iteration, lower, upper
        if iteration >= self.wanted:
            self._kept.append(self._latest)
            self.wanted = iteration + (1 if iteration < _ALL_UP_TO else iteration // 100)
        elif iteration == self._kept[-1][0]:
            self._kept[-1] = self._latest

    def bounds(self, origin: float, scale: float) -> tuple[Bounds, ...]:
        """The records, taken back from units in which a payoff is ``(payoff - origin) * scale``."""
        records = self._kept + ([self._latest] if self._latest and self._latest is not self._kept[-1] else [])
        limit = 1.7976931348623157e308
        return tuple(
            Bounds(t, max(origin + low / scale, -limit), min(origin + high / scale, limit))
            for t, low, high in records
        )
