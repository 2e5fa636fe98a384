"""The boards of named games, as text."""

from collections.abc import Container, Sequence
from typing import Any

from bestplay.impartial.games.rules import Rules
from bestplay.show.text import columns

_WIDEST = 30


def _board(rows: int, cols: int, cells: Container[tuple[int, int]], corner: str) -> list[str] | None:
    if max(rows, cols) > _WIDEST:
        return None
    table = [
        [str(row), *("." if (row, col) not in cells else "#" if row or col else corner for col in range(cols))]
        for row in range(rows)
    ]
    return columns([["", *map(str, range(cols))], *table])


def picture(rules: Rules, parts: Sequence[Any]) -> list[str] | None:
    """Rows and columns count from 0, and # is a square that is still there."""
    if rules.identity[0] == "chomp" and max(len(parts[0]), parts[0][0]) <= _WIDEST:
        return _board(
            len(parts[0]),
            parts[0][0],
            {(row, col) for row, length in enumerate(parts[0]) for col in range(length)},
            "X",
        )
    if rules.identity[0] == "cram":
        cells = {cell for part in parts for cell in part}
        return _board(max(row for row, _ in cells) + 1, max(col for _, col in cells) + 1, cells, "#")
    if rules.cancels:
        return ["Heads: " + ", ".join(map(str, parts))]
    return None
