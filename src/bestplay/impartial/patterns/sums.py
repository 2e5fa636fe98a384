"""Several heaps that are independent, so that their value is the XOR of one function of each."""

from collections import Counter
from collections.abc import Iterable
from functools import reduce
from operator import xor

import numpy as np

from bestplay.impartial.patterns.grid import Grid
from bestplay.impartial.patterns.pattern import Pattern, names, value_name
from bestplay.impartial.proofs.automata import Automaton
from bestplay.impartial.proofs.linear import Heaps, Move, variables
from bestplay.impartial.proofs.presburger import Check, option_values


def lost_sums(pattern: Pattern, ranges: Iterable[tuple[int, int]]) -> int | None:
    """In how many ways a heap from each range, ends included, makes a sum of the value 0."""
    totals = Counter({0: 1})
    for low, high in ranges:
        upper, lower = pattern.frequencies(max(high, low - 1)), pattern.frequencies(low - 1)
        if upper is None or lower is None:
            return None
        before, totals = totals, Counter()
        for value, heaps in (upper - lower).items():
            for total, ways in before.items():
                totals[total ^ value] += ways * heaps
    return totals[0]


def one_heap_of(grid: Grid) -> Grid | None:
    """The values of a heap alone, if the table is that of a sum of such heaps."""
    if not grid.has_values or grid.heaps == 1 or grid.side < 4:
        return None
    cube = grid.corner(grid.side).entries
    alone = cube.reshape(grid.side, -1)[:, 0]
    is_sum = alone.min() >= 0 and (reduce(np.bitwise_xor.outer, [alone] * grid.heaps) == cube).all()
    return Grid(alone, True) if is_sum else None


class Independent(Pattern):
    kind, gives_values = "sum", True

    def __init__(self, inner: Pattern, heaps: int) -> None:
        self._inner, self.heaps, self.fitted = inner, heaps, inner.fitted
        self.is_partial, self.counts = inner.is_partial, inner.counts and inner.frequencies(0) is not None
        parts = " XOR ".join(f"g({heap})" for heap in names(heaps))
        self.statement = f"{value_name(heaps)} = {parts}, and for one heap, {inner.statement}"

    def numbers(self) -> dict[str, object]:
        return {"of": {"kind": self._inner.kind, **self._inner.numbers()}}

    def at(self, index: Heaps) -> int | None:
        values = [own for heap in index if (own := self._inner.at((heap,))) is not None]
        return reduce(xor, values) if len(values) == self.heaps else None

    def count(self, upto: Heaps) -> int | None:
        return lost_sums(self._inner, [(0, most) for most in upto])

    def automaton(self, check: Check) -> Automaton | None:
        if (alone := self._inner.automaton(check)) is None:
            return None
        split = Move(0, (), tuple((heap,) for heap in variables(self.heaps)))
        return option_values(split, self.heaps, alone, check).mapped(lambda mask: mask.bit_length() - 1)

    def source(self) -> str:
        body = f"return {' ^ '.join(f'one_heap({heap})' for heap in names(self.heaps))}"
        return self.function(body, self._inner.source().replace("grundy(", "one_heap("))
