"""The results of solving an impartial game, and of tabulating a heap game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from bestplay.core.errors import brief
from bestplay.core.names import stored
from bestplay.core.result import Result

Winner = Literal["first", "second", "draw"]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ImpartialResult(Result):
    """Who wins an impartial game, and how. What a run had not found when it stopped at a limit is None.

    Attributes:
        winner: ``"first"``, ``"second"`` or ``"draw"``. None with ``each``.
        grundy: The Grundy value. None with ``winner_only`` or ``misere``, in a game with cycles, and where a
            shortcut tells only who wins.
        winning_moves: Dicts with ``part``, the number of the part to move in; ``from``, its position; and ``to``,
            the list of parts that it becomes. There are at most 1,000, or with ``all`` a million.
        winning_move_count: How many there are, listed or not. None if that is not known.
        drawing_moves: In a drawn game, the moves that keep the draw.
        length: How many moves best play lasts, if the winner hurries and the loser holds out. It is known for a
            game that was searched as a whole.
        basis: ``"search"``, ``"period"`` or ``"theorem"``.
        winners: With ``each``, the winner of every part alone.
        values: With ``each``, their Grundy values, where those are known.
        positions: How many positions were searched or tabulated.
        seconds: How long that took.
    """

    kind: ClassVar[str] = "impartial"

    winner: Winner | None = None
    grundy: int | None = None
    winning_moves: Sequence[Mapping[str, Any]]
    winning_move_count: int | None = None
    drawing_moves: Sequence[Mapping[str, Any]]
    length: int | None = None
    basis: Literal["search", "period", "theorem"] = "search"
    winners: Sequence[Winner] | None = None
    values: Sequence[int] | None = None
    positions: int
    seconds: float

    def _fields(self, storable: bool) -> dict[str, Any]:
        return {
            "winner": self.winner,
            "grundy": stored(self.grundy),
            "winning_moves": stored(self.winning_moves),
            "winning_move_count": stored(self.winning_move_count),
            "drawing_moves": stored(self.drawing_moves),
            "length": self.length,
            "basis": self.basis,
            "winners": None if self.winners is None else list(self.winners),
            "values": None if self.values is None else self.values[:],
            "positions": self.positions,
            "seconds": self.seconds,
        }

    def __repr__(self) -> str:
        if self.winners is not None:
            return f"ImpartialResult(status={self.status!r}, winners={brief(self.winners)})"
        answer = f"winner={self.winner!r}, grundy={self.grundy}, winning_moves={brief(self.winning_moves)}"
        return f"ImpartialResult(status={self.status!r}, {answer})"


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SequenceResult(Result):
    """The Grundy values of a heap game by heap size, and their pattern.

    Attributes:
        values: The values from heap 0 on, if ``upto`` was given. It reads like a list.
        period: The least p with ``g(n + p) = g(n)`` for all large n. Unless ``proved``, it is only a conjecture.
        preperiod: The least n from which that holds.
        proved: Whether a theorem makes the period certain.
        conjectures: With ``guess``, dicts with the ``kind`` of a pattern, its ``statement``, the ranges that it was
            ``fitted`` and ``tested`` on, its numbers, and ``predictions`` for the game's own start.
        positions: How many heaps were tabulated.
        seconds: How long that took.
    """

    kind: ClassVar[str] = "sequence"

    values: Sequence[int] | None
    period: int | None
    preperiod: int | None
    proved: bool
    conjectures: Sequence[Mapping[str, Any]] | None
    positions: int
    seconds: float

    def _fields(self, storable: bool) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in ("period", "preperiod", "proved", "conjectures")}
        values = None if self.values is None else self.values[:]
        return {"values": values, **fields, "positions": self.positions, "seconds": self.seconds}

    def __repr__(self) -> str:
        pattern = f"period={self.period}, preperiod={self.preperiod}, proved={self.proved}"
        return f"SequenceResult(status={self.status!r}, {pattern}, values={self.values!r})"
