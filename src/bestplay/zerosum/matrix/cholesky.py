"""The linear algebra of the interior-point method, in pieces short enough to be interrupted."""

import numpy as np

from bestplay.core.arrays import Floats
from bestplay.core.budget import Budget

_LEAF = 48
_RIDGES = (1e-15, 1e-13, 1e-11, 1e-8, 1e-4)


class Gram:
    """The Cholesky factor of ``W W' + diag(d)``, formed and factored one panel at a time.

    LAPACK would do this in one call, which takes many seconds on a large game and cannot be stopped. Degenerate
    games make the matrix singular, so its diagonal is raised by the least share that lets it be factored.
    """

    def __init__(self, w: Floats, diagonal: Floats, budget: Budget) -> None:
        self._panels: list[tuple[slice, Floats]] = []
        self._lower = np.empty((len(w), len(w)))
        squares = np.einsum("ij,ij->i", w, w) + diagonal + 1e-300
        for ridge in _RIDGES:
            try:
                self._factor(w, diagonal + ridge * squares, budget)
                return
            except np.linalg.LinAlgError:
                if ridge == _RIDGES[-1]:
                    raise

    def _factor(self, w: Floats, diagonal: Floats, budget: Budget) -> None:
        lower, size = self._lower, len(w)
        self._panels.clear()
        width = min(max(size // 8, 96), 256)  # wider panels multiply faster, but cost more to invert
        for start in range(0, size, width):
            budget.check()
            stop = min(start + width, size)
            here, below, left = slice(start, stop), slice(stop, size), slice(0, start)
            square = w[here] @ w[here].T
            panel = w[below] @ w[here].T
            if start:
                square -= lower[here, left] @ lower[here, left].T
                panel -= lower[below, left] @ lower[here, left].T
            square[np.diag_indices(stop - start)] += diagonal[here]
            inverse = _inverse_factor(square)
            np.matmul(panel, inverse.T, out=lower[below, here])
            self._panels.append((here, inverse))

    def solve(self, right: Floats) -> Floats:
        """Solve for one right-hand side."""
        lower, answer = self._lower, right.copy()
        for here, inverse in self._panels:
            answer[here] = inverse @ (answer[here] - lower[here, : here.start] @ answer[: here.start])
        for here, inverse in reversed(self._panels):
            answer[here] = answer[here] @ inverse
            answer[: here.start] -= answer[here] @ lower[here, : here.start]
        return answer


def _inverse_factor(square: Floats) -> Floats:
    """The inverse of the lower Cholesky factor."""
    size = len(square)
    if size <= _LEAF:
        # Inverting an upper triangle needs no row exchanges, so it is plain back substitution.
        return np.asarray(np.linalg.inv(np.linalg.cholesky(square).T).T, dtype=np.float64)
    half = size // 2
    inverse = np.zeros((size, size))
    first = inverse[:half, :half] = _inverse_factor(square[:half, :half])
    panel = square[half:, :half] @ first.T
    second = inverse[half:, half:] = _inverse_factor(square[half:, half:] - panel @ panel.T)
    inverse[half:, :half] = -second @ (panel @ first)
    return inverse
