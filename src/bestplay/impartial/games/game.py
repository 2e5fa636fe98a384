"""An impartial game: some rules, and the parts that they are played on."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from bestplay.core.errors import InputError, brief
from bestplay.core.names import fingerprint, require_hashable
from bestplay.impartial.games.rules import Positions, Rules, Sum, listed, parts_of


@dataclass(frozen=True, eq=False)
class Component:
    """The parts of a sum that follow one set of rules. They are None if no start was given."""

    rules: Rules
    positions: Positions | None
    #: What to say if a start is needed and there is none.
    missing: str = "the game has no start: give one, as in Impartial(moves, start=100)"

    @property
    def parts(self) -> Positions:
        if self.positions is None:
            raise InputError(self.missing)
        return self.positions

    def part(self, index: int) -> Any:
        return listed(self.parts[index : index + 1])[0]


class Impartial:
    """A game in which both players have the same moves, and whoever cannot move loses.

    ``a + b`` is the game in which a player moves in one of the two. Its Grundy value is the XOR of theirs
    (Sprague, 1935; Grundy, 1939).

    Args:
        moves: ``moves(position)`` yields the next positions, or returns a list of them. A position is any hashable
            value, and a move that splits one yields a `Sum`. A dict from positions to such lists serves too.
        start: The position to solve, or a `Sum` of several. `bestplay.sequence` needs none.
    """

    def __init__(
        self, moves: Callable[[Any], Iterable[Any]] | Mapping[Any, Iterable[Any]], start: Hashable = None
    ) -> None:
        if isinstance(moves, Mapping):
            moves = _from_mapping(moves)
        if not callable(moves):
            raise InputError(f"moves must be a function from a position to the next ones, not {brief(moves)}")
        require_hashable(start, "the start is")
        rules = Rules(moves, "a function")
        rules.on_heaps = None
        self._components: tuple[Component, ...] = (Component(rules, None if start is None else parts_of(start)),)

    @classmethod
    def _of(cls, *components: Component) -> "Impartial":
        game = cls.__new__(cls)
        game._components = components
        return game

    @property
    def moves(self) -> Callable[[Any], Iterable[Any]]:
        """The plain rule. A sum of games with different rules has none."""
        return self._rules.moves

    @property
    def start(self) -> Any:
        """The position, a `Sum` if it has several parts, or None."""
        if any(component.positions is None for component in self._components):
            return None
        parts = [part for component in self._components for part in listed(component.parts)]
        return parts[0] if len(parts) == 1 else Sum(*parts)

    def __add__(self, other: "Impartial") -> "Impartial":
        return self._of(*self._components, *other._components) if isinstance(other, Impartial) else NotImplemented

    def __radd__(self, other: object) -> "Impartial":
        """Lets ``sum(games)`` start from 0."""
        return self if isinstance(other, int) and other == 0 else NotImplemented

    def __repr__(self) -> str:
        return f"<Impartial game at {brief(self.start) if self._size < 100 else f'{self._size:,} parts'}>"

    @property
    def _rules(self) -> Rules:
        if len({component.rules.moves for component in self._components}) > 1:
            raise InputError("this is a sum of games with different rules, so it has no one rule")
        return self._components[0].rules

    @property
    def _size(self) -> int:
        return sum(len(component.parts) for component in self._components if component.positions is not None)

    def _offsets(self) -> Iterator[tuple[int, Component]]:
        """Each component, with the number of its first part."""
        offset = 0
        for component in self._components:
            yield offset, component
            offset += len(component.parts)

    def _locate(self, part: int) -> tuple[int, int]:
        """The component that holds a part, and the part's place in it."""
        return next(
            (number, part - offset)
            for number, (offset, component) in enumerate(self._offsets())
            if part < offset + len(component.parts)
        )

    def _fingerprint(self) -> str:
        pieces: list[object] = ["impartial"]
        for component in self._components:
            pieces += [*component.rules.identity, component.parts]
        return fingerprint(*pieces)


def _from_mapping(table: Mapping[Any, Iterable[Any]]) -> Callable[[Any], Iterable[Any]]:
    return lambda position: table.get(position, ())
