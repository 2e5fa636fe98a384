"""Slow, obvious twins of the fast paths. Nothing here imports bestplay."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np
from scipy.optimize import linprog


def fractions(values):
    return np.vectorize(Fraction, otypes=[object])(np.array(values, dtype=object))


def bounds(matrix, x, y):
    """What two strategies guarantee, in exact arithmetic."""
    matrix, x, y = fractions(matrix), fractions(np.asarray(x)), fractions(np.asarray(y))
    return min(x @ matrix) / sum(x), max(matrix @ y) / sum(y)


def gap(matrix, result):
    x, y = np.asarray(result.row), np.asarray(result.col)
    return (matrix @ y).max() - (x @ matrix).min()


def lp_value(matrix):
    m, n = matrix.shape
    answer = linprog(
        np.append(np.zeros(n), 1),
        A_ub=np.column_stack((matrix, -np.ones(m))),
        b_ub=np.zeros(m),
        A_eq=[np.append(np.ones(n), 0)],
        b_eq=[1],
        bounds=[(0, None)] * n + [(None, None)],
    )
    assert answer.status == 0
    return answer.fun


def eliminate(rows):
    """Solve a square system, given with its right-hand side, in fractions. None if it is singular."""
    rows = [list(map(Fraction, row)) for row in rows]
    for k in range(len(rows)):
        pivot = next((i for i in range(k, len(rows)) if rows[i][k]), None)
        if pivot is None:
            return None
        rows[k], rows[pivot] = rows[pivot], rows[k]
        rows[k] = [cell / rows[k][k] for cell in rows[k]]
        for i in set(range(len(rows))) - {k}:
            rows[i] = [a - rows[i][k] * b for a, b in zip(rows[i], rows[k], strict=True)]
    return [row[-1] for row in rows]


def optimal_vertices(matrix):
    """The value, and every extreme optimal strategy of the row player, by trying all square submatrices."""
    matrix = fractions(matrix)
    m, n = matrix.shape
    found = {}
    for size in range(1, min(m, n) + 1):
        for rows in combinations(range(m), size):
            for cols in combinations(range(n), size):
                solved = eliminate([[*matrix[rows, j], -1, 0] for j in cols] + [[1] * size + [0, 1]])
                if solved and min(solved[:-1]) >= 0:
                    x = np.zeros(m, dtype=object)
                    x[list(rows)] = solved[:-1]
                    found[tuple(x)] = min(x @ matrix)
    value = max(found.values())
    return value, {x for x, sure in found.items() if sure == value}


def regret_step(matrix, y, value, regrets, rates):
    gains = [sum(a * p for a, p in zip(row, y, strict=True)) for row in matrix]
    regrets = [max(r + gain - value, 0) for r, gain in zip(regrets, gains, strict=True)]
    weights = [max(r + g - value, 0) * rate for r, g, rate in zip(regrets, gains, rates, strict=True)]
    return gains, weights, sum(w * row for w, row in zip(weights, matrix, strict=True)), regrets


def fictitious_play(matrix, steps, anticipate):
    """Both players' counts after some steps, straight from the definition."""
    x, y = np.zeros(matrix.shape[0]), np.zeros(matrix.shape[1])
    x[0] = y[0] = 1
    for _ in range(steps - 1):
        row, col = (matrix @ y).argmax(), (x @ matrix).argmin()
        if anticipate:
            row, col = (matrix @ y + matrix[:, col]).argmax(), (x @ matrix + matrix[row]).argmin()
        x[row] += 1
        y[col] += 1
    return x, y


def allocations(fields, troops):
    return [sent for sent in product(range(troops + 1), repeat=fields) if sum(sent) == troops]


def blotto(rows, cols, weights):
    return [
        [sum(w * ((a > b) - (a < b)) for w, a, b in zip(weights, r, c, strict=True)) for c in cols] for r in rows
    ]


def routes(edges, source, target, directed):
    """Every simple path, as a set of edge numbers."""
    arcs = [(a, b, k) for k, (a, b, _) in enumerate(edges)]
    arcs += [] if directed else [(b, a, k) for a, b, k in arcs]

    def onward(node, seen):
        if node == target:
            yield set()
            return
        for a, b, k in arcs:
            if a == node and b not in seen:
                yield from ({k} | rest for rest in onward(b, seen | {b}))

    return list(onward(source, {source}))


def path_planning(edges, found, factor):
    return [
        [sum(edges[k][2] * (factor if k == hit else 1) for k in route) for route in found]
        for hit in range(len(edges))
    ]


def number_game(n, close):
    """The payoffs, and each entry's cluster as the bit games number them."""
    bits = n.bit_length() - 1

    def cluster(i, j):
        bit = 0 if close > 1 and abs(i - j) == 1 else (i ^ j).bit_length() - 1
        return 0 if i == j else 1 + bit if i > j else 1 + bits + bit

    lead = np.subtract.outer(range(n), range(n))
    return np.sign(lead) * np.where(abs(lead) == 1, close, 1), np.array(
        [[cluster(i, j) for j in range(n)] for i in range(n)]
    )
