"""Any result as a picture. Importing this loads matplotlib."""

from typing import Any

from bestplay.core.errors import InputError
from bestplay.core.files import PathLike, picture_format
from bestplay.show.plots.canvas import Picture, styled
from bestplay.show.plots.comparison import draw_comparison
from bestplay.show.plots.impartial import draw_impartial
from bestplay.show.plots.pirates import draw_pirates
from bestplay.show.plots.sequence import draw_sequence
from bestplay.show.plots.turnbased import draw_turn_based
from bestplay.show.plots.zerosum import draw_zero_sum
from bestplay.turnbased.result import PiratesResult

_DRAWERS: dict[str, Any] = {
    "zero-sum": draw_zero_sum,
    "impartial": draw_impartial,
    "sequence": draw_sequence,
    "turn-based": draw_turn_based,
}


def draw(result: Any, path: PathLike | None) -> Picture:
    if path is not None:
        picture_format(path)
    with styled():
        figure = Picture(figsize=(8, 4.5), layout="constrained")
        if result.kind == "comparison":
            draw_comparison(figure, result)
        elif result._game is None:
            raise InputError("this result was copied from another process, without its game; solve the game again")
        else:
            (draw_pirates if isinstance(result, PiratesResult) else _DRAWERS[result.kind])(
                figure, result, result._game
            )
    if path is not None:
        figure._write(path)
    return figure
