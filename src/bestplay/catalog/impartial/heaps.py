"""What the named games on heaps share: reading the heaps, and declaring the game."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bestplay.catalog.entry import CatalogEntry, Parameter
from bestplay.core import validate
from bestplay.core.errors import InputError, brief
from bestplay.formats.values import MAX_RANGE, parse_wholes
from bestplay.impartial.games.game import Component, Impartial
from bestplay.impartial.games.rules import Positions, Rules


def naturals(name: str, value: Any, least: int = 0) -> NDArray[Any]:
    """A list of whole numbers, or one. The array holds Python's own integers if 62 bits do not do."""
    items = parse_wholes(value) if isinstance(value, str) else value
    if isinstance(items, range) and items[MAX_RANGE:]:
        raise InputError(f"{name} may be a range of at most {MAX_RANGE:,} numbers")
    if isinstance(items, range) and max(abs(items.start), abs(items.stop), abs(items.step)) < 2**62:
        items = np.arange(items.start, items.stop, items.step)
    elif hasattr(items, "__array__"):
        items = np.atleast_1d(items)
    else:
        items = list(items) if isinstance(items, Iterable) and not isinstance(items, str | Mapping) else [items]
        if set(map(type, items)) == {int} and -(2**62) < min(items) <= max(items) < 2**62:
            items = np.array(items)
    if isinstance(items, np.ndarray):
        if items.ndim > 1:
            raise InputError(f"{name} must be a flat list of whole numbers, not {brief(value)}")
        if items.dtype.kind in "iu" and items.min(initial=least) >= least and items.max(initial=0) < 2**62:
            return items.astype(np.int64)
        items = items.tolist()
    checked = [
        item if type(item) is int and item >= least else validate.whole(f"entry {place:,} of {name}", item, least)
        for place, item in enumerate(items, 1)
    ]
    return np.array(checked, np.int64 if max(checked, default=0) < 2**62 else object)


def heap_game(
    name: str,
    summary: str,
    text: str,
    rules: Callable[..., Rules],
    example: str,
    *parameters: Parameter,
    heaps: Parameter | None = None,
    arrange: Callable[[NDArray[Any]], Positions] = lambda heaps: heaps,
) -> CatalogEntry:
    """The entry of a game whose position is ``heaps=``. `bestplay.sequence` needs none, so it is optional."""

    def build(heaps: NDArray[Any] | None, **values: Any) -> Impartial:
        missing = f"{name} needs heaps=, the position to solve. For example: {example}"
        return Impartial._of(Component(rules(**values), None if heaps is None else arrange(heaps), missing))

    position = heaps or Parameter("heaps", "the size of each heap", naturals, None)
    return CatalogEntry(name, "impartial", summary, text, (*parameters, position), example, build)


def in_pairs(numbers: NDArray[Any]) -> list[tuple[int, int]]:
    if len(numbers) % 2:
        raise InputError(f"heaps must come in pairs, but there are {len(numbers):,}")
    return list(map(tuple, numbers.reshape(-1, 2).tolist()))


def taken(heap: int, parts: tuple[Any, ...]) -> int:
    """How many stones a move takes that leaves these parts, or 0 unless they are one smaller heap."""
    return heap - parts[0] if len(parts) == 1 and type(parts[0]) is int and 0 <= parts[0] < heap else 0
