"""Octal games and Grundy's game, by the sparse-space method (Berlekamp, Conway and Guy, Winning Ways).

Under some mask, the values of one parity are rare. Two common heaps make a rare value, so only the few splits
with a rare heap make common ones, and they give the least missing common value. That is the heap's value, provided
that every smaller rare value is an option too. It nearly always is. So one thread goes ahead on trust, the others
confirm behind it, and at a heap that turns out rare all go back. A poor mask costs time, never a wrong value.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bestplay.core.budget import Budget
from bestplay.core.checkpoint import State
from bestplay.core.kernel import cores
from bestplay.impartial.games.codes import TakeAndBreak
from bestplay.impartial.heaps.splits import BreakTable
from bestplay.impartial.heaps.sweep import sweep

_SLICE = 2 * 10**7  # look-ups
_CALM = 512  # heaps since the last rare one, before any are taken on trust
_FIRST = 2  # splits for each possible value, that are marked before any is searched for
_SPARSE = 8  # a mask is used if it makes at most one heap in this many rare


def best_mask(values: NDArray[Any], width: int, shift: int | None) -> tuple[int, int, int]:
    """The mask under which the fewest heaps are rare, whether the heap's parity joins in, and how many are rare.

    A Walsh–Hadamard transform of the counts of the values gives rare minus common for all masks at once. The
    parity of ``heap + shift`` may join in only if every take before a split has the parity of ``shift``.
    """
    counts = np.zeros((2, width), np.int64)
    for start in range(0, len(values), 2**16):
        for parity in (0, 1):
            counts[parity] += np.bincount(values[start + parity : start + 2**16 : 2], minlength=width)
    spectrum = np.stack([counts.sum(axis=0), *([] if shift is None else [counts[shift] - counts[1 - shift]])])
    for bit in range(width.bit_length() - 1):
        pairs = spectrum.reshape(-1, 2, 1 << bit)
        pairs[:, 0], pairs[:, 1] = pairs[:, 0] + pairs[:, 1], pairs[:, 0] - pairs[:, 1]
    with_heap, mask = divmod(int(spectrum.argmin()), width)
    return mask, with_heap, (len(values) + int(spectrum.min())) // 2


class SparseTable(BreakTable):
    def __init__(self, rules: TakeAndBreak, budget: Budget) -> None:
        super().__init__(rules, budget)
        self._takes, self._splits_after = (np.array(rules.takes.get(count, ()), np.int64) for count in (1, 2))
        parities = set((self._splits_after % 2).tolist())
        self._shift = parities.pop() if len(parities) == 1 else None
        self._width = 2  # a power of two above every value
        self._review_at = self._last_rare = 0
        self._common: NDArray[Any] = np.zeros((2, 0), bool)

    def _restore(self, state: State) -> None:
        super()._restore(state)
        self._width = max(2, 1 << int(self.known.max(initial=0)).bit_length())
        self._widen(self._width - 1)

    def _fill(self, stop: int) -> None:
        each = 8e-6 + self.size * len(self._splits_after) * 1e-9
        plainly = min(stop, self.size + 1 + int(0.02 / each))
        if self.size < max(_CALM, 4 * self.rules.longest_take) or not sweep.pays((plainly - self.size) * each):
            while self.size < plainly:
                self._plain_mex()
            return
        if self.size >= self._review_at:
            self._choose_mask()
        before, sparse = self.size, self._common.any()
        effort = self._rare.shape[1] + self._width + (0 if sparse else self.size * len(self._splits_after) // 8)
        stop, most = min(stop, self._review_at), _SLICE // effort + 1
        # Going back loses what was taken on trust, so keep that to a share of the calm since the last rare heap.
        calm = self.size - self._last_rare
        if sparse and calm >= _CALM and self._unsettled <= self.size:
            self._on_trust(
                min(stop, self.size + 10 * most), min(most, calm // 4, most // 16 + (stop - self.size) // 8 + 1)
            )
        else:
            self._carefully(min(stop, self.size + min(most, _CALM)))
        self.work += effort * (self.size - before)

    def _plain_mex(self) -> None:
        heap, values = self.size, self._values
        seen = np.zeros(self._width + 1, bool)
        seen[0] = heap in self.rules.takes.get(0, ())
        seen[values[heap - self._takes[self._takes < heap]]] = True
        for total in (heap - self._splits_after).tolist():
            half = max(0, (total - self.rules.unequal) // 2)
            seen[values[1 : half + 1] ^ values[total - half : total][::-1]] = True
        value = int(seen.argmin())
        if value == self._width:
            self._width *= 2
            self._widen(self._width - 1)
        self._values[heap] = value
        self.size, self._review_at = heap + 1, 0

    def _choose_mask(self) -> None:
        mask, with_heap, rare = best_mask(self.known, self._width, self._shift)
        parity = np.bitwise_count(np.arange(self._width) & mask) + with_heap * (np.c_[:2] + (self._shift or 0))
        common = (parity % 2 == 1) & (_SPARSE * rare < self.size)
        if not np.array_equal(common, self._common) or not self._review_at:
            self._common, self._unsettled = common, 0
            self._rare = np.stack((self._takes, np.zeros_like(self._takes)))
            self._note_rare(1)
        # The splits with the smallest parts give most rare values, and leave few to be searched for.
        parts = min(
            _FIRST * self._width // max(1, len(self._splits_after)), self.size // 2 - self.rules.longest_take - 1
        )
        self._small = self._pairs_of(np.arange(1, parts + 1), np.stack((self._takes, np.zeros_like(self._takes))))
        self._review_at = self.size * (2 if _SPARSE**3 * rare < self.size else 1) + self.size // 4

    def _pairs_of(self, heaps: NDArray[Any], others: NDArray[Any]) -> NDArray[Any]:
        """The splits that these heaps take part in, as offsets and values, sorted in among other such pairs."""
        offsets = (heaps[:, None] + self._splits_after).ravel()
        new = np.stack((offsets, self._values[heaps].repeat(len(self._splits_after))))
        return _merged(others, new)

    def _note_rare(self, start: int) -> None:
        for low in range(start, self.size if self._common.any() else 0, 2**16):
            heaps = np.arange(low, min(low + 2**16, self.size))
            heaps = heaps[~self._common[heaps % 2, self._values[heaps]]]
            if len(heaps):
                self._rare, self._last_rare = self._pairs_of(heaps, self._rare), int(heaps[-1])
                self._unsettled = int(self._rare[0].max(initial=0)) + 1

    def _rare_pairs(self, start: int, stop: int) -> tuple[int, NDArray[Any]]:
        """Leave out the pairs that are no split yet, or would leave equal heaps, and end where those change."""
        rare = self._rare
        if self._unsettled > start:
            stop, rare = min(stop, start + 1), rare[:, rare[0] < start]
        if self.rules.unequal and 2 * self._unsettled > start:
            twice = 2 * rare[0]
            if (twice == start).any():
                stop, rare = min(stop, start + 1), rare[:, twice != start]
            stop = int(twice[twice > start].min(initial=stop))
        return stop, np.ascontiguousarray(rare)

    def _sweep(self, start: int, stop: int, pairs: NDArray[Any], granted: Any, confirming: bool = False) -> int:
        bits = np.zeros((2, max(32, self._width)), bool)
        bits[:, : self._width] = granted
        marks = np.packbits(bits, axis=1, bitorder="little").view("<u4")
        moves = self._common, self._splits_after, self.rules.unequal
        return sweep.within(self._budget, self._values, start, stop, pairs, marks, *moves, confirming)

    def _carefully(self, stop: int) -> None:
        start = self.size
        stop, rare = self._rare_pairs(start, stop)
        self.size = self._sweep(start, stop, _merged(rare, self._small), granted=False)
        self._note_rare(start)
        if self.size == start:
            self._plain_mex()

    def _on_trust(self, stop: int, stride: int) -> None:
        def trust(start: int) -> int:
            return self._sweep(start, *self._rare_pairs(start, min(stop, start + stride)), granted=~self._common)

        def confirm(start: int, end: int) -> int:
            return self._sweep(start, end, self._small, granted=self._common, confirming=True)

        ahead = trust(self.size)
        with ThreadPoolExecutor(cores()) as pool:
            while self.size < ahead:
                end, further = ahead, pool.submit(trust, ahead)
                cuts = [self.size + (end - self.size) * k // (2 * cores()) for k in range(2 * cores() + 1)]
                reached = list(pool.map(confirm, cuts, cuts[1:]))
                self.size = next((heap for heap, cut in zip(reached, cuts[1:], strict=True) if heap < cut), end)
                ahead = further.result()
                if self.size < end:
                    break
        if self.size < stop:
            self._carefully(self.size + 1)


def _merged(*lists: NDArray[Any]) -> NDArray[Any]:
    pairs = np.concatenate(lists, axis=1, dtype=np.int64)
    return np.ascontiguousarray(pairs[:, pairs[0].argsort(kind="stable")])
