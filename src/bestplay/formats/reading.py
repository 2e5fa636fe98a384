"""The options that say how files are read, and the limits on their size."""

import codecs
import dataclasses
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from bestplay.core import validate
from bestplay.core.errors import InputError, brief, flag, unknown
from bestplay.core.numbers import as_exact, exact_json

#: The values of the ``labels`` option: whether the rows have labels, and whether the columns have.
LAYOUTS = {"both": (True, True), "rows": (True, False), "cols": (False, True), "none": (False, False)}
FILLS = ("draw", "rating", "drop")
MOST_CELLS = 200_000_000

#: Each limit, as a multiple of ``max_cells``. See docs/limits.md.
_LIMITS = {
    "cells": 1,
    "bytes of text": 20,
    "bytes in a line": 1 / 4,
    "bytes when unpacked": 5,
    "cells in a sheet": 1 / 10,
    "pairs of entrants": 1 / 50,
}


@dataclasses.dataclass(frozen=True)
class Reading:
    """See `bestplay.load` for what each one means."""

    labels: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    matches: bool = False
    antisymmetric: bool = False
    diagonal: Any = None
    fill: Any = None
    max_cells: int | None = None

    @classmethod
    def of(cls, taker: Callable[..., Any] | None = None, /, **given: Any) -> "Reading":
        """A misspelt name is also compared with the keywords of the function that was given it."""
        names = [field.name for field in dataclasses.fields(cls)]
        for name in given.keys() - set(names):
            others = getattr(taker, "__kwdefaults__", ())
            raise unknown("option", name, [*others, *names])
        return cls(**{name: _checked(name, value) for name, value in given.items() if value is not None})

    def given(self) -> dict[str, Any]:
        """The options that were set, as a result stores them."""
        values = {name: value for name, value in vars(self).items() if value is not None and value is not False}
        return {
            name: value if isinstance(value, str | bool) else exact_json(value) for name, value in values.items()
        }

    def refuse(self, but: tuple[str, ...], reason: str) -> None:
        for name in self.given().keys() - {*but, "max_cells"}:
            raise InputError(f"{flag(name)} does not apply: {reason}")

    def most(self, what: str) -> int:
        return int((self.max_cells or MOST_CELLS) * _LIMITS[what])

    def require(self, name: str, count: int, what: str) -> None:
        if count > self.most(what):
            raise InputError(
                f"{name} has more than {self.most(what):,} {what}. That limit grows with {flag('max_cells')}"
            )


def _checked(name: str, value: Any) -> Any:
    if name in ("labels", "decimal"):
        value = {",": "comma", ".": "point"}.get(value, value) if isinstance(value, str) else value
        return validate.choice(flag(name), value, LAYOUTS if name == "labels" else ("point", "comma"))
    if name in ("matches", "antisymmetric"):
        return validate.switch(flag(name), value)
    if name == "max_cells":
        return validate.whole(flag(name), value, 1)
    if name == "fill" and as_exact(value) is None:
        if not isinstance(value, str) or value not in FILLS:
            raise InputError(f"{flag(name)} must be a number, or one of {', '.join(FILLS)}; not {brief(value)}")
        return value
    if name == "encoding":
        try:
            b"\0\0\0\0".decode(codecs.lookup(value).name, "ignore")
        except (LookupError, TypeError, ValueError):
            raise InputError(
                f"{flag(name)} must be a name such as utf-8, cp1252 or gbk, not {brief(value)}"
            ) from None
    return validate.number(flag(name), value) if name in ("diagonal", "fill") else str(value)


_current: ContextVar[Reading] = ContextVar("reading", default=Reading())  # noqa: B039


def current() -> Reading:
    """The options in force. They also reach the files that a game's parameters name."""
    return _current.get()


@contextmanager
def using(reading: Reading) -> Iterator[None]:
    token = _current.set(reading)
    try:
        yield
    finally:
        _current.reset(token)
