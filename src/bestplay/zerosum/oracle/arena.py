"""All that fictitious play and double oracle see of a game, and the state of a run of either."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from bestplay.core.arrays import Floats
from bestplay.core.budget import Budget
from bestplay.core.checkpoint import State
from bestplay.zerosum.games.oracle import Draw
from bestplay.zerosum.history import History

Mix = dict[Any, float]


class Responder(ABC):
    """One player's oracle, facing a weighted tally of the opponent's strategies.

    Payoffs are from this player's side, so more is better, and are totals over the tally, not averages.
    """

    #: Whether noise can change the response.
    heeds_noise = True

    @abstractmethod
    def face(self, tally: Mix) -> None:
        """Replace the tally."""

    @abstractmethod
    def add(self, strategy: Any) -> None:
        """Count one more play of the opponent."""

    @abstractmethod
    def respond(self, noise: Draw | None, extra: Hashable = None) -> Any:
        """A best response, with noise added to the totals, and ``extra`` counted once if it is not None."""

    @abstractmethod
    def worth(self, strategy: Any) -> float:
        """The total payoff of one of this player's strategies."""

    def best(self) -> tuple[Any, float]:
        """An exact best response and its worth."""
        strategy = self.respond(None)
        return strategy, self.worth(strategy)


class Arena(ABC):
    """A game in the solvers' units, in which a payoff is ``(payoff - origin) * scale``."""

    responders: tuple[Responder, Responder]
    start: tuple[Any, Any]
    origin = 0.0
    scale = 1.0
    #: The largest payoff minus the smallest, in these units, if it is known.
    range: float | None = None
    exact_oracles = True
    #: Whether a step may take any time, since it calls the user's functions.
    slow = False
    _noises: Sequence[Sequence[Draw]] = ((), ())

    def best_replies(self) -> list[tuple[Any, float]]:
        return [self.responders[0].best(), self.responders[1].best()]

    def order(self, noises: Sequence[Sequence[Draw]]) -> None:
        """Ask for a response to each source of noise of each player, along with the next `best_replies`."""
        self._noises = noises

    def ordered(self, player: int) -> list[Any]:
        return [self.responders[player].respond(noise) for noise in self._noises[player]]

    def expect(self, added: Sequence[Sequence[Any]]) -> None:  # noqa: B027
        """Hear which strategies each player is about to add, so that their payoffs can be found together."""

    def snapshot(self) -> State:
        """What a checkpoint should hold of the game, because it was costly to find."""
        return {}

    def restore(self, state: State) -> None:  # noqa: B027
        """Raises ValueError if the state is another game's."""

    def pure(self, player: int, mix: Mix, budget: Budget) -> Iterable[Any]:
        """The pure strategies that a mixture is made of."""
        return mix

    @abstractmethod
    def size(self) -> int | None:
        """The larger number of strategies, if it is known."""

    @abstractmethod
    def payoffs(self, player: int, strategy: Any, others: Sequence[Any]) -> Floats:
        """What the row player gets when ``player`` plays ``strategy`` against each of the opponent's ``others``."""


class Contest:
    """A run of an oracle method: its limits, its bounds, and the best mixture so far for each player."""

    def __init__(self, arena: Arena, budget: Budget, goal: float, history: History) -> None:
        self.arena, self.budget, self.history = arena, budget, history
        # A gap that is eps on paper must not fail by a rounding.
        self.goal = goal * (1 + 1e-12)
        self.lower, self.upper = -math.inf, math.inf
        self._best: list[Callable[[], Mix]] = [lambda: {arena.start[0]: 1.0}, lambda: {arena.start[1]: 1.0}]

    def mixtures(self) -> tuple[Mix, Mix]:
        """Weights on each player's strategies. They need not add up to 1."""
        return self._best[0](), self._best[1]()

    def respond(self, player: int, noise: Draw | None, extra: Hashable = None) -> Any:
        self.budget.oracle_calls += 1
        return self.arena.responders[player].respond(noise, extra)

    def measure(self, weight: float) -> tuple[tuple[Any, Any], float, float]:
        """Both exact best responses to tallies of this total weight, and the lower and upper bound."""
        self.budget.oracle_calls += 2
        (best_row, upper), (best_col, lower) = self.arena.best_replies()
        return (best_row, best_col), -lower / weight, upper / weight

    def measure_start(self) -> None:
        """Find bounds for a run that was stopped before it had any."""
        for responder, strategy in zip(self.arena.responders, self.arena.start[::-1], strict=True):
            responder.face({strategy: 1.0})
        _, lower, upper = self.measure(1.0)
        self.keep(lower, upper, *self._best)

    def record(self, lower: float, upper: float, row: Callable[[], Mix], col: Callable[[], Mix]) -> bool:
        """Note an iteration's bounds, with functions that give its mixtures. True if the run has succeeded.

        Of estimates the latest are kept, since the best-looking ones are where an oracle failed.
        """
        self.history.record(self.budget.iterations, lower, upper)
        reached = upper - lower <= self.goal
        self.keep(lower, upper, row, col, always=reached or not self.arena.exact_oracles)
        self.budget.gap = (upper - lower) / self.arena.scale
        return reached

    def keep(
        self, lower: float, upper: float, row: Callable[[], Mix], col: Callable[[], Mix], *, always: bool = False
    ) -> None:
        if always or lower > self.lower:
            self._best[0], self.lower = row, lower
        if always or upper < self.upper:
            self._best[1], self.upper = col, upper
