"""Games on several heaps that the rules tie together, so that they are one part and no sum."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from itertools import chain, product
from operator import or_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bestplay.catalog.entry import Parameter, naturals
from bestplay.catalog.impartial.heaps import heap_game, in_pairs
from bestplay.core.budget import Budget
from bestplay.impartial.boards.wythoff import WythoffTable
from bestplay.impartial.games.rules import LONGEST, Abridged, Positions, Replies, SolvedRules, Valuation

Array = NDArray[Any]

#: The new sizes of some heaps, by their places from 0.
Changes = dict[int, int]

_ALWAYS_TABULATED = 1000  # up to these heaps, Wythoff's game gets its table even if only the winner is needed


def _one_part(heaps: Array) -> list[Any]:
    return [tuple(heaps.tolist()) if len(heaps) <= LONGEST else heaps]


def _array(position: Any) -> Array:
    return position if isinstance(position, np.ndarray) else np.array(position, object)


class _SeveralHeaps(SolvedRules):
    """A position is a tuple, or an array if it is too long to write out in every move."""

    tied, on_heaps = True, False

    @abstractmethod
    def _legal(self, heaps: Array, changes: Changes) -> bool: ...

    def _changed(self, position: Any, changes: Changes) -> Any:
        if isinstance(position, np.ndarray):
            return Abridged({"changes": sorted(changes.items())})
        return tuple(changes.get(place, heap) for place, heap in enumerate(position))

    def allows(self, position: Any, parts: tuple[Any, ...]) -> bool:
        if len(parts) != 1 or not isinstance(parts[0], tuple) or len(parts[0]) != len(position):
            return False
        changes = {place: new for place, new in enumerate(parts[0]) if new != position[place]}
        return set(map(type, parts[0])) == {int} and self._legal(_array(position), changes)

    def after(self, position: Any, move: Mapping[str, Any]) -> int | None:
        try:
            changes = dict(move["changes"])
            sound = all(type(new) is int and 0 <= place < len(position) for place, new in changes.items())
            if not sound or len(changes) < len(move["changes"]) or not self._legal(_array(position), changes):
                return None
            heaps = _array(position).copy()
            heaps[list(changes)] = list(changes.values())
        except (KeyError, TypeError, ValueError, IndexError, OverflowError):
            return None
        return self.value(heaps)

    def samples(self) -> Iterable[Any]:
        return chain(product(range(8), repeat=3), product(range(3), repeat=5))


class Staircase(_SeveralHeaps):
    name = "staircase Nim has the value of Nim on heaps 1, 3, 5 and so on"

    def __init__(self) -> None:
        super().__init__("staircase-nim")

    @staticmethod
    def _shift(heaps: Any, place: int, stones: int) -> Changes:
        below = {place - 1: int(heaps[place - 1]) + stones} if place else {}
        return below | {place: int(heaps[place]) - stones}

    def _moves(self, position: Any) -> Iterator[Any]:
        for place, heap in enumerate(position):
            for stones in range(1, heap + 1):
                yield self._changed(position, self._shift(position, place, stones))

    def _legal(self, heaps: Array, changes: Changes) -> bool:
        place = max(changes, default=None)
        if place is None or not 0 <= changes[place] < heaps[place]:
            return False
        return changes == self._shift(heaps, place, int(heaps[place]) - changes[place])

    def value(self, position: Any) -> int:
        return int(np.bitwise_xor.reduce(_array(position)[::2], initial=0))

    def replies(self, position: Any, target: int) -> Replies:
        """A counted heap gets smaller by moving stones down, or larger by those from the heap above."""
        heaps, change = _array(position), self.value(position) ^ target
        counted = heaps[::2] if change < 2**62 else heaps[::2].astype(object)
        growth = (counted ^ change) - counted
        above = np.zeros(len(counted), heaps.dtype)
        above[: len(heaps) // 2] = heaps[1::2]
        good = ((growth != 0) & (growth <= above)).nonzero()[0]
        shifts = ((2 * int(index) + int(growth[index] > 0), abs(int(growth[index]))) for index in good)
        return (self._changed(position, self._shift(heaps, *shift)) for shift in shifts), len(good)


class OrNim(_SeveralHeaps):
    name = "OR-Nim is lost exactly when the XOR of the heaps equals their OR"
    grundy = False

    def __init__(self) -> None:
        super().__init__("or-nim")

    def _moves(self, position: Any) -> Iterator[Any]:
        union = reduce(or_, position, 0)
        for place, heap in enumerate(position):
            others = reduce(or_, position[:place] + position[place + 1 :], 0)
            needed, optional, bits = union & ~others, others, 0
            while needed | bits < heap:  # the subsets of the others' bits, in rising order
                yield self._changed(position, {place: needed | bits})
                if bits == optional:
                    break
                bits = (bits - optional) & optional

    def _legal(self, heaps: Array, changes: Changes) -> bool:
        if len(changes) != 1:
            return False
        ((place, new),) = changes.items()
        others = int(np.bitwise_or.reduce(np.delete(heaps, place), initial=0))
        return bool(0 <= new < heaps[place] and others | new == others | int(heaps[place]))

    @staticmethod
    def _even_bits(heaps: Array) -> int:
        """The bits that an even, positive number of heaps have."""
        return int(np.bitwise_xor.reduce(heaps, initial=0) ^ np.bitwise_or.reduce(heaps, initial=0))

    def value(self, position: Any) -> int:
        return int(self._even_bits(_array(position)) > 0)

    def replies(self, position: Any, target: int) -> Replies:
        heaps = _array(position)
        left = heaps ^ self._even_bits(heaps)
        good = (left < heaps).nonzero()[0]
        return (self._changed(position, {int(place): int(left[place])}) for place in good), len(good)


def _lower_wythoff(k: int) -> int:
    """The smaller heap of the P-position whose heaps differ by k: the floor of k times the golden ratio."""
    return (k + math.isqrt(5 * k * k)) // 2


def _partner(heap: int) -> int:
    """The heap that makes a P-position with this one."""
    k = _lower_wythoff(heap + 1) - heap - 1  # the floor of (heap + 1) over the golden ratio
    return heap + k if _lower_wythoff(k) == heap else k


class Wythoff(SolvedRules):
    """The P-positions of the game on heaps a and b (Wythoff, 1907)."""

    name = (
        "Wythoff's theorem: heaps that differ by k lose when the smaller is the floor of k times the golden ratio"
    )
    grundy, on_heaps, paired = False, False, True

    def __init__(self) -> None:
        super().__init__("wythoff")

    def _moves(self, position: tuple[int, int]) -> Iterator[tuple[int, int]]:
        a, b = position
        yield from ((less, b) for less in range(a))
        yield from ((a, less) for less in range(b))
        yield from ((a - both, b - both) for both in range(1, min(a, b) + 1))

    def allows(self, position: tuple[int, int], parts: tuple[Any, ...]) -> bool:
        match parts:
            case ((int(a), int(b)),) if 0 <= a <= position[0] and 0 <= b <= position[1]:
                return len({position[0] - a, position[1] - b} - {0}) == 1
        return False

    def value(self, position: tuple[int, int]) -> int:
        return int(min(position) != _lower_wythoff(abs(position[0] - position[1])))

    def replies(self, position: tuple[int, int], target: int) -> Replies:
        (a, b), both = position, min(position) - _lower_wythoff(abs(position[0] - position[1]))
        found = [
            pair
            for pair in ((_partner(b), b), (a, _partner(a)), (a - both, b - both))
            if self.allows(position, (pair,))
        ]
        return found, len(found)

    def samples(self) -> Iterable[Any]:
        return product(range(24), repeat=2)

    def shortcut(self, positions: Positions, budget: Budget, need_values: bool) -> Valuation:
        rows, cols = (max(side) + 1 for side in zip(*positions, strict=True))
        return (
            WythoffTable(self, rows, cols, budget)
            if need_values or max(rows, cols) <= _ALWAYS_TABULATED + 1
            else self
        )


ENTRIES = (
    heap_game(
        "staircase-nim",
        "move stones down a staircase",
        "A move takes any number of stones from heap i to heap i - 1, or off heap 1.",
        Staircase,
        "heaps=4,2,7,1,6",
        arrange=_one_part,
    ),
    heap_game(
        "or-nim",
        "Nim that must keep the OR of the heaps",
        "A move takes any number of stones from one heap, but must not change the bitwise OR of all heaps. Alone, "
        "only the winner is found. In a sum it is searched.",
        OrNim,
        "heaps=3,5,6",
        arrange=_one_part,
    ),
    heap_game(
        "wythoff",
        "take from one of two heaps, or equally from both",
        "A move takes any number of stones from one of two heaps, or the same number from both. Alone, a position "
        "with a heap above 1,000 gets its winner but no Grundy value.",
        Wythoff,
        "heaps=14,20",
        heaps=Parameter("heaps", "the two heaps, or several such pairs", naturals, None),
        arrange=in_pairs,
    ),
)
