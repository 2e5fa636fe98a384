"""The ``lp`` method: solve the game's linear programme, to machine precision where floats allow it."""

import numpy as np

from bestplay.zerosum.matrix.highs import highs
from bestplay.zerosum.matrix.interior import interior_point
from bestplay.zerosum.matrix.search import Pair, Search
from bestplay.zerosum.matrix.tableau import Tableau

SMALL_ENTRIES = 2500  # up to here, pivots beat the interior point
EXACT_ENTRIES = 80**2  # up to here, exact arithmetic is a cheap last resort
DENSE_ENTRIES = 2**24  # up to here, a sparse game may be made dense
_RESCUE_WORK = 1e9
_GOOD_ENOUGH = 5e-10  # within the default eps


def direct(search: Search, start: Pair | None = None) -> None:
    """Try the methods from the fastest to the surest, until rounding alone explains the gap."""
    payoffs = search.payoffs
    if search.sharp:
        return
    search.budget.check()
    if payoffs.sparse and payoffs.size > DENSE_ENTRIES:
        highs(search)
        return
    if payoffs.size <= SMALL_ENTRIES:
        _simplex(search, _RESCUE_WORK)
    if not search.sharp:
        interior_point(search, start)
    if not search.sharp and payoffs.size > SMALL_ENTRIES:
        _simplex(search, _RESCUE_WORK)
    if not search.sharp and payoffs.size <= EXACT_ENTRIES:
        from bestplay.zerosum.matrix.exact_pivots import solve_floats

        search.budget.enter("exact pivoting")
        search.offer(*solve_floats(search.budget, payoffs.part(), search.row.mix, search.col.mix), basic=True)
    if not search.sharp and search.gap > max(_GOOD_ENOUGH, search.enough):
        highs(search)


def _simplex(search: Search, work: float) -> None:
    search.budget.enter("simplex")
    payoffs = search.payoffs
    rows, cols = (np.arange(size) for size in payoffs.shape)
    rows[[0, payoffs.safest_row]] = payoffs.safest_row, 0
    cols[[0, payoffs.safest_col]] = payoffs.safest_col, 0
    matrix = payoffs.part(rows, cols)
    tableau = Tableau.of(matrix)
    optimal = False
    try:
        optimal = tableau.optimise(search.budget, work=work)
    finally:
        x, y = tableau.polished(matrix) if optimal else tableau.strategies()
        search.offer(x[rows], y[cols], basic=optimal)
