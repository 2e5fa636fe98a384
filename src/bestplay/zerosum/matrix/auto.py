"""The ``auto`` method: choose and chain the solvers by the size and shape of the matrix."""

import numpy as np

from bestplay.core.arrays import Floats, Indices
from bestplay.zerosum.matrix.direct import DENSE_ENTRIES, SMALL_ENTRIES, direct
from bestplay.zerosum.matrix.generation import generate_by_pivots, generate_by_solves
from bestplay.zerosum.matrix.payoffs import Play, fits
from bestplay.zerosum.matrix.regret import RegretMatching
from bestplay.zerosum.matrix.search import Search

_MEDIUM_ENTRIES = 250**2  # below this, the whole programme is solved sooner than a support is guessed
_NARROW = 8  # the ratio of the sides from which a game counts as tall or wide
_SPARE = 0.12  # the share of a support that is added to it, in case the guess fell short
_HUGE_SUPPORTS = 2**26


def auto(search: Search) -> None:
    payoffs = search.payoffs
    short, long = sorted(payoffs.shape)
    if search.sharp:
        return
    if payoffs.size <= SMALL_ENTRIES or (payoffs.size <= _MEDIUM_ENTRIES and long < _NARROW * short):
        direct(search)
    elif long >= _NARROW * short and short <= 2000:
        _narrow(search)
    else:
        _large(search)


def _narrow(search: Search) -> None:
    """An equilibrium needs no more strategies than the short side has, so most of the long side is idle."""
    m, n = search.payoffs.shape
    generate_by_pivots(search, 1e8 if min(m, n) <= 100 else 1e7)
    if not search.done:
        count = 3 * min(m, n)
        rows, cols = _likely(search.row.mix, search.col, count), _likely(search.col.mix, search.row, count)
        generate_by_solves(search, rows, cols, direct)


def _large(search: Search) -> None:
    """Look briefly for small supports. Failing that, let regret matching guess them, and solve there."""
    payoffs = search.payoffs
    if payoffs.typical_share < 0.9:  # otherwise each strategy tells against few others, and many are needed
        generate_by_pivots(search, min(max(payoffs.size, 5e5), 2e7))
    if search.done:
        return
    # About as many steps as take the time of the finish.
    steps = max(130, min(min(payoffs.shape) // 8, 3000))
    with RegretMatching(search) as regret:
        regret.run(steps // 2)
        halfway = regret.supports()
        regret.run(steps)
        if search.enough and regret.gap < 10 * search.enough:
            regret.run(4 * steps)
        # The finish holds a few copies of the game on the supports. Until those fit, the steps go on.
        while payoffs.streamed and not search.done and not _small_enough(*regret.supports()):
            search.budget.cap(10**6)
            regret.run(regret.steps + steps)
        x, y, supports = regret.x, regret.y, regret.supports()
    del regret  # frees its copy of the matrix
    if search.done:
        return
    # Supports that are still shrinking hold more than is needed. Those that have settled may lack a few.
    spare = 0 if sum(supports) < 0.9 * sum(halfway) else _SPARE
    rows = _likely(x, search.col, int((1 + spare) * (supports[0] + 16)))
    cols = _likely(y, search.row, int((1 + spare) * (supports[1] + 16)))
    if payoffs.sparse and payoffs.size > DENSE_ENTRIES and len(rows) * len(cols) > _HUGE_SUPPORTS:
        direct(search)
    else:
        generate_by_solves(search, rows, cols, direct)


def _small_enough(rows: int, cols: int) -> bool:
    return rows * cols < _HUGE_SUPPORTS and fits(12 * rows * cols)


def _likely(mix: Floats, opponent: Play, count: int) -> Indices:
    """The strategies in ``mix``, then those that do best against the opponent, to ``count`` in all."""
    order = np.argsort(np.where(mix > 0, -np.inf, opponent.outcomes), kind="stable")
    return np.sort(order[:count])
