"""Polish strategies to machine precision, once their supports are known."""

import numpy as np

from bestplay.core.arrays import Floats, Mask, bordered
from bestplay.core.budget import Budget
from bestplay.zerosum.matrix.cholesky import Gram

_REFINEMENTS = 4
_LU_SIZE = 2500  # larger eliminations would keep Ctrl-C waiting


def equalise(matrix: Floats, weights: Floats, used: Mask, budget: Budget) -> Floats:
    """Move both strategies as little as possible, so that all ``used`` strategies get the same payoff.

    ``weights`` and ``used`` cover the rows and then the columns. The equations may be singular or not square.
    Where the supports are wrong the result is still a pair of strategies, only a poor one.
    """
    m = len(matrix)
    rows, cols = used[:m].nonzero()[0], used[m:].nonzero()[0]
    # The system [[0, 1'], [1, A]] maps (-v, y) to the first unit vector, and (-v, x) likewise from the left.
    system = bordered(matrix[rows[:, None], cols])
    x, y = (np.concatenate(([0.0], part / part.sum())) for part in (weights[rows], weights[m + cols]))
    x[0] = y[0] = -(x @ system @ y)

    budget.check()
    row_scale, col_scale = _balance(system, x, y)
    budget.check()
    system *= row_scale[:, None]
    system *= col_scale
    x, y = x / row_scale, y / col_scale
    x_goal, y_goal = np.zeros(len(y)), np.zeros(len(x))
    x_goal[0], y_goal[0] = col_scale[0], row_scale[0]
    if len(x) == len(y) <= _LU_SIZE and (solved := _regular(system, x, y, x_goal, y_goal)):
        x, y = solved
    else:
        gram = Gram(system, np.zeros(len(system)), budget)
        for _ in range(_REFINEMENTS):
            x -= gram.solve(system @ (x @ system - x_goal))
            y -= gram.solve(system @ y - y_goal) @ system

    polished = np.zeros(len(weights))
    for places, values in ((rows, x * row_scale), (m + cols, y * col_scale)):
        kept = np.where(values[1:] > 1e-7 * weights[places], values[1:], 0.0)  # less is a 0 that was rounded
        polished[places] = kept if 0 < kept.sum() < np.inf else weights[places]
    return polished


def _regular(system: Floats, x: Floats, y: Floats, x_goal: Floats, y_goal: Floats) -> tuple[Floats, Floats] | None:
    """Solve by elimination, which does not square the condition number. None if that strays far."""
    try:
        dx = np.linalg.solve(system.T, x_goal - x @ system)
        dy = np.linalg.solve(system, y_goal - system @ y)
    except np.linalg.LinAlgError:
        return None
    near = all((np.abs(step[1:]) < 0.5 * old[1:]).all() for step, old in ((dx, x), (dy, y)))
    return (x + dx, y + dy) if near else None


def _balance(system: Floats, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Scales that give the lines of the system lengths near 1, however the payoffs' sizes vary."""
    squares = np.abs(system)
    typical = max(float(x[1:] @ squares[1:, 1:] @ y[1:]), 1e-50) ** 2 if squares[1:, 1:].any() else 1.0
    squares *= squares
    rows, cols = np.ones(len(x)), np.ones(len(y))
    rows[0] = cols[0] = typical
    for _ in range(6):
        rows, cols = np.sqrt(rows / (squares @ cols)), np.sqrt(cols / (rows @ squares))
    return np.sqrt(rows), np.sqrt(cols)
