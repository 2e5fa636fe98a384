"""Answer questions from the patterns of a table."""

import re
import textwrap
from collections.abc import Callable, Sequence
from typing import Literal

from bestplay.core.errors import InputError, brief, plural
from bestplay.impartial.patterns.cpp import as_cpp
from bestplay.impartial.patterns.grid import HOLE
from bestplay.impartial.patterns.pattern import Pattern
from bestplay.impartial.patterns.primes import LARGEST_COUNTED
from bestplay.impartial.patterns.space import Index
from bestplay.impartial.patterns.tabulation import Tabulation
from bestplay.impartial.proofs.linear import Heaps


class Patterns:
    """Some patterns of one table, which answers for the indices that it has."""

    def __init__(self, patterns: Sequence[Pattern], table: Tabulation, is_proved: bool) -> None:
        self._patterns, self._grid, self._is_proved = patterns, table.grid, is_proved
        self._with_holes = table.space if table.space.family and HOLE in table.grid.entries else None

    def __reduce__(self) -> tuple[Callable[[bytes], object], tuple[bytes]]:
        """A pattern may hold the user's functions."""
        import cloudpickle

        return _unpickled, (cloudpickle.dumps(vars(self)),)

    def _heaps(self, index: Index, one_serves: bool = False) -> Heaps:
        heaps = (index,) * (self._grid.heaps if one_serves else 1) if isinstance(index, int) else index
        if len(heaps) != self._grid.heaps:
            raise InputError(
                f"an index of this table has {plural(self._grid.heaps, 'number')}, unlike {brief(index)}"
            )
        return heaps

    def winner(self, index: Index) -> Literal["first", "second"] | None:
        """None if the patterns disagree, since one of them is then wrong."""
        heaps = self._heaps(index)
        if self._grid.has(heaps):
            entries = {int(self._grid.entries[heaps])}
        elif self._with_holes and self._with_holes.position(heaps) is None:
            return None
        else:
            entries = {entry for pattern in self._patterns if (entry := pattern.at(heaps)) is not None}
        if HOLE in entries or len(set(map(bool, entries))) != 1:
            return None
        return "first" if any(entries) else "second"

    def count(self, upto: Index) -> int:
        heaps = self._heaps(upto, one_serves=True)
        if self._grid.has(heaps):
            return int((self._grid.entries[tuple(slice(heap + 1) for heap in heaps)] == 0).sum())
        for pattern in sorted(self._patterns, key=lambda own: not own.counts):
            if (found := pattern.count(heaps)) is not None:
                return found
        by_factors = any(pattern.kind.endswith("factors") for pattern in self._patterns)
        limit = LARGEST_COUNTED if by_factors else max(self._grid.side - 1, 0)
        raise InputError(f"this pattern cannot count the lost positions up to {brief(upto)}, only up to {limit:,}")

    def code(self, language: str) -> str:
        """The pattern that says most, in the indices if there is one. Values that leave gaps come before it."""
        ranked = sorted(
            self._patterns, key=lambda own: (own.is_partial, own.kind == "positions", not own.gives_values)
        )
        values = [own for own in ranked[1:] if own.gives_values and own.is_partial and not ranked[0].gives_values]
        chosen = [*values[:1], ranked[0]]
        sources = [re.sub(r"\b(FIRST|TABLE)\b", r"VALUE_\1", own.source()) for own in chosen[:-1]]
        source = "\n\n".join([*sources, ranked[0].source()])
        remarks = (f"{'Proved' if self._is_proved else 'A conjecture'}: {own.statement}" for own in chosen)
        lines = [line for own in remarks for line in textwrap.wrap(own, 110, max_lines=6, placeholder=" ...")]
        if language == "cpp":
            return "".join(f"// {line}\n" for line in lines) + as_cpp(source)
        imports = "from math import isqrt\n\n\n" if "isqrt(" in source else ""
        return "".join(f"# {line}\n" for line in lines) + imports + source


def _unpickled(data: bytes) -> Patterns:
    import pickle

    patterns = Patterns.__new__(Patterns)
    vars(patterns).update(pickle.loads(data))
    return patterns
