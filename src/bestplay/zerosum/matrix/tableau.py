"""A dense simplex tableau for a matrix game, which takes new rows and columns without starting again.

The column player's programme is: minimise ``v`` where ``w = v - A y >= 0``, ``sum(y) = 1`` and ``y >= 0``.
The tableau writes the basic variables in terms of the others. Its line 0 is ``v`` and its column 0 the
constant; the reduced cost of ``w[i]`` is the probability of row ``i``. A variable is named by an integer:
``j`` for ``y[j]`` and ``~i`` for ``w[i]``.
"""

import math

import numpy as np

from bestplay.core.arrays import Floats, Indices, bordered, spread
from bestplay.core.budget import Budget, Stop
from bestplay.zerosum.matrix.pivots import OPTIMAL, UNFINISHED, ZERO, pivots, pivots_compiled

_OVERHEAD = 10_000  # the fixed cost of a pivot, in entries
_SECONDS_PER_ENTRY = 2e-9  # without compilation
_SLICE = 2 * 10**7  # entries between looks at the clock


class Tableau:
    """The game restricted to the strategies added so far. Payoffs should be of order 1."""

    def __init__(self, basis: Floats) -> None:
        """Start from a square game, such as a single entry, with all its strategies in the basis."""
        self._m = self._n = len(basis)
        if len(basis) == 1:
            self._table: Floats = np.array([[basis[0, 0], 1.0], [1.0, 0.0]])
        else:
            self._table = np.asarray(np.linalg.inv(bordered(-basis)), dtype=np.float64)
        self._basic: Indices = np.arange(len(basis))
        self._free: Indices = ~self._basic
        #: The number of entries updated so far, a measure of time that does not vary between runs.
        self.work = 0
        self._runs, self._spent = 0, 0.0

    @classmethod
    def of(cls, matrix: Floats) -> "Tableau":
        """A whole game, with its first entry as the basis."""
        tableau = cls(matrix[:1, :1])
        tableau.add_rows(matrix[1:, :1])
        tableau.add_cols(matrix[:, 1:])
        return tableau

    def add_rows(self, payoffs: Floats) -> None:
        """Add rows, given by their payoffs against all columns so far."""
        table, m = self._table, self._m
        by_name = np.zeros((len(payoffs), self._n + m))  # negative names count from the end, and find zeros
        by_name[:, : self._n] = payoffs
        lines = table[0] - by_name.take(self._basic, axis=1) @ table[1:]
        lines[:, 1:] -= by_name.take(self._free, axis=1)
        self._table, self._m = np.concatenate((table, lines)), m + len(payoffs)
        self._basic = np.concatenate((self._basic, np.arange(~m, ~self._m, -1)))

    def add_cols(self, payoffs: Floats) -> None:
        """Add columns, given by their payoffs against all rows so far."""
        table, n = self._table, self._n
        by_name = np.zeros((n + self._m, payoffs.shape[1]))
        by_name[n:] = payoffs[::-1]
        lines = table[:, 1:] @ by_name.take(self._free, axis=0) - table[:, :1]
        lines[1:] -= by_name.take(self._basic, axis=0)
        self._table, self._n = np.concatenate((table, lines), axis=1), n + payoffs.shape[1]
        self._free = np.concatenate((self._free, np.arange(n, self._n)))

    def optimise(self, budget: Budget, count: bool = True, work: float = np.inf) -> bool:
        """Pivot to an optimal basis. False if rounding got in the way, or the work done passed ``work``.

        With ``count``, each pivot is an iteration of the budget.
        """
        state = self._table, self._basic, self._free
        cost = self._table.size + _OVERHEAD
        left = min(6 * sum(self._table.shape) + 50, math.ceil(min(work - self.work, 1e18) / cost))
        perturbation = (
            np.empty(self._table.shape[0]),
            np.empty(self._table.shape[1]),
            np.array([np.nan, self._runs]),
        )
        self._runs += 1
        while True:
            budget.check()
            most = int(
                max(0, min(left, 1 + _SLICE // cost, budget.max_iterations - budget.iterations if count else left))
            )
            if not count and pivots_compiled.pays(self._spent):
                outcome, done = pivots_compiled.within(budget, *state, *perturbation, most)
            else:
                outcome, done = pivots(*state, *perturbation, most)
            left, self.work, self._spent = left - done, self.work + done * cost, done * cost * _SECONDS_PER_ENTRY
            budget.iterations += done * count
            if outcome != UNFINISHED or left <= 0:
                return outcome == OPTIMAL
            if count and budget.iterations >= budget.max_iterations:
                raise Stop("max_iterations")

    def basis(self) -> tuple[Indices, Indices]:
        """The rows and the columns whose equations give the current strategies."""
        return ~self._free[self._free < 0], self._basic[self._basic >= 0]

    @property
    def basis_size(self) -> int:
        return int(np.count_nonzero(self._basic >= 0))

    def strategies(self) -> tuple[Floats, Floats]:
        """The strategies of the current basis, as the tableau holds them."""
        x, y = np.zeros((2, self._n + self._m))
        x[self._free], y[self._basic] = self._table[0, 1:], self._table[1:, 0]
        return _clean(x[: self._n - 1 : -1]), _clean(y[: self._n])

    def polished(self, matrix: Floats) -> tuple[Floats, Floats]:
        """The same, solved afresh from the payoffs added, free of the error that pivots pile up."""
        rows, cols = self.basis()
        system = bordered(matrix[rows[:, None], cols])
        try:
            inverse = np.linalg.inv(system)
        except np.linalg.LinAlgError:
            return self.strategies()
        x, y = inverse[0], inverse[:, 0]
        x, y = 2 * x - (x @ system) @ inverse, 2 * y - inverse @ (system @ y)
        return _clean(spread(x[1:], rows, self._m)), _clean(spread(y[1:], cols, self._n))


def _clean(values: Floats) -> Floats:
    """Basic values as probabilities, without those that are negative or mere rounding."""
    weights: Floats = values * (values > ZERO / 10)
    total = weights.sum()
    return weights / total if 0 < total < np.inf else np.full(len(values), 1 / len(values))
