"""Read a payoff matrix from a text table."""

import re
import statistics

import numpy as np

from bestplay.core.errors import InputError
from bestplay.formats.headings import LAYOUTS, doubt_totals, find_labels
from bestplay.formats.text import read_grid
from bestplay.zerosum.games.entries import Entries, to_float
from bestplay.zerosum.games.matrix import MatrixGame

_LONG_EXPONENT = re.compile(r"e[+-]?\d{5}")
_NOT_INTEGER = re.compile(r"[./eE]")


def read_table(data: bytes, name: str, labels: str | None = None) -> MatrixGame:
    """``labels`` is a key of `LAYOUTS`, or None to tell from the cells."""
    grid = read_grid(data, name)
    count = len(grid.lines)
    first = [cell.strip() for cell in grid.cells(0)] or [""]
    starts, widths = [], []
    for index in range(1, count):
        cells = grid.cells(index)
        starts.append(cells[0].strip() if cells else "")
        widths.append(len(cells))
    usual = statistics.mode(widths or [len(first)])
    named_rows, named_cols = LAYOUTS[labels] if labels else find_labels(first, starts, usual, name)
    top, left = int(named_cols), int(named_rows)
    if named_rows and named_cols and first[0] and len(first) == usual - 1:
        first.insert(0, "")
    widths.insert(0, len(first))
    width = statistics.mode(widths)
    if count == top or width <= left:
        raise InputError(
            f"{name} has words, but no payoffs. Separate the numbers by commas, semicolons, tabs or spaces"
        )
    for index, found in enumerate(widths):
        if found != width:
            raise InputError(
                f"{grid.place(index, min(found, width))}: the table is ragged, with {found} filled "
                f"cell{'s' * (found != 1)} on this line and {width} on line {grid.numbers[widths.index(width)]}"
            )
    rows = [first[0], *starts][top:] if named_rows else None
    cols = first[left:] if named_cols else None
    doubt_totals(rows, "row", name)
    doubt_totals(cols, "column", name)

    def place(row: int, col: int) -> str:
        names = [f"{side} {line[i]}" for side, line, i in (("row", rows, row), ("column", cols, col)) if line]
        return grid.place(row + top, col + left) + (f" ({', '.join(names)})" if names else "")

    def typed(row: int) -> list[str]:
        return grid.cells(row + top)[left:]

    payoffs = np.empty((count - top, width - left))
    integers = True
    for row in range(len(payoffs)):
        cells = typed(row)
        text = " ".join(cells)
        try:  # float() is fast, but it also takes nan, 1_0, and exponents that an exact reading could not
            payoffs[row] = list(map(float, cells))
            plain = np.isfinite(payoffs[row]).all() and "_" not in text
            plain = plain and (payoffs[row].all() or not _LONG_EXPONENT.search(text.lower()))
        except ValueError:
            plain = False
        if not plain:
            payoffs[row] = [to_float(cell, place, row, col) for col, cell in enumerate(cells)]
        integers = integers and not _NOT_INTEGER.search(text)
    faithful = integers and np.abs(payoffs).max() < 2**53
    return MatrixGame(Entries(payoffs, None if faithful else typed), rows, cols)
