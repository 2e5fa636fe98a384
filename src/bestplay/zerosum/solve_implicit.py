"""Solve a game whose strategies are not listed: an `OracleGame`, a `StructuredGame` or a tree."""

import math
from typing import Any

from bestplay.core.budget import Budget, attempt
from bestplay.zerosum import run
from bestplay.zerosum.dag.auto import solve_on_dags
from bestplay.zerosum.games.oracle import OracleGame
from bestplay.zerosum.games.sequences import SequenceForm
from bestplay.zerosum.games.structured import StructuredGame
from bestplay.zerosum.history import History
from bestplay.zerosum.kinds import Dags, Functions, Trees
from bestplay.zerosum.options import ORACLE_METHODS, Options
from bestplay.zerosum.oracle.arena import Contest
from bestplay.zerosum.oracle.methods import OracleMethod
from bestplay.zerosum.oracle.of_dags import DagArena
from bestplay.zerosum.result import ZeroSumResult


def solve_implicit(game: OracleGame | StructuredGame, options: Options, budget: Budget) -> ZeroSumResult:
    with budget.unlimited():
        graphs = Trees if isinstance(game, SequenceForm) else Dags
        kind = Functions(game, options, budget) if isinstance(game, OracleGame) else graphs(game, options)
    arena = kind.arena
    eps = budget.eps = (
        options.share(kind.direct) * (arena.range or 0) / arena.scale if options.eps is None else options.eps
    )
    contest = Contest(arena, budget, eps * arena.scale, History())
    method = None
    if isinstance(arena, DagArena) and options.method not in ORACLE_METHODS:
        polish = options.eps is None and kind.direct
        with run.quietly():
            stopped_by = attempt(lambda: solve_on_dags(contest, arena, options.method, polish))
    else:
        method = OracleMethod(contest, options)
        stopped_by = attempt(method.run)
    exact: list[Any] = []
    if options.exact and stopped_by in (None, "precision"):
        stopped_by = attempt(lambda: exact.extend(kind.exact(contest)))
    if exact:
        low = high = exact[0]
        mixes = exact[1], exact[2]
    else:
        if contest.lower == -math.inf:
            if stopped_by == "interrupt" and isinstance(game, OracleGame):
                raise KeyboardInterrupt  # there are no bounds yet, and the user's oracles may be slow to give any
            with budget.unlimited():
                contest.measure_start()
        row, col = contest.mixtures()
        mixes = kind.final(0, row), kind.final(1, col)
        low, high = kind.prove(contest, mixes)
        if stopped_by is None and high - low > eps * (1 + run.GRACE):
            stopped_by = "precision"

    return ZeroSumResult(
        **run.bounds(low, high),
        game=game._fingerprint(),
        stopped_by=stopped_by,
        eps=eps,
        row=kind.answer(0, mixes, bool(exact)),
        col=kind.answer(1, mixes, bool(exact)),
        exact_value=exact[0] if exact else None,
        standard_error=kind.standard_error(mixes),
        estimated=not arena.exact_oracles,
        noise=method.description if method else None,
        history=contest.history.bounds(arena.origin, arena.scale),
        **run.statistics(options, budget),
    )
