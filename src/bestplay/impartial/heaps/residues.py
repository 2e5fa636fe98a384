"""Who wins when a move takes a multiple of n, or a square below n. Each residue has one losing heap."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bestplay.core.budget import Budget
from bestplay.core.kernel import Kernel
from bestplay.impartial.games.rules import Positions, Replies, Rules, Valuation
from bestplay.impartial.games.values import pack

Array = NDArray[Any]


@Kernel
def _level(open_: Array, start: int, stop: int, level: int, levels: Array, won: Array, squares: Array) -> None:
    """``won`` marks the heaps of this level and the next from which a square leads to a losing heap."""
    for residue in open_[start:stop]:
        if not won[residue]:
            levels[residue] = level
            for square in squares:
                won[np.uint64(residue + square)] = True


class LosingResidues(Valuation):
    """The losing heap of residue r is ``r + n * levels[r]``: the first from which no square leads to a loser."""

    grundy = False

    def __init__(self, rules: Rules, n: int, budget: Budget) -> None:
        self.rules, self._n = rules, n
        self._squares = np.arange(1, math.isqrt(n - 1) + 1) ** 2
        self._levels = levels = np.full(n, -1, np.int32)
        open_, won, level = np.arange(n, dtype=np.int32), np.zeros(2 * n, bool), 0
        compiled, stride = _level.pays(n * len(self._squares) * 2e-7), 10**8 // (len(self._squares) + 1)
        while len(open_):
            for start in range(0, len(open_), stride):
                arguments = open_, start, start + stride, level, levels, won, self._squares
                _level.within(budget, *arguments) if compiled else _level.python(*arguments)
                budget.check()
            budget.iterations += len(open_)
            open_, level = open_[levels[open_] < 0], level + 1
            won[:n], won[n:] = won[n:], False

    def value(self, position: int) -> int:
        return int(position // self._n != self._levels[position % self._n])

    def values(self, positions: Positions) -> Array:
        heaps = np.asarray(positions)
        return (heaps // self._n != self._levels[(heaps % self._n).astype(np.intp)]).astype(np.int64)  # type: ignore[no-any-return]

    def replies(self, position: int, target: int) -> Replies:
        loser = position % self._n + self._n * int(self._levels[position % self._n])
        found = [position - square for square in self._squares.tolist() if square <= position]
        found = [heap for heap in found if not self.value(heap)] + [loser] * (loser < position)
        return found, len(found)

    def evidence(self) -> dict[str, Any]:
        return {"levels": pack(self._levels).get("table")}
