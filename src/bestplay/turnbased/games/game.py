"""A game of perfect information, given by its rules."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any

from bestplay.core.names import fingerprint, require_hashable
from bestplay.core.positions import Reader


class TurnBased:
    """A finite game in which the players move one at a time, and see everything.

    Args:
        start: The first position. Positions are any hashable values, and equal ones are solved once.
        player: ``player(p)`` is who moves, counted from 0, or `CHANCE`.
        moves: ``moves(p)`` is a dict from the label of each move to the next position. It is empty at the end.
        payoffs: ``payoffs(p)`` gives a number for each player, at the end. Decimals are read as typed.
        chance: ``chance(p)`` is a dict from the labels to their probabilities, where `CHANCE` moves.
        constant_sum: Whether the payoffs always have the same sum. With two players, the search is then pruned.
    """

    #: What tells a named game from all others, for the fingerprint.
    _identity: tuple[object, ...] = ("functions",)
    #: The players' names, where the game has them.
    _names: Sequence[str] = ()
    #: For a game from a tree, the position of each player and name at which the result gives a move.
    _places: Mapping[tuple[int, str], Any] | None = None

    def __init__(
        self,
        start: Hashable,
        player: Callable[[Any], Any],
        moves: Callable[[Any], Mapping[Any, Any]],
        payoffs: Callable[[Any], Iterable[Any]],
        chance: Callable[[Any], Mapping[Any, Any]] | None = None,
        constant_sum: bool = False,
    ) -> None:
        require_hashable(start, "the start is")
        self.start, self.player, self.moves, self.payoffs, self.chance = start, player, moves, payoffs, chance
        self.constant_sum = bool(constant_sum)
        self._reader()

    def _reader(self) -> Reader:
        return Reader(self.player, self.moves, self.payoffs, self.chance, self.constant_sum)

    def _fingerprint(self) -> str:
        return fingerprint("turn-based", *self._identity, self.start)
