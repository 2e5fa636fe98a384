"""Choose among the solvers that work on the graphs themselves."""

from bestplay.zerosum.dag.compact import compact_lp
from bestplay.zerosum.dag.interior import interior_point
from bestplay.zerosum.dag.regret import regret_minimisation
from bestplay.zerosum.oracle.arena import Contest
from bestplay.zerosum.oracle.double import refine
from bestplay.zerosum.oracle.of_dags import DagArena

_SMALL_EDGES = 8000  # up to here, HiGHS is done before a kernel has loaded
_SMALL_TREE = 1000  # and up to here, before regret matching is on a tree
_LOOSE = 2e-5  # the share of the payoff range from which regret matching has a chance
_TRIAL_STEPS = 10_000
_POLISHED = 1e-8  # the share of the payoffs in play below which a vertex counts as accurate


def solve_on_dags(contest: Contest, arena: DagArena, method: str, polish: bool) -> None:
    """With ``polish``, go to a vertex of the linear programme whatever the goal."""
    if method == "cfr":
        contest.budget.cap(10**6)
        regret_minimisation(contest, arena)
        return
    tree = arena.game._plans[0]._one_edge_each
    if method == "auto" and not polish and arena.edges > (_SMALL_TREE if tree else _SMALL_EDGES):
        loose = contest.goal >= _LOOSE * (arena.range or 0) and not arena.game._plans[1]._cyclic
        if loose and regret_minimisation(contest, arena, _TRIAL_STEPS):
            return
        if not tree and interior_point(contest, arena):  # trees are too degenerate
            return
    compact_lp(contest, arena)
    # HiGHS's tolerances are absolute, so beside one huge payoff it sees none of the others.
    goal = min(contest.goal, _POLISHED * arena.magnitude(*contest.mixtures())) if polish else contest.goal
    if contest.upper - contest.lower > goal:
        contest.budget.enter("double oracle")
        refine(contest, goal)
