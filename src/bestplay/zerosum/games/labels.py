"""The names of a player's strategies."""

import math
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from bestplay.core.errors import InputError, InputWarning, brief, warn
from bestplay.core.names import distinct


def read_labels(given: Iterable[object] | None, count: int, side: str) -> Sequence[Hashable]:
    """One distinct name per strategy: its index if none is given. A repeated name gets a suffix."""
    if given is None:
        return range(count)
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InputError(f"{side} labels must be a list, not {brief(given)}")
    labels = [_storable(label) for label in given]
    if len(labels) != count:
        raise InputError(f"the game has {count} {side}s, but {len(labels)} {side} labels")
    names = distinct(labels)
    if renamed := [name for name, label in zip(names, labels, strict=True) if name is not label]:
        warn(f"some {side}s share a name, so the later ones are called {brief(renamed)}", InputWarning)
    return tuple(names)


def _storable(label: object) -> Hashable:
    """The label as something that JSON can hold: a scalar or a tuple of such. Anything else becomes text."""
    if isinstance(label, np.number | np.bool_ | np.str_):
        label = label.item()
    if isinstance(label, tuple | list):
        return tuple(_storable(part) for part in label)
    if label is None or isinstance(label, str | int) or (isinstance(label, float) and math.isfinite(label)):
        return label
    return str(label)


def to_json(strategy: object) -> Any:
    """A strategy as JSON holds it: tuples become lists."""
    if isinstance(strategy, np.generic):
        strategy = strategy.item()
    if isinstance(strategy, tuple):
        return [to_json(part) for part in strategy]
    if strategy is None or isinstance(strategy, str | int | float):
        return strategy
    raise InputError(f"the strategy {brief(strategy)} cannot be saved: use numbers, text, or nested tuples of them")
