"""The options that say how files are read, which every command that opens a game has."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

from typer import Option

_OPTIONS = {
    "labels": ("WHICH", "The labels in a table: both, rows, cols or none. Default: the cells tell."),
    "sheet": ("NAME", "The sheet of a workbook, or the array of a .npz file."),
    "encoding": ("NAME", "The encoding of a text file, if it is not recognised."),
    "decimal": ("MARK", "point or comma, where the numbers leave it open."),
    "matches": (None, "The file lists results, a line for each pair or match."),
    "antisymmetric": (None, "Replace the scores A by (A - A')/2, and mirror those known one way."),
    "diagonal": ("SCORE", "The score of an even match, which fills a blank diagonal."),
    "fill": ("HOW", "For pairs that never met: rating, drop, draw or a number."),
    "max_cells": ("N", "Raise the limits on a file's size."),
}


def reads_files(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's parameter ``reading`` by those options. It gets them as a dict."""

    @functools.wraps(command)
    def wrapper(**given: Any) -> None:
        command(reading={name: given.pop(name) for name in _OPTIONS}, **given)

    parameters = [own for own in inspect.signature(command).parameters.values() if own.name != "reading"]
    for name, (metavar, text) in _OPTIONS.items():
        option = Option("--" + name.replace("_", "-"), metavar=metavar, help=text)
        kind: Any = Annotated[str | None, option] if metavar else Annotated[bool, option]
        default = None if metavar else False
        parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind))
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {own.name: own.annotation for own in parameters}
    return wrapper
