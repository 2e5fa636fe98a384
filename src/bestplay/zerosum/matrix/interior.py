"""A dense primal-dual interior-point method for matrix games (Mehrotra's predictor-corrector).

Both players' programmes are solved at once: ``s = v - A y`` is what each row loses, ``t = A'x - u`` what each
column loses, and the gap ``v - u`` equals ``x·s + y·t``. The iterates approach the centre of the set of
equilibria, so they use every strategy that any equilibrium uses. Near the end, the strategies whose
probability holds while their loss vanishes are taken as the supports, and `equalise` finishes the job.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bestplay.core.arrays import Floats, Mask
from bestplay.core.budget import Budget
from bestplay.zerosum.matrix.cholesky import Gram
from bestplay.zerosum.matrix.equalise import equalise
from bestplay.zerosum.matrix.search import Pair, Search, is_sharp, ties

_CORRECTIONS = 3
_WARM_BLEND = 0.01
_FEW = 0.5  # on this share of the strategies, a whole solve costs about as much as one more step on all
_LEAST_SHRUNK = 150  # rows; with fewer, a step is mostly overhead


@dataclass(frozen=True)
class _Point:
    """An iterate or a direction. Rows come first in both vectors: ``(x, y)`` and ``(s, t)``."""

    weights: Floats
    losses: Floats

    @cached_property
    def gap(self) -> float:
        return float(self.weights @ self.losses)


def interior_point(search: Search, start: Pair | None = None, central: bool = False) -> Pair | None:
    """Solve the search's game, starting near ``start`` if given. Returns the equilibrium, if it reaches one.

    With ``central``, only an equilibrium that uses every best reply will do: its supports are the largest.
    """
    search.budget.enter("interior point")
    matrix = search.payoffs.part()
    flipped = matrix.shape[0] > matrix.shape[1]  # factor on the short side
    if flipped:
        matrix = np.negative(matrix.T, order="C")
    search.budget.check()
    m = len(matrix)
    path = [_first_point(matrix, start[::-1] if start and flipped else start)]

    def pair(weights: Any) -> tuple[Any, Any]:
        return (weights[m:], weights[:m]) if flipped else (weights[:m], weights[m:])

    try:
        for used, settled in _guesses(matrix, path, search, shrink=not central and m >= _LEAST_SHRUNK):
            if not (used[:m].any() and used[m:].any()):
                continue
            if settled:
                row, col = search.offer(*pair(equalise(matrix, path[-1].weights, used, search.budget)))
            else:
                rows, cols = map(np.flatnonzero, pair(used))
                row, col = search.solve_part(rows, cols, _on_part, pair(path[-1].weights))
            if is_sharp(row, col) and (not central or not (ties(row, col).any() or ties(col, row).any())):
                return row.mix, col.mix
    finally:
        if not search.sharp:
            search.offer(*pair(path[-1].weights))
    return None


def _on_part(search: Search, start: Pair | None) -> None:
    if not search.sharp:
        interior_point(search, start)


def _guesses(matrix: Floats, path: list[_Point], search: Search, shrink: bool) -> Iterator[tuple[Mask, bool]]:
    """Extend the path, and give the supports whenever they are worth a try, with whether they look settled.

    With ``shrink``, they are also given the first time that they are few. They then tend to hold the true ones.
    """
    used = tried = np.zeros(0, dtype=bool)
    tried_gap = 0.0
    for point in _iterates(matrix, path[0], search.budget):
        path.append(point)
        search.report(point.gap)
        before, (used, clear) = used, _supports(path)
        fresh = not np.array_equal(used, tried) or point.gap < 1e-2 * tried_gap
        if fresh and (clear or np.array_equal(used, before)):
            tried, tried_gap = used, point.gap
            yield used, True
        elif shrink and used.mean() < _FEW:
            shrink = False
            yield used, False
    if not np.array_equal(used, tried):
        yield used, True


def _iterates(matrix: Floats, point: _Point, budget: Budget) -> Iterator[_Point]:
    """The iterates that make progress, until rounding ends it."""
    first = best = point.gap
    stalls = 0
    while best > 1e-30 * first and stalls < (4 if best < 1e-6 * first else 20):
        budget.step()
        try:
            point = _step(matrix, point, budget)
        except np.linalg.LinAlgError:
            return
        stalls += 1
        if 0 < point.gap < 0.9 * best:
            best, stalls = point.gap, 0
            yield point


def _first_point(matrix: Floats, start: Pair | None) -> _Point:
    """Interior strategies that give little weight to lines of large payoffs, and losses to match."""
    magnitudes = np.abs(matrix)
    sizes = magnitudes.mean(axis=1), magnitudes.mean(axis=0)
    x, y = (1 / np.maximum(size, np.median(size[size > 0]) if size.any() else 1.0) for size in sizes)
    x, y = x / x.sum(), y / y.sum()
    if start:
        x, y = (
            (1 - _WARM_BLEND) * guess / guess.sum() + _WARM_BLEND * even
            for guess, even in zip(start, (x, y), strict=True)
        )
    rows, cols = matrix @ y, x @ matrix
    s, t = rows.max() - rows, cols - cols.min()
    margin = max(float(x @ s + y @ t) / 2, 1e-12 * float(x @ magnitudes @ y), 1e-300)
    return _Point(np.concatenate((x, y)), np.concatenate((s, t)) + margin)


def _supports(path: list[_Point]) -> tuple[Mask, bool]:
    """The strategies whose probability has lately shrunk less than their loss, and whether all are clear."""
    now = path[-1]
    then = next((point for point in reversed(path) if point.gap > 10 * now.gap), path[0])
    weights, losses = now.weights / then.weights, now.losses / then.losses
    clear = np.minimum(weights, losses) < 0.3 * np.maximum(weights, losses)
    return weights > losses, bool(clear.all())


class _Newton:
    """The Newton equations at one point, reduced to the rows and factored."""

    def __init__(self, matrix: Floats, point: _Point, budget: Budget) -> None:
        self._matrix, self._m = matrix, len(matrix)
        (self._x, self._y), (s, t) = np.split(point.weights, [self._m]), np.split(point.losses, [self._m])
        # How far rounding has carried the losses from their definition, up to a constant.
        row_drift, col_drift = -(matrix @ self._y) - s, self._x @ matrix - t
        self._drift = row_drift - row_drift @ self._x, col_drift - col_drift @ self._y
        self._ratio = self._y / t
        self._share = self._ratio / self._ratio.sum()
        # Centring the rows eliminates u. That leaves x near the null space, which a constant column lifts.
        w = np.empty((self._m, len(t) + 1))
        np.subtract(matrix, (matrix @ self._share)[:, None], out=w[:, 1:])
        budget.check()
        w[:, 0] = 0
        w *= np.sqrt(np.concatenate(([0.0], self._ratio)))
        w[:, 0] = np.sqrt(np.einsum("ij,ij->i", w, w) @ self._x**2)
        self._gram = Gram(w, s / self._x, budget)
        self._ones = self._gram.solve(np.ones(self._m))

    def direction(self, change: Floats, repair: bool = True) -> _Point:
        """The direction that moves each product of a probability and its loss by ``change``."""
        matrix, share = self._matrix, self._share
        row_drift, col_drift = self._drift if repair else (0.0, 0.0)
        pull = change[self._m :] / self._y - col_drift
        right = change[: self._m] / self._x - row_drift + matrix @ (self._ratio * (pull - pull @ share))
        dx = self._gram.solve(right)
        dv = dx.sum() / self._ones.sum()
        dx -= dv * self._ones
        moved = dx @ matrix
        du = (moved - pull) @ share
        dy = self._ratio * (pull - moved + du)
        dy -= dy.sum() * share
        losses = np.concatenate((dv - matrix @ dy + row_drift, moved - du + col_drift))
        return _Point(np.concatenate((dx, dy)), losses)


def _advance(point: _Point, direction: _Point, m: int, reach: float) -> tuple[_Point, float]:
    """Move ``reach`` times the way to the boundary, at most a full step. Also gives the shorter step.

    Each player's probabilities move together with the opponent's losses, and have a step of their own.
    """
    weights, losses = direction.weights / point.weights, direction.losses / point.losses
    row = reach / max(reach, -weights[:m].min(), -losses[m:].min())
    col = reach / max(reach, -weights[m:].min(), -losses[:m].min())
    counts = (m, len(weights) - m)
    moved = _Point(
        point.weights + np.repeat((row, col), counts) * direction.weights,
        point.losses + np.repeat((col, row), counts) * direction.losses,
    )
    return moved, min(row, col)


def _step(matrix: Floats, point: _Point, budget: Budget) -> _Point:
    m, newton = len(matrix), _Newton(matrix, point, budget)
    products = point.weights * point.losses
    affine = newton.direction(-products)
    probe, _ = _advance(point, affine, m, 1.0)
    shrink = max(probe.gap / point.gap, 0.0)
    target = min(shrink, 1.0) ** 3 * products.mean()
    budget.check()
    direction = newton.direction(target - products - affine.weights * affine.losses)
    reach = 1 - min(0.05, max(shrink / 10, 1e-4))
    moved, length = _advance(point, direction, m, reach)
    for _ in range(_CORRECTIONS):  # Gondzio's: pull outlying products back, so that a longer step fits
        if length > 0.9:
            break
        budget.check()
        trial = min(1.0, 1.3 * length + 0.2)
        ahead = (point.weights + trial * direction.weights) * (point.losses + trial * direction.losses)
        change = np.maximum(np.clip(ahead, target / 10, target * 10) - ahead, -10 * target)
        extra = newton.direction(change, repair=False)
        direction = _Point(direction.weights + extra.weights, direction.losses + extra.losses)
        further, longer = _advance(point, direction, m, reach)
        if longer < 1.02 * length:
            break
        moved, length = further, longer
    if not (np.isfinite(moved.weights).all() and np.isfinite(moved.losses).all()):
        raise np.linalg.LinAlgError("the step overflowed")
    return moved
