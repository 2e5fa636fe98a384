"""Take-and-break games, and the window that proves a period of one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bestplay.core.errors import InputError, brief
from bestplay.impartial.games.rules import Rules, Sum

_DIGIT = r"[0-9A-Fa-f]|\[\d{1,2}\]"


def parse_code(code: object) -> dict[int, list[int]]:
    """For each number of heaps that a move may leave, the numbers of stones that it may then take."""
    text = str(code).strip()
    if isinstance(code, bool) or not re.fullmatch(rf"(?:{_DIGIT})|(?:{_DIGIT})?\.(?:{_DIGIT})+", text):
        raise InputError(
            f"code must be like 0.77 or 4.7, with digits 0 to 9 and A to F, or larger ones as in [16]; "
            f"not {brief(code)}"
        )
    written = re.findall(_DIGIT, "0" + text if text.startswith(".") else text)
    digits = [int(digit[1:-1]) if len(digit) > 1 else int(digit, 16) for digit in written]
    if digits[0] & 3:
        raise InputError(
            f"code {brief(text)}: a move that takes nothing must split the heap, so the digit before the point "
            "is 0, 4, 8 or C"
        )
    takes = {heaps: [take for take, digit in enumerate(digits) if digit >> heaps & 1] for heaps in range(7)}
    return {heaps: stones for heaps, stones in takes.items() if stones}


class TakeAndBreak(Rules):
    """A move takes one of ``takes[k]`` stones from a heap, and leaves the rest as k non-empty heaps.

    With ``unequal``, two heaps that it leaves must differ.
    """

    on_heaps = True

    def __init__(self, takes: Mapping[int, Sequence[int]], unequal: bool = False) -> None:
        super().__init__(self._moves, "take and break", sorted(takes.items()), unequal)
        self.takes, self.unequal = takes, unequal
        self.most_parts = max([1, *takes])
        self.longest_take = max([0, *(stones[-1] for stones in takes.values())])

    def _moves(self, heap: int) -> Iterator[Any]:
        for count, takes in self.takes.items():
            for take in takes:
                if take > heap:
                    break
                if count == 1 and take < heap:
                    yield heap - take
                    continue
                for parts in _partitions(heap - take, count, 1):
                    if not (self.unequal and count == 2 and parts[0] == parts[1]):
                        yield Sum(*parts)

    def allows(self, position: int, parts: tuple[Any, ...]) -> bool:
        positive = all(type(part) is int and part > 0 for part in parts)
        distinct = not self.unequal or len(set(parts)) == len(parts)
        return positive and distinct and position - sum(parts) in self.takes.get(len(parts), ())

    def window(self, period: int, preperiod: int) -> int:
        """The periodicity theorem of Guy and Smith (1956), for any number of parts.

        Beyond this many heaps, the largest part that a move leaves is at least a period past the preperiod, so
        taking a period from it gives an option of the same value from the heap one period smaller. That part must
        not vanish, so a preperiod of 0 counts as 1. If it would become equal to the other part where that is
        forbidden, a period is moved between the two, which takes one more.
        """
        periods = 2 if self.unequal else 1
        return self.most_parts * (max(preperiod, 1) + periods * period) + self.longest_take


def _partitions(total: int, count: int, least: int) -> Iterator[tuple[int, ...]]:
    if count == 0:
        if total == 0:
            yield ()
        return
    if count == 1:
        if total >= least:
            yield (total,)
        return
    for first in range(least, total // count + 1):
        for rest in _partitions(total - first, count - 1, first):
            yield first, *rest
