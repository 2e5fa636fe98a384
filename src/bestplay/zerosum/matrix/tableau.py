"""A dense simplex tableau for a matrix game, which takes new rows and columns without starting again.

The column player's programme is: minimise ``v`` where ``w = v - A y >= 0``, ``sum(y) = 1`` and ``y >= 0``.
The tableau writes the basic variables in terms of the others. Its line 0 is ``v`` and its column 0 the
constant; the reduced cost of ``w[i]`` is the probability of row ``i``. A variable is named by an integer:
``j`` for ``y[j]`` and ``~i`` for ``w[i]``.

A new row makes a basis infeasible and a new column makes it suboptimal, so the pivot rule is the parametric
self-dual one, which starts from any basis. Its random perturbation also prevents cycling.
"""

import numpy as np

from bestplay.core.arrays import Floats, Indices
from bestplay.core.budget import Budget

_ZERO = 1e-13  # values closer to 0 than this are taken for rounding
_PIVOT = 1e-9  # the smallest pivot, relative to the largest entry of its line
_OVERHEAD = 10_000  # the fixed cost of a pivot, in entries


class Tableau:
    """The game restricted to the strategies added so far. Payoffs should be of order 1."""

    def __init__(self, corner: float) -> None:
        """Start from the 1 × 1 game."""
        self.matrix: Floats = np.array([[corner]])
        self._table: Floats = np.array([[corner, 1.0], [1.0, 0.0]])
        self._basic: Indices = np.array([0])
        self._free: Indices = np.array([~0])
        #: The number of entries updated so far, a measure of time that does not vary between runs.
        self.work = 0

    def add_rows(self, payoffs: Floats) -> None:
        """Add rows, given by their payoffs against all columns so far."""
        table, m = self._table, len(self.matrix)
        used, unused = (self._basic >= 0).nonzero()[0], (self._free >= 0).nonzero()[0]
        lines = table[0] - payoffs[:, self._basic[used]] @ table[used + 1]
        lines[:, unused + 1] -= payoffs[:, self._free[unused]]
        self._table = np.concatenate((table, lines))
        self._basic = np.concatenate((self._basic, ~np.arange(m, m + len(payoffs))))
        self.matrix = np.concatenate((self.matrix, payoffs))

    def add_cols(self, payoffs: Floats) -> None:
        """Add columns, given by their payoffs against all rows so far."""
        table, n = self._table, self.matrix.shape[1]
        used, unused = (self._free < 0).nonzero()[0], (self._basic < 0).nonzero()[0]
        lines = table[:, used + 1] @ payoffs[~self._free[used]] - table[:, :1]
        lines[unused + 1] -= payoffs[~self._basic[unused]]
        self._table = np.concatenate((table, lines), axis=1)
        self._free = np.concatenate((self._free, np.arange(n, n + payoffs.shape[1])))
        self.matrix = np.concatenate((self.matrix, payoffs), axis=1)

    def optimise(self, budget: Budget, count: bool = True, work: float = np.inf) -> bool:
        """Pivot to an optimal basis. False if rounding got in the way, or the work done passed ``work``.

        With ``count``, each pivot is an iteration of the budget.
        """
        table = self._table
        values, costs = table[1:, 0], table[0, 1:]
        # Perturbing each line in proportion to its length makes the pivot rule a steepest-edge one.
        squares = table[1:, 1:] ** 2
        jitter = _jitter(len(values) + len(costs), self.work)
        lift = np.sqrt(1 + squares.sum(axis=1)) * jitter[: len(values)]
        toll = np.sqrt(1 + squares.sum(axis=0)) * jitter[len(values) :]
        level = np.inf
        for _ in range(6 * len(jitter) + 50):
            row, row_level = _first_to_cross(values, lift)
            col, col_level = _first_to_cross(costs, toll)
            level = min(level, max(row_level, col_level))
            if level <= 0:
                return True
            if row_level >= col_level:
                col = _ratio_test(costs + level * toll, table[row + 1, 1:])
            else:
                row = _ratio_test(values + level * lift, -table[1:, col + 1])
            if row < 0 or col < 0 or self.work > work:
                break
            if count:
                budget.step()
            else:
                budget.check()
            self._pivot(row, col, lift, toll)
        return False

    def _pivot(self, row: int, col: int, lift: Floats, toll: Floats) -> None:
        table = self._table
        pivot = table[row + 1, col + 1]
        line, column = table[row + 1] / -pivot, table[:, col + 1].copy()
        line[col + 1] = 1 / pivot
        table[:, col + 1] = 0
        table += np.dot(column[:, None], line[None])
        table[row + 1] = line
        moved, cost = lift[row] / -pivot, toll[col]
        lift += moved * column[1:]
        lift[row] = moved
        toll[col] = 0
        toll += cost * line[1:]
        self._basic[row], self._free[col] = self._free[col], self._basic[row]
        self.work += table.size + _OVERHEAD

    def strategies(self) -> tuple[Floats, Floats]:
        """The strategies of the current basis, as the tableau holds them."""
        rows, cols = (self._free < 0).nonzero()[0], (self._basic >= 0).nonzero()[0]
        return self._weights(self._table[0, rows + 1], self._table[cols + 1, 0])

    def polished(self) -> tuple[Floats, Floats]:
        """The same, solved afresh from the payoffs, free of the error that pivots pile up."""
        rows, cols = ~self._free[self._free < 0], self._basic[self._basic >= 0]
        system = np.ones((len(rows) + 1, len(rows) + 1))
        system[0, 0] = 0
        system[1:, 1:] = self.matrix[rows[:, None], cols]
        try:
            inverse = np.linalg.inv(system)
        except np.linalg.LinAlgError:
            return self.strategies()
        x, y = inverse[0], inverse[:, 0]
        x, y = 2 * x - (x @ system) @ inverse, 2 * y - inverse @ (system @ y)
        return self._weights(x[1:], y[1:])

    def _weights(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        m, n = self.matrix.shape
        return _clean(x, ~self._free[self._free < 0], m), _clean(y, self._basic[self._basic >= 0], n)


def _clean(values: Floats, places: Indices, size: int) -> Floats:
    """Basic values as weights, without those that are negative or mere rounding."""
    weights = np.zeros(size)
    weights[places] = np.where(values > _ZERO / 10, values, 0.0)
    if not 0 < weights.sum() < np.inf:
        weights[places] = 1.0
    return weights


def _jitter(count: int, start: int) -> Floats:
    """Numbers in [1, 1.5) with no rational relation that a game could share, the same in every run."""
    waves: Floats = np.sin(np.arange(start + 1, start + count + 1) * 1234.5)
    return 1.25 + waves / 4


def _first_to_cross(values: Floats, perturbation: Floats) -> tuple[int, float]:
    """The line that turns negative first as the perturbation shrinks, and the level at which it does."""
    levels = (values + _ZERO) / np.maximum(perturbation, 1e-30)
    line = int(levels.argmin())
    return line, -float(levels[line])


def _ratio_test(slack: Floats, rates: Floats) -> int:
    """The first slack to run out at these rates, or -1. Among near ties the largest pivot wins."""
    speeds = rates / (np.maximum(slack, 0) + _ZERO)
    line = int(speeds.argmax())
    smallest = _PIVOT * float(np.abs(rates).max())
    if rates[line] <= smallest:
        speeds[rates <= smallest] = 0
        line = int(speeds.argmax())
    return line if speeds[line] > 0 else -1
