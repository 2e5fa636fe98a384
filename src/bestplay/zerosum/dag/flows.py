"""Mixed strategies as unit flows on the edges, which is how the structured solvers hold them."""

from functools import cache, partial
from typing import Any

import numpy as np

from bestplay.core.arrays import Floats
from bestplay.core.budget import Budget
from bestplay.zerosum.dag.paths import as_mix, best_plan
from bestplay.zerosum.games.plans import Plans
from bestplay.zerosum.oracle.arena import Contest
from bestplay.zerosum.oracle.of_dags import DagArena, total


def conservation(plans: Plans) -> Any:
    """The matrix that gives what leaves each node less what enters it. Ends have no row; row 0 is node 0."""
    from scipy.sparse import csr_array

    edges = np.arange(len(plans._heads))
    places = np.concatenate((plans._tails, plans._heads)), np.concatenate((edges, edges))
    matrix = csr_array((np.repeat([1.0, -1.0], len(edges)), places), shape=(plans._nodes, len(edges)))
    return matrix[np.diff(plans._first).nonzero()[0]]


def counting(plans: Plans) -> Any:
    """The matrix that takes a flow to the frequencies of the features."""
    from scipy.sparse import csr_array

    edges = np.arange(len(plans._heads))
    return csr_array((np.ones(len(edges)), (plans._features, edges)), shape=(plans._feature_count, len(edges)))


def estimate(contest: Contest, arena: DagArena, flows: tuple[Floats, Floats]) -> float:
    """The gap of two flows. They are kept if they are the best so far, in case the run is stopped."""
    worths = []
    for responder, other, flow in zip(arena.responders, arena.game._plans[::-1], flows[::-1], strict=True):
        gains = responder.matrix @ np.bincount(other._features, flow, other._feature_count)
        worths.append(total(gains, best_plan(responder.plans, gains)))
    contest.budget.oracle_calls += 2
    lazily = (
        cache(partial(as_mix, plans, flow, 1e-9, Budget()))
        for plans, flow in zip(arena.game._plans, flows, strict=True)
    )
    contest.record(-worths[1], worths[0], *lazily)
    return worths[0] + worths[1]


def settle(contest: Contest, arena: DagArena, flows: tuple[Floats, Floats], dust: float) -> bool:
    """Turn two flows into mixtures of paths, and say whether those reach the goal."""
    mixes = []
    for plans, flow in zip(arena.game._plans, flows, strict=True):
        mix = as_mix(plans, flow, dust, contest.budget)
        weight = sum(mix.values())
        mixes.append({plan: share / weight for plan, share in mix.items()})
    arena.responders[0].face(mixes[1])
    arena.responders[1].face(mixes[0])
    _, lower, upper = contest.measure(1.0)
    return contest.record(lower, upper, mixes[0].copy, mixes[1].copy)


def balanced(plans: Plans, flow: Floats) -> Floats:
    """The unit flow that splits at every node as this positive one does, which need not be conserved."""
    from scipy import sparse
    from scipy.sparse.linalg import splu, spsolve_triangular

    shares = flow / np.bincount(plans._tails, flow)[plans._tails]
    steps = sparse.csc_array((shares, (plans._heads, plans._tails)), shape=(plans._nodes, plans._nodes))
    system, source = (sparse.eye_array(plans._nodes) - steps).tocsc(), np.arange(plans._nodes) == 0
    visits = splu(system).solve(source * 1.0) if plans._cyclic else spsolve_triangular(system, source * 1.0)
    result: Floats = np.maximum(visits[plans._tails], 0) * shares
    return result
