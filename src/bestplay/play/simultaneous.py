"""Play a matrix, a structured game or an oracle game: both choose at once."""

import random
from collections import Counter
from typing import Any, NamedTuple

from bestplay.core.errors import InputError
from bestplay.core.names import from_json
from bestplay.core.numbers import nearest_float, parse_number
from bestplay.formats.values import parse_strategy
from bestplay.play.match import Step, amount, choose, illegal, listing, tokens
from bestplay.play.rounds import ZeroSumMatch
from bestplay.show.text import columns, label
from bestplay.zerosum.games.matrix import MatrixGame
from bestplay.zerosum.games.oracle import OracleGame
from bestplay.zerosum.games.plans import ALWAYS
from bestplay.zerosum.games.structured import StructuredGame
from bestplay.zerosum.result import ZeroSumResult

_TABLE = 10


class _Score(NamedTuple):
    rounds: int = 0
    total: float = 0


class SimultaneousMatch(ZeroSumMatch):
    def __init__(self, game: Any, result: ZeroSumResult, player: str, rng: random.Random) -> None:
        super().__init__(result, player, rng)
        self._game, self._listed = game, isinstance(game, MatrixGame)
        self._named = [
            (label(own, 300), own) for own in ((game.rows, game.cols)[self._person] if self._listed else self._own)
        ]

    def _payoffs(self, own: Any, others: list[Any]) -> list[float]:
        """What the person gets for a strategy against each of some others."""
        game, person = self._game, self._person
        pairs = [(other, own) if person else (own, other) for other in others]
        if self._listed:
            rows, cols = ({name: k for k, name in enumerate(side)} for side in (game.rows, game.cols))
            paid = [game.payoffs[rows[row] : rows[row] + 1, [cols[col]]].sum() for row, col in pairs]
        elif isinstance(game, StructuredGame):
            gains = game._exact_gains(1 - person, Counter((ALWAYS, *game._plans[person]._plan(own))))  # type: ignore[misc]
            paid = [
                nearest_float(sum(gains[f] for f in (ALWAYS, *game._plans[1 - person]._features_of(other))))
                for other in others
            ]
        else:
            paid = [game._payoff(*pair) for pair in pairs]
        return [self._sign * float(payoff) for payoff in paid]

    def begin(self) -> Step:
        lines = self._opening(f"the {('row', 'column')[self._person]} player", "a round")
        if self._listed and max(self._game.shape) <= _TABLE:
            others = list((self._game.cols, self._game.rows)[self._person])
            rows = [[label(own), *map(amount, self._payoffs(own, others))] for _, own in self._named]
            lines += [
                "",
                "What you get, with your moves down the side:",
                *columns([["", *(label(other, 14) for other in others)], *rows]),
            ]
        if isinstance(self._game, OracleGame) and self._game._is_legal(self._person, self._named[0][1]) is None:
            lines.append("This game has only oracles, so I cannot tell whether a strategy of yours is legal.")
        return Step(_Score(), lines)

    def view(self, state: _Score) -> list[str]:
        names = (
            ": " + ", ".join(name for name, _ in self._named)
            if self._listed and len(self._named) <= _TABLE
            else f", such as: {self._named[0][0]}"
        )
        return [f"Round {state.rounds + 1}. Your move{names}"]

    def moves(self, state: _Score) -> list[str]:
        return [
            *listing(name for name, _ in self._named),
            *["Or any other strategy, written in the same way."] * (not self._listed),
        ]

    def hint(self, state: _Score) -> list[str]:
        return self._advice(self._own)

    def _read(self, text: str) -> Any:
        try:
            return choose(text, self._named)
        except InputError:
            if self._listed or text.startswith("#"):
                raise
        example, words = self._named[0][1], text.replace(",", " ").replace("(", " ").replace(")", " ").split()
        numbers = tuple(word if (number := parse_number(word)) is None else number for word in words)
        pairs = tuple(zip(numbers[::2], numbers[1::2], strict=False))
        for strategy in (
            from_json(parse_strategy(text)),
            numbers,
            tuple(words),
            pairs,
            tuple(map(str.strip, text.strip("()").split(","))),
        ):
            if isinstance(self._game, StructuredGame):
                if self._game._plans[self._person]._plan(strategy) is not None:
                    return strategy
            elif (
                type(strategy) is type(example)
                and tokens(text)
                and self._game._is_legal(self._person, strategy) is not False
            ):
                return strategy
        raise illegal(text)

    def move(self, state: _Score, text: str) -> Step:
        own, others = self._read(text), list(self._other)
        payoffs, reply = dict(zip(others, self._payoffs(own, others), strict=True)), self._draw(self._other)
        worth = sum(self._other[other] * payoff for other, payoff in payoffs.items())
        score = _Score(state.rounds + 1, state.total + payoffs[reply])
        return Step(
            score,
            [
                f"I play {label(reply, 300)}. You get {amount(payoffs[reply])}, which makes {amount(score.total)} "
                "in all.",
                self._judged(worth, self._sign * self._result.value, own in self._own),
            ],
        )
