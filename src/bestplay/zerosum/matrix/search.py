"""The state that the matrix solvers share: the payoffs, the budget, and the best strategies so far."""

from collections.abc import Callable

import numpy as np

from bestplay.core.arrays import Floats, Indices, Mask, spread
from bestplay.core.budget import Budget
from bestplay.zerosum.history import History
from bestplay.zerosum.matrix.payoffs import Payoffs, Play

#: Weights for the rows and for the columns.
Pair = tuple[Floats, Floats]
#: Solves a search's game, starting near a pair of strategies if given one.
Solver = Callable[["Search", Pair | None], None]


def is_sharp(row: Play, col: Play) -> bool:
    """Whether rounding alone explains the gap between two strategies."""
    return row.ceiling + col.ceiling >= 0


def ties(own: Play, opponent: Play, doubt: float = 3.0) -> Mask:
    """The unused strategies that do as well as the used ones, to ``doubt`` times the rounding error."""
    used = own.mix > 0
    mark = np.where(used, opponent.errors, np.inf).argmin()  # the used one whose outcome is known best
    tied: Mask = opponent.outcomes - opponent.outcomes[mark] <= doubt * (opponent.errors + opponent.errors[mark])
    return tied & ~used


class Search:
    """Solvers `offer` strategies. Each is evaluated here, so the bounds are true whenever the run stops.

    Gaps are in the units of `payoffs`.
    """

    def __init__(self, payoffs: Payoffs, budget: Budget, outer_scale: float = 1.0) -> None:
        self.payoffs = payoffs
        self.budget = budget
        self.row, self.col = payoffs.pure_plays()
        #: A gap at which iterative solvers may stop. At 0 they go on to machine precision.
        self.enough = 0.0
        #: Whether the strategies came from a basis, which shows that their equations are not singular.
        self.basic = True
        self.history = History()
        self._scale = outer_scale * payoffs.scale

    @property
    def gap(self) -> float:
        return -self.col.guarantee - self.row.guarantee

    @property
    def middle(self) -> float:
        return (self.row.guarantee - self.col.guarantee) / 2

    @property
    def sharp(self) -> bool:
        return is_sharp(self.row, self.col)

    @property
    def done(self) -> bool:
        return self.sharp or self.gap <= self.enough

    def report(self, gap: float) -> None:
        """Show a solver's estimate of its gap as progress."""
        self.budget.gap = gap / self._scale

    def evaluate(self, x: Floats, y: Floats) -> tuple[Play, Play]:
        """Two strategies, given as non-negative weights, against every reply."""
        self.budget.oracle_calls += 2
        return self.payoffs.row_play(x), self.payoffs.col_play(y)

    def offer(self, x: Floats, y: Floats, basic: bool = False) -> tuple[Play, Play]:
        """Keep each strategy that beats the best so far, and both if they are an equilibrium."""
        row, col = self.evaluate(x, y)
        if is_sharp(row, col):
            self.row, self.col, self.basic = row, col, basic
        elif not self.sharp:
            self.basic = False
            if row.guarantee > self.row.guarantee:
                self.row = row
            if col.guarantee > self.col.guarantee:
                self.col = col
        self.report(self.gap)
        self.history.record(self.budget.iterations, self.row.guarantee, -self.col.guarantee)
        return row, col

    def lift(self, rows: Indices, cols: Indices, x: Floats, y: Floats) -> Pair:
        """Strategies on some rows and columns, as strategies of the whole game."""
        m, n = self.payoffs.shape
        return spread(x, rows, m), spread(y, cols, n)

    def solve_part(self, rows: Indices, cols: Indices, solver: Solver, start: Pair | None) -> tuple[Play, Play]:
        """Solve the game on some rows and columns, with a shift and scale of its own, and offer the answer."""
        self.budget.check()
        part = self.payoffs.part(rows, cols)
        self.budget.check()
        inner = Search(Payoffs(part), self.budget, self._scale)
        near = (start[0][rows], start[1][cols]) if start else None
        try:
            solver(inner, near if near and near[0].any() and near[1].any() else None)
        finally:
            plays = self.offer(*self.lift(rows, cols, inner.row.mix, inner.col.mix), basic=inner.basic)
        return plays

    def losses(self) -> tuple[Floats, Floats]:
        """What each row, and each column, loses against the opponent's best strategy so far."""
        row = self.col.outcomes + self.middle
        col = self.row.outcomes - self.middle
        return (
            np.where(row > self.gap + self.col.errors, row, 0.0),
            np.where(col > self.gap + self.row.errors, col, 0.0),
        )
