"""The moves of an impartial game as they are typed."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from bestplay.core.errors import InputError
from bestplay.core.names import plain
from bestplay.core.numbers import exact_text, parse_number
from bestplay.impartial.games.rules import LONGEST, Abridged, Rules, are_heaps, parts_of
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

    def _tag(self, number: int) -> str:
        return f" [{number + 1}]" * (len(self._rules) > 1)

    def part(self, number: int, position: Any) -> str:
        return _text(position) + self._tag(number)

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

    def name(self, state: State, move: Move, brief: bool = False) -> str:
        number, position = state[move.part]
        if words := self._rules[number].words(position, move.parts):
            return label(words.partition(", leaving")[0] if brief else words, 200) + self._tag(number)
        return f"{self.part(number, position)} -> {' + '.join(map(_text, move.parts)) or '0'}"

    def typed(self, state: State, move: Move) -> str:
        return self.name(state, move, brief=True)

    def read(self, state: State, text: str) -> Move:
        if text.startswith("#"):
            return choose(text, [(self.typed(state, move), move) for move in islice(self.all(state), LISTED)])
        words = [word.casefold() if word.casefold() in _VERBS else word for word in tokens(text)]
        for place in range(len(state) * bool(words)):
            if move := self._on_numbers(state, place, words) or self._by_name(state, place, words):
                return move
        numbers = [word for word in words if word != "take"]
        if len(numbers) == 1 and numbers[0].isdecimal() and self._is_heap(state[0]) and not self._rules[0].cancels:
            heap = _text(state[0][1])
            if words != ["take", *numbers] or len(state) > 1:
                raise InputError(f"say take {numbers[0]} from {heap}, or {heap} -> {numbers[0]} for what is left")
        raise illegal(text)

    def _is_heap(self, part: tuple[int, Any]) -> bool:
        return self._rules[part[0]].on_heaps is not False and are_heaps(part[1:])

    def _by_name(self, state: State, place: int, words: list[str]) -> Move | None:
        """The two ends of a domino or an edge may come in either order, and a lone part need not be named."""
        number, position = state[place]
        if self._is_heap(state[place]) and self._rules[number].on_heaps:
            return None
        for move in islice(self._of(state, place), _SEARCHED):
            name = self.typed(state, move)
            if self._rules[number].words(position, move.parts):
                turned = " ".join(
                    name.removesuffix(self._tag(number)).split(" and " if " and " in name else " to ")[::-1]
                )
                found = _bare(words) in (_bare(tokens(name)), _bare(tokens(turned + self._tag(number))))
            else:
                lone = len(state) == 1 and not are_heaps((position, *move.parts))  # 2 might be what is taken
                found = words == tokens(name) or (lone and words == tokens(name.partition("->")[2]))
            if found:
                return move
        return None

    def _on_numbers(self, state: State, place: int, words: list[str]) -> Move | None:
        """Moves on heaps and coins, which may be too many to look through."""
        (number, position), rules = state[place], self._rules[state[place][0]]
        numbers: list[Any] = [parse_number(word) for word in words if word not in (*_VERBS, "from")]
        if not numbers or not are_heaps(tuple(numbers)):
            return None
        if len(self._rules) > 1:  # the number of the game follows the part, or the words
            at = len(numbers) - 1 if rules.cancels else len(position) if isinstance(position, tuple) else 1
            if numbers[at : at + 1] != [number + 1] or len(numbers) == 1:
                return None
            del numbers[at]
        readings: Iterable[tuple[Any, ...]] = ()
        if self._is_heap(state[place]):
            readings = (
                _coins(position, numbers, "to" in words)
                if rules.cancels
                else _heaps(position, numbers, "take" in words, len(state) == 1)
            )
        elif are_heaps(position) and "take" not in words and not rules.cancels and not rules.cells([position]):
            after = numbers if len(state) == 1 and len(numbers) == len(position) else numbers[len(position) :]
            readings = [(tuple(after),)] * (after is numbers or tuple(numbers[: len(position)]) == position)
        return next((Move(place, parts) for parts in readings if _allows(rules, position, parts)), None)


def _text(position: Any) -> str:
    return exact_text(position) if type(position) is int else label(plain(position), 200)


def _bare(words: list[str]) -> list[str]:
    return [word for word in words if word not in _VERBS]


def _allows(rules: Rules, position: Any, parts: tuple[Any, ...]) -> bool:
    allowed = rules.allows(position, parts)
    if allowed is not None:
        return allowed
    return any(parts_of(option) == parts for option in islice(rules.options(position), _SEARCHED))


def _coins(head: int, numbers: list[int], run: bool) -> Iterator[tuple[int, ...]]:
    first, last = min(numbers), max(numbers)
    if last == head and not run:
        yield tuple(sorted(numbers)[:-1])
    elif last == head and len(numbers) == 2 and last - first <= LONGEST:
        yield tuple(range(first, last))


def _heaps(heap: int, numbers: list[int], taking: bool, alone: bool) -> Iterator[tuple[int, ...]]:
    """What the numbers may say that a heap becomes. An empty heap may be a part, or none."""
    if taking:
        numbers = [heap, heap - numbers[0]] * (numbers[1:] == [heap] or (alone and len(numbers) == 1))
    if len(numbers) > 1 and numbers[0] == heap:
        left = numbers[1:]
        yield from dict.fromkeys(map(tuple, (left, sorted(left), sorted(left)[::-1], sorted(filter(None, left)))))
