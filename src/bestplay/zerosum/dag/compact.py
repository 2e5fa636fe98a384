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
_SIMPLEX_EDGES = 10**6  # in a tree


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


def tree_programme(arena: DagArena) -> Programme:
    """In a tree, edges are features. The variables are the flow, and the worth of each information set alone."""
    from scipy import sparse

    def constraints(plans: Any) -> Any:
        """A set's actions add up to the move that leads to it. Row 0 is the start."""
        sets, edges = np.arange(1, len(plans.before) + 1), np.arange(len(plans._heads))
        places = np.append(plans._tails, sets), np.append(edges, np.array(plans.before, np.intp) - 1)
        return sparse.csr_array((np.repeat([1.0, -1.0], (len(edges), len(sets))), places))

    other, own = map(constraints, arena.game._plans)
    parts: Any = [[-arena.responders[0].matrix[1:, 1:], other.T], [own, None]]
    matrix = sparse.block_array(parts, format="csr")
    edges, (height, width) = other.shape[1], matrix.shape
    costs, lower = 1.0 * (np.arange(width) == own.shape[1]), 1.0 * (np.arange(height) == edges)
    floors = np.where(np.arange(width) < own.shape[1], 0, -np.inf)
    upper = np.where(np.arange(height) < edges, np.inf, lower)
    return Programme(costs, floors, matrix, lower, upper, "simplex" if arena.edges <= _SIMPLEX_EDGES else "ipm")


def compact_lp(contest: Contest, arena: DagArena) -> None:
    """Solve it with HiGHS."""
    contest.budget.enter("compact LP")
    contest.budget.step()
    rows, cols = (len(plans._heads) for plans in arena.game._plans)
    problem = tree_programme(arena) if arena.game._plans[0]._one_edge_each else programme(arena)
    answer = call(contest.budget, minimise, problem, apart=arena.edges > _APART_EDGES)
    if answer is not None:
        settle(contest, arena, (answer[1][:rows], answer[0][:cols]), 1e-14)
