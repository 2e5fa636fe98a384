"""The values of ``NAME=VALUE`` arguments."""

import json
import re
from collections.abc import Iterable

from bestplay.core.errors import InputError, brief
from bestplay.core.files import read_bytes
from bestplay.core.numbers import parse_number
from bestplay.formats.text import read_grid

MAX_RANGE = 10**7

_RANGE = re.compile(r"([^:]+?)\.\.([^:]+)(?::([^:]+))?")


def split_arguments(arguments: Iterable[str]) -> dict[str, str]:
    """``["rows=3"]`` as ``{"rows": "3"}``."""
    pairs: dict[str, str] = {}
    for argument in arguments:
        name, equals, value = argument.partition("=")
        name = name.replace("-", "_")
        if not equals or not name.isidentifier():
            raise InputError(f"{brief(argument)} is not of the form NAME=VALUE")
        if name in pairs:
            raise InputError(f"the parameter {name} is given twice")
        pairs[name] = value
    return pairs


def parse_value(text: str) -> object:
    """An exact number, true or false, a word, or a list: ``3,4,5``, ``1..9``, ``100..1000:100`` or ``@file``."""
    if text.startswith("@"):
        grid = read_grid(read_bytes(text[1:]), text[1:])
        return [_scalar(cell) for index in range(len(grid.lines)) for cell in grid.cells(index)]
    if "," not in text and _range(text) is None:
        return _scalar(text)
    values: list[object] = []
    for part in text.removesuffix(",").split(","):
        if not part.strip():
            raise InputError(f"the list {brief(text)} has an empty entry")
        values += _range(part) or [_scalar(part)]
    return values


def parse_strategy(text: str) -> object:
    """A strategy as a result's JSON writes it, where round brackets serve too; or else a label."""
    try:
        return json.loads(text.replace("(", "[").replace(")", "]") if text.startswith("(") else text)
    except (ValueError, RecursionError):
        return text


def _scalar(text: str) -> object:
    number = parse_number(text)
    if number is not None:
        return number
    return {"true": True, "false": False}.get(text.strip().lower(), text.strip())


def _range(text: str) -> range | None:
    match = _RANGE.fullmatch(text)
    if not match:
        return None
    first, last, step = (parse_number(part or "1") for part in match.groups())
    if first is None or last is None:
        return None
    if not (isinstance(first, int) and isinstance(last, int) and isinstance(step, int)) or step < 1:
        raise InputError(f"the range {brief(text)} needs whole numbers, and a step of at least 1")
    if not 0 <= (last - first) // step < MAX_RANGE:
        raise InputError(f"the range {brief(text)} must rise, and hold at most {MAX_RANGE:,} numbers")
    return range(first, last + 1, step)
