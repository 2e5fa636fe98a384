"""The costly half of a regret-matching step: both products with the matrix, and the row player's update.

The new weight of a row depends on that row's payoff alone, given the value of the current play. So a row can be
multiplied by the column strategy, weighed, and added to the row player's product while it is still in the
cache, and a whole step reads the matrix once.
"""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

import numpy as np

from bestplay.core.arrays import Floats, blocks
from bestplay.core.budget import Budget
from bestplay.core.kernel import LooseKernel, cores
from bestplay.zerosum.matrix.payoffs import Payoffs

#: From this size on, the compiled single pass repays the second that numba takes to load.
FUSED_ENTRIES = 2**24


class Sweep:
    """Two library products, for matrices that are sparse or fit the cache."""

    def __init__(self, payoffs: Payoffs, dtype: type, budget: Budget) -> None:
        self.dtype = dtype
        self.matrix = payoffs.whole().astype(dtype, copy=False)
        self._transposed = self.matrix.T.tocsr() if payoffs.sparse else self.matrix.T

    def __call__(self, y: Floats, value: float, regrets: Floats, rates: Floats) -> tuple[Floats, Floats, Floats]:
        """Update ``regrets`` in place. Returns ``A y``, the rows' new weights ``w``, and ``w'A``."""
        gains = (self.matrix @ y.astype(self.dtype, copy=False)).astype(np.float64, copy=False)
        weights = match(regrets, gains - value, rates)
        return gains, weights, self._transposed @ weights.astype(self.dtype, copy=False)

    def squares(self, y: Floats) -> tuple[Floats, Floats]:
        """Each row's square length, with columns weighed by ``y``; then each column's over unit rows, to scale."""
        squared = self.matrix**2
        rows = (squared @ y.astype(self.dtype)).astype(np.float64)
        units = inverse(rows)
        return rows, ((units / max(units.max(), 1.0)).astype(self.dtype) @ squared).astype(np.float64)

    def close(self) -> None:
        """Release the threads, if any."""


def match(regrets: Floats, latest: Floats, rates: Floats) -> Floats:
    """Predictive regret matching+: add the ``latest`` regrets, and play as if they will come again."""
    regrets += latest
    np.maximum(regrets, 0, out=regrets)
    weights: Floats = np.maximum(regrets + latest, 0) * rates
    return weights


def inverse(values: Floats) -> Floats:
    return np.divide(1, values, out=np.zeros_like(values), where=values > 1e-200)


class FusedSweep(Sweep):
    """One compiled pass, with the rows shared among the cores."""

    def __init__(self, payoffs: Payoffs, dtype: type, budget: Budget) -> None:
        self.dtype = dtype
        source = payoffs.source
        if source.dtype == dtype and source.flags.c_contiguous and 1e-12 < payoffs.scale < 1e12:
            self.matrix, self._shift, self._scale = source.view(), payoffs.shift, payoffs.scale
        else:
            self.matrix, self._shift, self._scale = np.empty(payoffs.shape, dtype), 0.0, 1.0
            for rows in blocks(*payoffs.shape):
                budget.check()
                self.matrix[rows] = payoffs.part(rows)
        self.matrix.flags.writeable = False  # or numba would compile once more for read-only files
        self._payoffs, self._budget = payoffs, budget
        edges = np.linspace(0, payoffs.shape[0], min(cores(), 8, payoffs.shape[0]) + 1).astype(int)
        self._shares = [slice(start, stop) for start, stop in pairwise(edges)]
        self._pool = ThreadPoolExecutor(len(self._shares))

    def __call__(self, y: Floats, value: float, regrets: Floats, rates: Floats) -> tuple[Floats, Floats, Floats]:
        gains, weights = np.empty((2, len(regrets)))
        totals: Any = np.zeros((len(self._shares), len(y)), self.dtype)
        shift, y = self.dtype(self._shift), y.astype(self.dtype)

        def run(part: int) -> None:
            rows = self._shares[part]
            sweep_rows(
                self.matrix[rows], shift, self._scale, y, value,
                regrets[rows], rates[rows], gains[rows], weights[rows], totals[part],
            )  # fmt: skip

        # All shares go to threads, so that the seconds of a first compilation do not hold up a stop.
        for job in [self._pool.submit(run, part) for part in range(len(self._shares))]:
            self._budget.wait(job)
        return gains, weights, totals.sum(axis=0, dtype=np.float64) * self._scale

    def squares(self, y: Floats) -> tuple[Floats, Floats]:
        rows, cols = np.empty(self.matrix.shape[0]), np.zeros(self.matrix.shape[1])
        for run in blocks(*self.matrix.shape):
            self._budget.check()
            squared = self._payoffs.part(run) ** 2
            rows[run] = squared @ y
            cols += inverse(rows[run]) @ squared
        return rows, cols

    def close(self) -> None:
        self._pool.shutdown(wait=False)


@LooseKernel
def sweep_rows(
    matrix: Any,
    shift: Any,
    scale: float,
    y: Any,
    value: float,
    regrets: Floats,
    rates: Floats,
    gains: Floats,
    weights: Floats,
    totals: Any,
) -> None:
    """`Sweep` on ``(matrix - shift) * scale``, four rows at a time. ``totals`` is left unscaled.

    One loop takes the products of four rows, which come from memory, and adds in the four before them, which
    are in the cache. The second job then fills the time spent waiting for the first.
    """
    m, n = matrix.shape
    held = np.zeros(4, matrix.dtype)  # the weights of the four rows before
    sums = np.zeros(4, matrix.dtype)
    last = m - 1
    for start in range(0, m + 4, 4):
        a0, a1 = matrix[min(start, last)], matrix[min(start + 1, last)]
        a2, a3 = matrix[min(start + 2, last)], matrix[min(start + 3, last)]
        before = max(start - 4, 0)
        b0, b1 = matrix[min(before, last)], matrix[min(before + 1, last)]
        b2, b3 = matrix[min(before + 2, last)], matrix[min(before + 3, last)]
        w0, w1, w2, w3 = held[0], held[1], held[2], held[3]
        s0 = s1 = s2 = s3 = shift - shift
        for j in range(n):
            s0 += (a0[j] - shift) * y[j]
            s1 += (a1[j] - shift) * y[j]
            s2 += (a2[j] - shift) * y[j]
            s3 += (a3[j] - shift) * y[j]
            totals[j] += w0 * (b0[j] - shift) + w1 * (b1[j] - shift) + w2 * (b2[j] - shift) + w3 * (b3[j] - shift)
        sums[0], sums[1], sums[2], sums[3] = s0, s1, s2, s3
        held[:] = 0
        for i in range(start, min(start + 4, m)):
            gains[i] = sums[i - start] * scale
            latest = gains[i] - value
            regrets[i] = max(regrets[i] + latest, 0.0)
            weights[i] = max(regrets[i] + latest, 0.0) * rates[i]
            held[i - start] = weights[i]
