"""The moves of an impartial game as they are typed."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from bestplay.core.errors import InputError
from bestplay.core.names import plain
from bestplay.core.numbers import exact_text, parse_number
from bestplay.impartial.games.rules import Abridged, Rules, are_heaps, parts_of
from bestplay.play.match import LISTED, choose, illegal, tokens
from bestplay.show.text import label

#: The parts of a position, each with the number of its rules.
State = tuple[tuple[int, Any], ...]

_SEARCHED = 100_000  # moves, for the one that was typed
_VERBS = ("take", "bite", "at", "and", "turn", "cut", "to", "blacken", "whiten")


class Move(NamedTuple):
    part: int
    parts: tuple[Any, ...]


class Notation:
    """A move is ``from -> to``, or the rules' own words, in which the verbs may be left out."""

    def __init__(self, rules: Sequence[Rules]) -> None:
        self._rules = rules

    def part(self, number: int, position: Any) -> str:
        name = exact_text(position) if type(position) is int else label(plain(position), 200)
        return name + f" [{number + 1}]" * (len(self._rules) > 1)

    def all(self, state: State) -> Iterator[Move]:
        return (
            move
            for place, part in enumerate(state)
            if state.index(part) == place
            for move in self._of(state, place)
        )

    def _of(self, state: State, place: int) -> Iterator[Move]:
        (number, position), seen = state[place], set()
        for option in self._rules[number].options(position):
            if not isinstance(option, Abridged) and option not in seen:
                seen.add(option)
                yield Move(place, parts_of(option))

    def name(self, state: State, move: Move) -> str:
        number, position = state[move.part]
        words = self._rules[number].words(position, move.parts)
        left = " + ".join(self.part(number, part).removesuffix(f" [{number + 1}]") for part in move.parts) or "0"
        return (
            label(words, 200) + f" [{number + 1}]" * (len(self._rules) > 1)
            if words
            else f"{self.part(number, position)} -> {left}"
        )

    def typed(self, state: State, move: Move) -> str:
        return self.name(state, move).partition(", leaving")[0]

    def read(self, state: State, text: str) -> Move:
        if text.startswith("#"):
            return choose(text, [(self.typed(state, move), move) for move in islice(self.all(state), LISTED)])
        if direct := self._direct(state, text):
            return direct
        typed = tokens(text)
        for place in range(len(state) * bool(typed)):
            for move in islice(self._of(state, place), _SEARCHED):
                if not self._on_heap(state, move):
                    if any(
                        typed == own or _bare(typed) == _bare(own) != [] for own in self._spellings(state, move)
                    ):
                        return move
                elif state[place][1] > _SEARCHED:
                    break
        raise illegal(text)

    def _spellings(self, state: State, move: Move) -> list[list[str]]:
        """The two ends of a domino or an edge may come in either order, and a lone part need not be named."""
        name = self.typed(state, move)
        turned = " ".join(name.split(" and " if " and " in name else " to ")[::-1])
        return [tokens(name), tokens(turned), *[tokens(name.partition("->")[2])] * (len(state) == 1)]

    def _on_heap(self, state: State, move: Move) -> bool:
        """Whether `_direct` reads it. A lone number might be what is taken or what is left, so it is neither."""
        number, position = state[move.part]
        return are_heaps((position, *move.parts)) and self._rules[number].words(position, move.parts) is None

    def _direct(self, state: State, text: str) -> Move | None:
        """Moves on heaps, which may be too many to look through."""
        words = re.findall(r"\d+\^\d+|(?<![\d)])-\d+|[\w.]+", text.casefold())
        numbers: list[Any] = [parse_number(word) for word in words if word not in ("take", "from", "to", "and")]
        if not numbers or not all(isinstance(number, int) and number >= 0 for number in numbers):
            return None
        for place, (number, position) in enumerate(state):
            own = numbers
            if len(self._rules) > 1:  # the number of the game follows the part
                size = len(position) if isinstance(position, tuple) else 1
                if numbers[size : size + 1] != [number + 1]:
                    continue
                own = numbers[:size] + numbers[size + 1 :]
            for parts in _readings(position, own, words[0] == "take", len(state) == 1):
                if (
                    self._allows(self._rules[number], position, parts)
                    and self._rules[number].words(position, parts) is None
                ):
                    return Move(place, parts)
        if len(numbers) == len(words) == len(state) == 1 and self._on_heap(state, next(self.all(state))):
            raise InputError(f"say take {numbers[0]}, or {state[0][1]} -> {numbers[0]} for what is left")
        return None

    @staticmethod
    def _allows(rules: Rules, position: Any, parts: tuple[Any, ...]) -> bool:
        allowed = rules.allows(position, parts)
        if allowed is not None:
            return allowed
        return any(parts_of(option) == parts for option in islice(rules.options(position), _SEARCHED))


def _bare(words: list[str]) -> list[str]:
    return [word for word in words if word not in _VERBS]


def _readings(position: Any, numbers: list[int], taking: bool, alone: bool) -> Iterator[tuple[Any, ...]]:
    """What the numbers may say that this part becomes. An empty heap may be a part, or none."""
    if isinstance(position, tuple):
        if alone and len(numbers) == len(position):
            yield (tuple(numbers),)
        elif tuple(numbers[: len(position)]) == position and len(numbers) == 2 * len(position):
            yield (tuple(numbers[len(position) :]),)
    elif type(position) is int:
        if taking and numbers[1:] == ([] if alone and len(numbers) == 1 else [position]):
            numbers = [position, position - numbers[0]]
        elif taking:
            return
        if len(numbers) > 1 and numbers[0] == position:
            left = numbers[1:]
            yield from dict.fromkeys(
                map(tuple, (left, sorted(left), sorted(left)[::-1], sorted(filter(None, left))))
            )
