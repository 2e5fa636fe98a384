"""The simplex method in exact arithmetic, started from the basis that floats suggest.

A basis is a set of rows and as many columns. Each player's variables are that player's probabilities and the
losses of the opponent's strategies; one vector, indexed by rows and then columns, holds them. Nothing is kept
between pivots but the basis: FLINT solves its equations afresh. The pivot rule is the parametric self-dual one,
which starts from any basis, so a guess that is nearly right takes few pivots and a right one takes none.
"""

import random
import sys
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, nmod_mat

from bestplay.core.arrays import Floats
from bestplay.core.budget import Budget
from bestplay.core.numbers import Exact

Table = Sequence[Sequence[Exact]]
Mix = dict[int, Any]  # the probability of each strategy used, as an fmpq

_PRIME = 2**61 - 1


def rationals(table: Table) -> Any:
    """A table as a FLINT matrix."""
    cells = [c if type(c) is int else fmpq(c.numerator, c.denominator) for row in table for c in row]
    return fmpq_mat(len(table), len(table[0]), cells)


class Side:
    """One player's equations: ``payoffs[own][other]`` is what that player gets, in integers."""

    def __init__(self, payoffs: list[list[Any]]) -> None:
        self.payoffs = payoffs

    def basis(self, own: Sequence[int], other: Sequence[int]) -> tuple[list[int], list[int]]:
        """The largest basis within these strategies, preferring those listed first."""
        first, rest = self.payoffs[own[0]], [self.payoffs[i] for i in own[1:]]
        corner = other[0]
        # A basis is sound exactly when these differences form a regular matrix.
        cells = [row[j] - row[corner] - first[j] + first[corner] for row in rest for j in other[1:]]
        if not cells:
            return [own[0]], [corner]
        differences = nmod_mat(len(rest), len(other) - 1, cells, _PRIME)
        return (
            [own[0], *(own[i + 1] for i in _independent(differences.transpose()))],
            [corner, *(other[j + 1] for j in _independent(differences))],
        )

    def fill(
        self,
        own: Sequence[int],
        other: Sequence[int],
        total: int,
        held: Mapping[int, Any],
        lost: Mapping[int, Any],
    ) -> tuple[list[Any], list[Any]]:
        """All probabilities and all the opponent's losses, given those that the basis leaves free.

        The probabilities add up to ``total``. Those outside ``own`` are ``held``, and the losses inside
        ``other`` are ``lost``; both are 0 where not given.
        """
        payoffs = self.payoffs
        system = [[0] + [1] * len(own)] + [[-1] + [payoffs[i][j] for i in own] for j in other]
        right = [total - sum(held.values())]
        right += [lost.get(j, 0) - sum(payoffs[i][j] * p for i, p in held.items()) for j in other]
        value, *solved = fmpq_mat(system).solve(fmpq_mat(len(right), 1, right)).entries()
        mix = dict(zip(own, solved, strict=True)) | dict(held)
        outside = sorted(set(range(len(payoffs[0]))) - set(other))
        lines = fmpq_mat(len(mix), len(outside), [payoffs[i][j] for i in mix for j in outside])
        outcomes = (fmpq_mat([list(mix.values())]) * lines).entries()
        losses = dict(lost) | {j: outcome - value for j, outcome in zip(outside, outcomes, strict=True)}
        return (
            [mix.get(i, fmpq()) for i in range(len(payoffs))],
            [losses.get(j, fmpq()) for j in range(len(payoffs[0]))],
        )


def _independent(matrix: Any) -> list[int]:
    """The first columns that are linearly independent. What is so modulo a prime is so in the rationals."""
    return pivot_columns(*matrix.rref())


def pivot_columns(reduced: Any, rank: int) -> list[int]:
    """Of a FLINT matrix in reduced echelon form."""
    found, col = [], 0
    for row in range(rank):
        while not reduced[row, col]:
            col += 1
        found.append(col)
    return found


def sides(table: Table) -> tuple[Side, Side]:
    """The row player's equations and the column player's."""
    integers, _ = rationals(table).numer_denom()
    return Side(integers.tolist()), Side((-integers.transpose()).tolist())


def pivot(budget: Budget, table: Table, rows: Sequence[int], cols: Sequence[int]) -> tuple[Mix, Mix]:
    """An equilibrium at a vertex, starting from a basis within ``rows`` and ``cols``."""
    players = sides(table)
    m, size = len(table), len(table) + len(table[0])
    rows, cols = players[0].basis(rows, cols)
    inside = {*rows, *(m + j for j in cols)}

    def fill(player: int, total: int, free: Mapping[int, Any]) -> list[Any]:
        budget.check()
        basis = [s for s in sorted(inside) if s < m], [s - m for s in sorted(inside) if s >= m]
        given = {s: v for s, v in free.items() if s < m}, {s - m: v for s, v in free.items() if s >= m}
        mix, losses = players[player].fill(
            basis[player], basis[1 - player], total, given[player], given[1 - player]
        )
        return mix + losses if player == 0 else losses + mix

    def owner(strategy: int) -> int:
        """The player whose variable for this strategy is basic."""
        return int((strategy >= m) == (strategy in inside))

    # Each variable that is basic at the start may go below 0 by its own random share of a level that falls to 0.
    draw = random.Random(0)
    slack = [{s: draw.randrange(2**60, 2**61) for s in range(size) if owner(s) == p} for p in (0, 1)]
    while True:
        values = [fill(player, 1, {}) for player in (0, 1)]
        negative = [s for s in range(size) if values[owner(s)][s] < 0]
        if not negative:
            x, y = values[0][:m], values[1][m:]
            return {i: p for i, p in enumerate(x) if p}, {j: p for j, p in enumerate(y) if p}
        budget.step()
        lifts = []
        for player in (0, 1):
            moved = fill(player, 0, {s: -v for s, v in slack[player].items() if owner(s) != player})
            lifts.append([v + slack[player].get(s, 0) for s, v in enumerate(moved)])
        level, first = max((-values[owner(s)][s] / lifts[owner(s)][s], s) for s in negative)
        mover = 1 - owner(first)
        rates = fill(mover, 0, {first: 1})
        _, second = min(
            ((values[mover][s] + level * lifts[mover][s]) / -rate, s) for s, rate in enumerate(rates) if rate < 0
        )
        inside ^= {first, second}


def by_weight(mix: Floats) -> list[int]:
    """The support, most likely first."""
    return [int(s) for s in np.argsort(-mix, kind="stable")[: np.count_nonzero(mix)]]


def solve_floats(budget: Budget, matrix: Floats, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """An equilibrium of the binary numbers in ``matrix``, correctly rounded, starting near ``x`` and ``y``."""
    table = [[Fraction(cell) for cell in row] for row in matrix.tolist()]
    likely = (by_weight(np.where(mix > 1e-7 * mix.max(), mix, 0)) for mix in (x, y))
    row, col = pivot(budget, table, *likely)
    return to_floats(row, len(x)), to_floats(col, len(y))


def to_float(number: Any) -> float:
    """The float nearest to one of FLINT's rationals that is not negative."""
    try:
        return int(number.p) / int(number.q)
    except OverflowError:
        return sys.float_info.max


def to_floats(mix: Mix, size: int) -> Floats:
    vector = np.zeros(size)
    vector[list(mix)] = [to_float(p) for p in mix.values()]
    return vector
