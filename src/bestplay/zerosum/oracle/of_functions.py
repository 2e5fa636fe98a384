"""The oracles of an `OracleGame`: the user's functions, each payoff paid for once, and each answer watched."""

import math
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from bestplay.core.arrays import EPSILON, Floats, with_room
from bestplay.core.budget import Budget
from bestplay.core.checkpoint import State
from bestplay.core.errors import InputError, brief
from bestplay.core.names import from_json
from bestplay.core.numbers import Exact
from bestplay.zerosum.games.labels import to_json
from bestplay.zerosum.games.oracle import ORACLE_NAMES, Draw, OracleGame, binary_value
from bestplay.zerosum.oracle.arena import Arena, Mix, Responder


class Ledger:
    """The payoffs asked for so far, less the first one where that may be an offset, which would cost digits."""

    def __init__(self, game: OracleGame, start: tuple[Any, Any], budget: Budget, exact: bool) -> None:
        self._game, self._budget = game, budget
        self.strategies: tuple[list[Any], list[Any]] = [], []
        self._numbers: tuple[dict[Any, int], dict[Any, int]] = {}, {}
        self._values, self._known = np.zeros((16, 16)), np.zeros((16, 16), dtype=bool)
        first = game._payoff(*start)
        offset = game.payoff_range is None or abs(float(first)) > 1000 * game.payoff_range
        self.origin: Exact = binary_value(first) if offset else 0
        self._float_origin = float(self.origin)
        #: The share of the payoffs' spread by which an exact oracle may miss, for its own rounding.
        self.tolerance = 1e-9 if not isinstance(first, np.floating) else max(1e-9, 10 * float(np.finfo(first).eps))
        #: The payoffs as the user gave them, where an exact answer will need them.
        self.given: dict[tuple[Any, Any], Any] | None = {start: first} if exact else None
        self._known[self.number(0, start[0]), self.number(1, start[1])] = True
        self._values[0, 0] = self._shifted(first)
        self.spread = abs(float(self._values[0, 0]))

    def number(self, player: int, strategy: Hashable) -> int:
        numbers = self._numbers[player]
        if strategy not in numbers:
            if len(numbers) == self._values.shape[player]:
                self._values, self._known = with_room(self._values, player), with_room(self._known, player)
            self.strategies[player].append(strategy)
            numbers[strategy] = len(numbers)
        return numbers[strategy]

    def line(self, player: int, own: int, others: Any) -> Floats:
        """The payoffs of one strategy against an array of the opponent's, all by number."""
        values, known = (table[:, own] if player else table[own] for table in (self._values, self._known))
        mine, theirs = self.strategies[player][own], self.strategies[1 - player]
        for other in others[~known[others]].tolist():
            self._budget.check()
            pair = (theirs[other], mine) if player else (mine, theirs[other])
            payoff = self._game._payoff(*pair)
            if self.given is not None:
                self.given[pair] = payoff
            values[other] = shifted = self._shifted(payoff)
            known[other] = True
            self.spread = max(self.spread, abs(shifted))
        line: Floats = values[others]
        return line

    def snapshot(self) -> State:
        m, n = map(len, self.strategies)
        rows, cols = (list(map(to_json, own)) for own in self.strategies)
        payoffs = np.where(self._known[:m, :n], self._values[:m, :n], np.nan)
        return {"ledger_rows": rows, "ledger_cols": cols, "payoffs": payoffs, "origin": str(self.origin)}

    def restore(self, state: State) -> None:
        """Functions cannot be compared, so the first payoff must agree, and with exact oracles a few more."""
        rows, cols = (
            [self.number(p, from_json(s)) for s in state[key]]
            for p, key in enumerate(("ledger_rows", "ledger_cols"))
        )
        payoffs, places = state["payoffs"].reshape(len(rows), len(cols)), np.ix_(rows, cols)
        known = np.argwhere(~np.isnan(payoffs))
        for i, j in known[np.linspace(0, len(known) - 1, 4 if self._game.exact_oracles else 0, dtype=int)]:
            if (
                state["origin"] != str(self.origin)
                or self.line(0, rows[i], np.array([cols[j]]))[0] != payoffs[i, j]
            ):
                raise ValueError
        self._values[places], self._known[places] = (
            np.nan_to_num(payoffs + float(Fraction(state["origin"]) - self.origin)),
            ~np.isnan(payoffs),
        )
        self.spread = float(np.abs(self._values).max())

    def _shifted(self, payoff: Any) -> float:
        if type(payoff) is int and self.origin.denominator == 1:
            return float(payoff - self.origin.numerator)
        if isinstance(payoff, float | np.floating):
            return float(payoff) - self._float_origin
        return float(binary_value(payoff) - self.origin)

    def rounding(self, player: int, mix: Mix, bound: float) -> float:
        """The most that rounding can have moved the bound of a player's mixture.

        The best reply's payoffs average to the bound, so the opponent's best case limits their size.
        """
        lines = (self._values.T if player else self._values)[[self.number(player, strategy) for strategy in mix]]
        extreme = float(lines.max() if player else -lines.min())
        return (len(mix) + 4) * EPSILON * (2 * max(extreme, 0) + abs(bound))

    def totals(self, player: int, own: Any, others: Any, weights: Floats) -> Floats:
        """The weighted payoffs of several strategies, from entries that are known."""
        table = self._values.T if player else self._values
        totals: Floats = table[own[:, None], others] @ weights
        return totals


class FunctionResponder(Responder):
    def __init__(self, arena: "FunctionArena", player: int) -> None:
        self._arena, self._ledger, self._player = arena, arena.ledger, player
        self._sign = -1 if player else 1
        self._tally: dict[Any, float] = {}
        self._others, self._weights = np.zeros(0, dtype=np.intp), np.zeros(0)

    def face(self, tally: Mix) -> None:
        self._tally = dict(tally)
        self._others = self._arena.admit(1 - self._player, tally)
        self._weights = np.fromiter(tally.values(), float)

    def add(self, strategy: Any) -> None:
        if strategy in self._tally:
            self._tally[strategy] += 1
            self._weights += self._others == self._ledger.number(1 - self._player, strategy)
        else:
            self.face(self._tally | {strategy: 1.0})

    def respond(self, noise: Draw | None, extra: Hashable = None) -> Any:
        tally = self._tally if extra is None else self._tally | {extra: self._tally.get(extra, 0.0) + 1}
        total = math.fsum(tally.values())
        mix = {strategy: weight / total for strategy, weight in tally.items()}
        if noise is None:
            return self._arena.game._respond(self._player, mix)

        def on_averages(shape: Any = ()) -> Floats:
            self.heeds_noise = True
            return noise(shape) / total

        self.heeds_noise = False
        return self._arena.game._respond(self._player, mix, on_averages)

    def worth(self, strategy: Any) -> float:
        own = self._ledger.number(self._player, strategy)
        return self._sign * float(self._ledger.line(self._player, own, self._others) @ self._weights)

    def best(self) -> tuple[Any, float]:
        """The oracle's answer, held against every strategy that has been played."""
        strategy, worth = super().best()
        ledger, game, played = self._ledger, self._arena.game, self._arena.played[self._player]
        totals = self._sign * ledger.totals(self._player, played, self._others, self._weights)
        rival, most = ledger.strategies[self._player][played[totals.argmax()]], float(totals.max())
        total = float(self._weights.sum())
        # An oracle that adds up payoffs with their offset rounds more, but that excuses only so much.
        offset = min((len(self._tally) + 2) * EPSILON * abs(self._arena.origin), 1e-3 * ledger.spread)
        if game.exact_oracles and (most - worth) / total > ledger.tolerance * ledger.spread + offset:
            mix = {other: round(weight / total, 4) for other, weight in self._tally.items()}
            got, better = (self._arena.origin + self._sign * amount / total for amount in (worth, most))
            raise InputError(
                f"{ORACLE_NAMES[self._player]} did not return a best response: against {brief(mix)} it chose "
                f"{brief(strategy)}, with payoff {got:.10g}, but {brief(rival)} has {better:.10g}. The row player "
                "maximises and the column player minimises. If the oracles only approximate, pass "
                "exact_oracles=False"
            )
        return strategy, max(worth, most)


class FunctionArena(Arena):
    slow = True

    def __init__(self, game: OracleGame, start: tuple[Any, Any], budget: Budget, exact: bool) -> None:
        self.game, self.ledger = game, Ledger(game, start, budget, exact)
        self.start, self.origin = start, float(self.ledger.origin)
        self.range, self.exact_oracles = game.payoff_range, game.exact_oracles
        #: The numbers of the strategies in play. All payoffs among them are known.
        self.played = [np.zeros(1, dtype=np.intp), np.zeros(1, dtype=np.intp)]
        self._in_play = {0}, {0}
        self.responders = FunctionResponder(self, 0), FunctionResponder(self, 1)

    def snapshot(self) -> State:
        return self.ledger.snapshot()

    def restore(self, state: State) -> None:
        self.ledger.restore(state)

    def size(self) -> int | None:
        return max(self.game.sizes) if self.game.sizes else None

    def admit(self, player: int, strategies: Iterable[Any]) -> Any:
        """Bring strategies into play, and give their numbers."""
        numbers = [self.ledger.number(player, strategy) for strategy in strategies]
        for number in numbers:
            if number not in self._in_play[player]:
                self.ledger.line(player, number, self.played[1 - player])
                self.played[player] = np.append(self.played[player], number)
                self._in_play[player].add(number)
        return np.array(numbers, dtype=np.intp)

    def payoffs(self, player: int, strategy: Any, others: Sequence[Any]) -> Floats:
        numbers = self.admit(1 - player, others)
        return self.ledger.line(player, self.admit(player, [strategy])[0], numbers)
