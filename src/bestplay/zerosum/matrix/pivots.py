"""The pivots of a `Tableau`, in NumPy for short runs and compiled for long ones. Both give the same bits.

A new row makes a basis infeasible and a new column makes it suboptimal, so the rule is the parametric self-dual
one, which starts from any basis. The values and the reduced costs are raised by ``level`` times ``lift`` and
``toll``, and each pivot is forced by the first of them to cross 0 as the level falls. They are raised
unevenly, which prevents cycling.

Both functions take the table, the names of its basic and free variables, ``lift``, ``toll``, then the level (NaN
before the first call) together with a number that varies the unevenness, and the most pivots to make. They give the
outcome and the number made.
"""

import numpy as np

from bestplay.core.arrays import Floats, Indices
from bestplay.core.kernel import Kernel

OPTIMAL, UNFINISHED, FAILED = range(3)

ZERO = 1e-13  # values closer to 0 than this are taken for rounding
_PIVOT = 1e-9  # the smallest pivot, relative to the largest entry of its line
_GOLDEN = 0.6180339887498949


def pivots(
    table: Floats, basic: Indices, free: Indices, lift: Floats, toll: Floats, state: Floats, most: int
) -> tuple[int, int]:
    values, costs, lift, toll = table[1:, 0], table[0, 1:], lift[1:], toll[1:]
    if np.isnan(state[0]):
        # Raising each line in proportion to its size makes this a steepest-edge rule.
        sizes, state[0] = np.abs(table[1:, 1:]), np.inf
        places = np.arange(len(lift) + len(toll)) + state[1]
        uneven = 1 + (places * places * _GOLDEN) % 1 / 2
        lift[:] = (1 + sizes.max(axis=1)) * uneven[: len(lift)]
        toll[:] = (1 + sizes.max(axis=0)) * uneven[len(lift) :]
    done = 0
    while True:
        row, row_level = _first_to_cross(values, lift)
        col, col_level = _first_to_cross(costs, toll)
        state[0] = level = min(state[0], max(row_level, col_level))
        if level <= 0 or done == most:
            return OPTIMAL if level <= 0 else UNFINISHED, done
        if row_level >= col_level:
            col = _ratio_test(costs + level * toll, table[row + 1, 1:])
        else:
            row = _ratio_test(values + level * lift, -table[1:, col + 1])
        if row < 0 or col < 0:
            return FAILED, done
        pivot = table[row + 1, col + 1]
        line, column = table[row + 1] / -pivot, table[:, col + 1].copy()
        line[col + 1] = 1 / pivot
        table[:, col + 1] = 0
        table += np.dot(column[:, None], line[None])
        table[row + 1] = line
        moved, cost = lift[row] / -pivot, toll[col]
        lift += moved * column[1:]
        lift[row], toll[col] = moved, 0
        toll += cost * line[1:]
        basic[row], free[col] = free[col], basic[row]
        done += 1


def _first_to_cross(values: Floats, perturbation: Floats) -> tuple[int, float]:
    """The line that turns negative first as the perturbation shrinks, and the level at which it does."""
    levels = (values + ZERO) / np.maximum(perturbation, 1e-30)
    line = int(levels.argmin())
    return line, -float(levels[line])


def _ratio_test(slack: Floats, rates: Floats) -> int:
    """The first slack to run out at these rates, or -1. Among near ties the largest pivot wins."""
    speeds = rates / (np.maximum(slack, 0) + ZERO)
    line = int(speeds.argmax())
    smallest = _PIVOT * float(np.abs(rates).max())
    if rates[line] <= smallest:
        speeds[rates <= smallest] = 0
        line = int(speeds.argmax())
    return line if speeds[line] > 0 else -1


@Kernel
def pivots_compiled(
    table: Floats, basic: Indices, free: Indices, lift: Floats, toll: Floats, state: Floats, most: int
) -> tuple[int, int]:
    m, n = table.shape
    values, costs = table[:, 0], table[0]

    def first_to_cross(values: Floats, perturbation: Floats) -> tuple[int, float]:
        line, least = 1, np.inf
        for k in range(1, len(values)):
            level = (values[k] + ZERO) / max(perturbation[k], 1e-30)
            if level < least:
                line, least = k, level
        return line, -least

    def ratio_test(values: Floats, level: float, perturbation: Floats, rates: Floats, sign: float) -> int:
        line, fastest, largest = 0, 0.0, 0.0
        for k in range(1, len(rates)):
            largest = max(largest, abs(rates[k]))
        for k in range(1, len(rates)):
            speed = sign * rates[k] / (max(values[k] + level * perturbation[k], 0.0) + ZERO)
            if speed > fastest and sign * rates[k] > _PIVOT * largest:
                line, fastest = k, speed
        return line

    if np.isnan(state[0]):
        state[0] = np.inf
        lift[:] = 0
        toll[:] = 0
        for i in range(1, m):
            for j in range(1, n):
                lift[i], toll[j] = max(lift[i], abs(table[i, j])), max(toll[j], abs(table[i, j]))
        for k in range(m + n - 2):
            place = k + state[1]
            uneven = 1 + (place * place * _GOLDEN) % 1 / 2
            if k < m - 1:
                lift[k + 1] = (1 + lift[k + 1]) * uneven
            else:
                toll[k - m + 2] = (1 + toll[k - m + 2]) * uneven
    line = np.empty(n)
    done = 0
    while True:
        row, row_level = first_to_cross(values, lift)
        col, col_level = first_to_cross(costs, toll)
        state[0] = level = min(state[0], max(row_level, col_level))
        if level <= 0 or done == most:
            return OPTIMAL if level <= 0 else UNFINISHED, done
        if row_level >= col_level:
            col = ratio_test(costs, level, toll, table[row], 1.0)
        else:
            row = ratio_test(values, level, lift, table[:, col], -1.0)
        if row == 0 or col == 0:
            return FAILED, done
        pivot = table[row, col]
        for j in range(n):
            line[j] = table[row, j] / -pivot
        line[col] = 1 / pivot
        moved, cost = lift[row] / -pivot, toll[col]
        for i in range(m):
            cells = table[i]
            factor, cells[col] = cells[col], 0.0
            if factor != 0:
                lift[i] += moved * factor
                for j in range(n):
                    cells[j] += factor * line[j]
        lift[row], toll[col] = moved, 0.0
        for j in range(n):
            table[row, j] = line[j]
            toll[j] += cost * line[j]
        basic[row - 1], free[col - 1] = free[col - 1], basic[row - 1]
        done += 1
