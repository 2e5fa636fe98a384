"""Solve a matrix game: run the method, stop at the limits, and state the answer in the user's units."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from bestplay.core.arrays import Floats
from bestplay.core.budget import Budget, Reason, Stop
from bestplay.core.numbers import Exact, enclose, nearest_float, simplest
from bestplay.zerosum.games.matrix import MatrixGame
from bestplay.zerosum.matrix import entropy
from bestplay.zerosum.matrix.auto import auto
from bestplay.zerosum.matrix.direct import EXACT_ENTRIES, direct
from bestplay.zerosum.matrix.payoffs import Payoffs
from bestplay.zerosum.matrix.regret import RegretMatching
from bestplay.zerosum.matrix.search import Search
from bestplay.zerosum.matrix.uniqueness import is_unique
from bestplay.zerosum.options import Options
from bestplay.zerosum.result import Mixture, ZeroSumResult

if TYPE_CHECKING:
    from bestplay.zerosum.matrix.exact import ExactEquilibrium

DEFAULT_EPS = 1e-9  # of the payoff range
_MOST_REGRET_STEPS = 10**6


def _cfr(search: Search) -> None:
    if not search.done:
        budget = search.budget
        if budget.max_iterations == math.inf:
            budget.max_iterations = _MOST_REGRET_STEPS
        with RegretMatching(search) as regret:
            regret.run(math.inf)


METHODS: dict[str, Callable[[Search], None]] = {"auto": auto, "lp": direct, "cfr": _cfr}


def solve_matrix(game: MatrixGame, options: Options, budget: Budget) -> ZeroSumResult:
    fingerprint = game._fingerprint()
    search = Search(Payoffs(game._split[1]), budget)
    payoffs = search.payoffs
    eps = budget.eps = DEFAULT_EPS * payoffs.range / payoffs.scale if options.eps is None else options.eps
    goal = DEFAULT_EPS * payoffs.range if options.eps is None else eps * payoffs.scale
    if options.method == "cfr" or not (options.eps is None or options.exact or options.max_entropy):
        search.enough = goal
    if options.max_entropy:
        entropy.require_room(search)

    stopped_by: Reason | None = None
    found = _Findings()
    try:
        with np.errstate(all="ignore"):  # whatever goes wrong in a solver shows in its gap
            METHODS[options.method](search)
            _refine(game, search, options, found)
        if found.exact is None and search.gap > goal:
            stopped_by = "precision"
    except KeyboardInterrupt:
        stopped_by = "interrupt"
    except Stop as stop:
        # A gap within the default eps is not yet an answer: one huge payoff may be hiding the rest.
        reached = search.gap <= goal and (search.done or options.eps is not None)
        stopped_by = None if reached and not (options.exact or options.max_entropy) else stop.reason

    return ZeroSumResult(
        **(_float_answer(game, search) if found.exact is None else _exact_answer(game, found.exact)),
        game=fingerprint,
        stopped_by=stopped_by,
        eps=eps,
        unique=found.unique,
        max_entropy=found.max_entropy,
        method=options.method,
        stages=tuple(budget.stages or ["saddle point"] * search.sharp),
        seed=options.seed,
        iterations=budget.iterations,
        oracle_calls=budget.oracle_calls + 2,
        seconds=budget.seconds,
    )


@dataclass
class _Findings:
    """What is known beyond the strategies. It is filled in step by step, as a run may stop at any of them."""

    unique: bool | None = None
    max_entropy: bool = False
    exact: "ExactEquilibrium | None" = None


def _refine(game: MatrixGame, search: Search, options: Options, found: _Findings) -> None:
    """Settle uniqueness, and do what ``exact`` and ``max_entropy`` ask for."""
    found.unique = is_unique(search)
    doubtful = options.max_entropy and found.unique is None and search.payoffs.size <= EXACT_ENTRIES
    if options.exact or doubtful:
        from bestplay.zerosum.matrix.exact import exact_near, exact_vertex

        vertex = exact_vertex(game, search)
        found.unique = vertex.unique
        search.offer(*vertex.floats(), basic=True)
    if options.max_entropy:
        found.max_entropy = found.unique or entropy.max_entropy(search)
        if not found.max_entropy:
            raise Stop("precision")
    if options.exact:
        found.exact = exact_near(game, search) if options.max_entropy and not found.unique else vertex


def _float_answer(game: MatrixGame, search: Search) -> dict[str, Any]:
    payoffs = search.payoffs
    origin, scale = game._split[0] + Fraction(payoffs.shift), Fraction(payoffs.scale)
    # The plays' errors allow for rounded payoffs, but only in their distance from the shift.
    margin = Fraction(math.ulp(payoffs.shift)) if game._rounded and payoffs.shift else 0
    lower, value, upper = enclose(
        origin + Fraction(search.row.guarantee) / scale - margin,
        origin - Fraction(search.col.guarantee) / scale + margin,
    )
    with np.errstate(over="ignore"):
        row_losses, col_losses = (
            np.minimum(losses / payoffs.scale, sys.float_info.max) for losses in search.losses()
        )
    return {
        "value": value,
        "lower": lower,
        "upper": upper,
        "row": Mixture(game.rows, search.row.mix, row_losses),
        "col": Mixture(game.cols, search.col.mix, col_losses),
    }


def _exact_answer(game: MatrixGame, found: "ExactEquilibrium") -> dict[str, Any]:
    def fraction(number: Any) -> Exact:
        return simplest(Fraction(int(number.p), int(number.q)))

    def mixture(labels: Any, vector: Floats, mix: dict[int, Any], outcomes: list[Any]) -> Mixture:
        exact = {index: fraction(p) for index, p in mix.items()}
        losses = [nearest_float(fraction(abs(outcome - level))) for outcome in outcomes]
        return Mixture(labels, vector, np.array(losses), exact)

    level, (x, y) = found.value, found.floats()
    lower, value, upper = enclose(fraction(level), fraction(level))
    return {
        "value": value,
        "lower": lower,
        "upper": upper,
        "exact_value": fraction(level),
        "row": mixture(game.rows, x, found.row, found.against_rows),
        "col": mixture(game.cols, y, found.col, found.against_cols),
    }
