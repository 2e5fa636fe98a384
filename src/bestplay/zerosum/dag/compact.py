"""The compact linear programme of a structured game, whose size is that of the graphs and not of the strategies.

The column player picks a flow ``g``. The row player's best path against it is worth at most ``p[0]``, for any
potentials with ``p[tail] - p[head] >= gain`` on each edge. The duals of those inequalities are the row player's
flow.
"""

from typing import Any

import numpy as np

from bestplay.core.child import call
from bestplay.core.lp import Programme, minimise
from bestplay.zerosum.dag.flows import conservation, counting, settle
from bestplay.zerosum.oracle.arena import Contest
from bestplay.zerosum.oracle.of_dags import DagArena

_APART_EDGES = 8000


def programme(arena: DagArena) -> Programme:
    """The variables are the flow, its features' frequencies, the gains of the row's features, the potentials."""
    from scipy import sparse

    rows, cols = arena.game._plans
    own, other = conservation(cols), conservation(rows)
    parts: Any = [
        [None, None, -counting(rows).T, other.T],
        [own, None, None, None],
        [counting(cols), -sparse.eye_array(cols._feature_count), None, None],
        [None, arena.responders[0].matrix, -sparse.eye_array(rows._feature_count), None],
    ]
    matrix = sparse.block_array(parts, format="csr")
    edges, (height, width) = len(rows._heads), matrix.shape
    costs, floors, lower, upper = np.zeros(width), np.full(width, -np.inf), np.zeros(height), np.zeros(height)
    costs[width - other.shape[0]] = lower[edges] = upper[edges] = 1
    floors[: len(cols._heads)] = 0
    upper[:edges] = np.inf
    return Programme(costs, floors, matrix, lower, upper)


def compact_lp(contest: Contest, arena: DagArena) -> None:
    """Solve it with HiGHS."""
    contest.budget.enter("compact LP")
    contest.budget.step()
    rows, cols = (len(plans._heads) for plans in arena.game._plans)
    answer = call(contest.budget, minimise, programme(arena), apart=arena.edges > _APART_EDGES)
    if answer is not None:
        settle(contest, arena, (answer[1][:rows], answer[0][:cols]), 1e-14)
