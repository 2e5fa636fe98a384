"""The game's linear programme in HiGHS, for matrices too large and sparse to factor densely."""

from typing import Any

import numpy as np

from bestplay.core.arrays import Floats
from bestplay.core.budget import Budget, Stop
from bestplay.core.child import call
from bestplay.zerosum.matrix.search import Search


def highs(search: Search) -> None:
    """Solve the search's game. HiGHS runs apart, as parts of it heed neither a time limit nor Ctrl-C."""
    search.budget.enter("HiGHS")
    answer = call(search.budget, _solve, search.payoffs.whole(), apart=True)
    if answer is not None:
        search.offer(*answer, basic=True)


def _solve(budget: Budget, matrix: Any) -> tuple[Floats, Floats] | None:
    """Minimise v where ``A y <= v`` and ``sum(y) = 1``. The rows' duals are the row player's strategy."""
    import highspy
    from scipy import sparse

    m, n = matrix.shape
    # Probabilities are scaled to be near 1, since the tolerances are absolute.
    parts: Any = [[sparse.csr_array(matrix), -np.ones((m, 1))], [np.ones((1, n)), None]]
    rows = sparse.block_array(parts, format="csr")
    solver = highspy.Highs()
    options = {
        "output_flag": False,
        "solver": "ipm",
        "small_matrix_value": 1e-12,
        "primal_feasibility_tolerance": 1e-9,
        "dual_feasibility_tolerance": 1e-9,
        "ipm_iteration_limit": int(min(budget.max_iterations, 2**31 - 1)),
    }
    for name, value in options.items():
        solver.setOptionValue(name, value)
    solver.addVars(n + 1, np.append(np.zeros(n), -np.inf), np.full(n + 1, np.inf))
    solver.changeColCost(n, float(m))
    lower, upper = np.append(np.full(m, -np.inf), n), np.append(np.zeros(m), n)
    solver.addRows(m + 1, lower, upper, rows.nnz, rows.indptr[:-1], rows.indices, rows.data)
    solver.run()
    budget.iterations += max(solver.getInfo().ipm_iteration_count, 0)
    if solver.getModelStatus() == highspy.HighsModelStatus.kIterationLimit:
        raise Stop("max_iterations")
    # No other status is trusted or needed: the caller evaluates whatever strategies there are.
    solution = solver.getSolution()
    x, y = np.maximum(-np.array(solution.row_dual[:m]), 0), np.maximum(solution.col_value[:n], 0)
    return (x, y) if 0 < x.sum() < np.inf and 0 < y.sum() < np.inf else None
