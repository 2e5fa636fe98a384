"""Solve a game whose strategies are not listed: an `OracleGame` or a `StructuredGame`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable
from fractions import Fraction
from functools import cache
from typing import Any, cast

import numpy as np

from bestplay.core.budget import Budget, attempt
from bestplay.core.errors import InputError, brief, flag
from bestplay.core.numbers import Exact, as_exact, simplest
from bestplay.zerosum import run
from bestplay.zerosum.dag.auto import solve_on_dags
from bestplay.zerosum.dag.paths import best_plan
from bestplay.zerosum.games.oracle import OracleGame
from bestplay.zerosum.games.plans import ALWAYS, Plan
from bestplay.zerosum.games.structured import StructuredGame
from bestplay.zerosum.history import History
from bestplay.zerosum.options import ORACLE_METHODS, Options
from bestplay.zerosum.oracle.arena import Arena, Contest, Mix
from bestplay.zerosum.oracle.exact import ExactMix, ExactOracles, exact_double_oracle
from bestplay.zerosum.oracle.methods import OracleMethod
from bestplay.zerosum.oracle.of_dags import DagArena
from bestplay.zerosum.oracle.of_functions import FunctionArena
from bestplay.zerosum.result import Mixture, ZeroSumResult

_DIRECT_EDGES = 50_000  # up to here, a structured game's linear programme takes seconds


class _Kind(ABC):
    """What differs between the two types of game."""

    arena: Arena
    #: Whether the default eps is that of a direct method.
    direct = False

    @abstractmethod
    def prove(self, contest: Contest, mixes: tuple[Mix, Mix]) -> tuple[Exact, Exact]:
        """Bounds for the final mixtures, in the game's units."""

    @abstractmethod
    def exact_oracles(self) -> ExactOracles: ...

    def name(self, player: int, strategy: Any) -> Hashable:
        return cast(Hashable, strategy)


class _Functions(_Kind):
    arena: FunctionArena

    def __init__(self, game: OracleGame, options: Options, budget: Budget) -> None:
        if options.method in ("lp", "cfr"):
            raise InputError(
                f"{options.method} needs a matrix or a structured game; for a game that is known only through "
                f"its oracles, use auto, {', '.join(ORACLE_METHODS)}"
            )
        if options.exact and not game.exact_oracles:
            raise InputError(f"{flag('exact')} needs exact oracles")
        if options.eps is None and game.payoff_range is None and not options.exact:
            raise InputError(f"give {flag('eps')}: its default is a share of payoff_range, which this game lacks")
        start = game.start if options.start is None else game._checked_start(options.start)
        self.arena = FunctionArena(game, start, budget, options.exact)

    def prove(self, contest: Contest, mixes: tuple[Mix, Mix]) -> tuple[Exact, Exact]:
        """The bounds that the run measured for them, since asking the oracles again may be costly."""
        ledger = self.arena.ledger
        margin = max(ledger.rounding(0, mixes[0], contest.lower), ledger.rounding(1, mixes[1], contest.upper))
        lower = ledger.origin + Fraction(contest.lower) - Fraction(margin)
        upper = ledger.origin + Fraction(contest.upper) + Fraction(margin)
        return min(lower, upper), max(lower, upper)  # estimates can cross

    def exact_oracles(self) -> ExactOracles:
        game, given = self.arena.game, self.arena.ledger.given
        assert given is not None

        def payoff(row: Hashable, col: Hashable) -> Exact:
            if (row, col) not in given:
                given[row, col] = game._payoff(row, col)
            return cast(Exact, as_exact(given[row, col]))

        return ExactOracles(payoff, game._respond)


class _Dags(_Kind):
    arena: DagArena

    def __init__(self, game: StructuredGame, options: Options) -> None:
        self._game, self.arena = game, DagArena(game)
        self.direct = options.method == "lp" or (options.method == "auto" and self.arena.edges <= _DIRECT_EDGES)
        if options.method == "cfr" and game._plans[1]._cyclic:
            raise InputError("cfr needs a graph without cycles; use auto, lp or sdo")
        if options.start is not None:
            self.arena.start = self._plan(0, options.start[0]), self._plan(1, options.start[1])

    def _plan(self, player: int, strategy: object) -> Plan:
        plans = self._game._plans[player]
        plan = plans._plan(strategy)
        if plan is None and isinstance(strategy, tuple):  # the nodes of a file are text, even numbered ones
            plan = plans._plan(tuple(map(str, strategy)))
        if plan is None:
            example = self.name(player, self.arena.start[player])
            raise InputError(
                f"{flag('start')}: {brief(strategy)} is not a strategy of the {('row', 'column')[player]} player, "
                f"such as {brief(example)}"
            )
        return plan

    def name(self, player: int, strategy: Plan) -> Hashable:
        return self._game._plans[player]._name(strategy)

    def prove(self, contest: Contest, mixes: tuple[Mix, Mix]) -> tuple[Exact, Exact]:
        (row, col), scale, offset = self.arena.responders, Fraction(self.arena.scale), self.arena.offset
        return offset - Fraction(col.bound(mixes[0])) / scale, offset + Fraction(row.bound(mixes[1])) / scale

    def exact_oracles(self) -> ExactOracles:
        game = self._game

        @cache
        def against(row: Plan) -> tuple[list[int], int]:
            """What each of the column's features pays, over a common denominator: integers add much faster."""
            gains = game._exact_gains(1, _counts({row: 1}))
            unit = math.lcm(*{gain.denominator for gain in gains})
            return [gain.numerator * (unit // gain.denominator) for gain in gains], unit

        def payoff(row: Plan, col: Plan) -> Exact:
            gains, unit = against(row)
            return simplest(Fraction(sum(map(gains.__getitem__, col), gains[ALWAYS]), unit))

        def respond(player: int, mix: ExactMix) -> Plan:
            paid = game._exact_gains(player, _counts(mix))
            return best_plan(game._plans[player], [-gain for gain in paid] if player else paid)

        return ExactOracles(payoff, respond)


def _counts(mix: ExactMix) -> dict[int, Exact]:
    counts: dict[int, Exact] = {}
    for plan, share in mix.items():
        for feature in (ALWAYS, *plan):
            counts[feature] = counts.get(feature, 0) + share
    return counts


def solve_implicit(game: OracleGame | StructuredGame, options: Options, budget: Budget) -> ZeroSumResult:
    for option in ("max_entropy", "clusters"):
        if getattr(options, option) is not None and getattr(options, option) is not False:
            raise InputError(f"{flag(option)} needs a game whose strategies are listed in a matrix")
    with budget.unlimited():
        kind = _Functions(game, options, budget) if isinstance(game, OracleGame) else _Dags(game, options)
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
        stopped_by = attempt(lambda: exact.extend(exact_double_oracle(contest, kind.exact_oracles())))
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
        mixes = _normalised(row), _normalised(col)
        low, high = kind.prove(contest, mixes)
        if stopped_by is None and high - low > eps * (1 + run.GRACE):
            stopped_by = "precision"

    def mixture(player: int) -> Mixture:
        named: dict[Hashable, Any] = {}
        for strategy, share in mixes[player].items():
            name = kind.name(player, strategy)
            named[name] = named.get(name, 0) + share
        return Mixture(
            list(named),
            np.array(list(named.values()), float),
            None,
            dict(enumerate(named.values())) if exact else None,
        )

    return ZeroSumResult(
        **run.bounds(low, high),
        game=game._fingerprint(),
        stopped_by=stopped_by,
        eps=eps,
        row=mixture(0),
        col=mixture(1),
        exact_value=exact[0] if exact else None,
        estimated=not arena.exact_oracles,
        noise=method.description if method else None,
        history=contest.history.bounds(arena.origin, arena.scale),
        **run.statistics(options, budget),
    )


def _normalised(mix: Mix) -> Mix:
    total = math.fsum(mix.values())
    return {strategy: weight / total for strategy, weight in mix.items() if weight > 0}
