"""The boards of named games, as text."""

from collections.abc import Sequence
from typing import Any

from bestplay.impartial.games.rules import Rules
from bestplay.show.text import columns

_WIDEST = 30


def picture(rules: Rules, parts: Sequence[Any]) -> list[str] | None:
    """Rows and columns count from 0, # is a square that is still there, and X is Chomp's poison."""
    if rules.cancels:
        return ["Heads: " + ", ".join(map(str, parts))]
    marks = dict.fromkeys(rules.cells(parts), "#") | ({(0, 0): "X"} if rules.identity[0] == "chomp" else {})
    if not marks or max(map(max, marks)) >= _WIDEST:
        return None
    rows, cols = (range(max(side) + 1) for side in zip(*marks, strict=True))
    return columns(
        [["", *map(str, cols)], *([str(row), *(marks.get((row, col), ".") for col in cols)] for row in rows)]
    )
