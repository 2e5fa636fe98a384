"""What a search has found, and the evidence for it: the positions that the answer rests on, or a sample of them.

See docs/results.md for the stored form.
"""

import base64
import json
import random
import zlib
from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, cast

from bestplay.core.names import Nameless, plain
from bestplay.impartial.games.rules import Valuation, parts_of
from bestplay.impartial.games.whole import Whole

if TYPE_CHECKING:
    from bestplay.impartial.search.outcomes import Question

VERSION = 1
#: A larger proof gives way to a sample.
MOST_POSITIONS = 1_000_000
_WRITTEN_OUT = 1000
_MOST_BYTES = 2**28
_LEFT_OUT = Nameless, MemoryError, RecursionError
_SEED, _SAMPLED_MOVES = 0, 50_000

Table = Mapping[Hashable, int | None]
Name = Callable[[Hashable], Hashable]
#: Gives the positions that the entry of one rests on.
Support = Callable[[Hashable], list[Hashable]]

_position_name = partial(plain, strict=True)


def _packed(names: Sequence[Hashable], numbers: Sequence[int | None]) -> dict[str, object] | None:
    text = json.dumps([names, numbers], separators=(",", ":")).encode()
    if len(text) > _MOST_BYTES:
        return None
    return {"version": VERSION, "zlib": base64.b64encode(zlib.compress(text, 4)).decode()}


def _names(positions: Iterable[Hashable], name: Name) -> list[Hashable]:
    names = list(map(name, positions))
    if len(set(names)) < len(names):
        raise Nameless
    return names


def _stored(table: Table, name: Name) -> object:
    """In the order of the names, so that it packs well and does not depend on the search."""
    rows = list(zip(_names(table, name), table.values(), strict=True))
    try:
        rows.sort()
    except TypeError:
        rows.sort(key=repr)
    return rows if len(rows) <= _WRITTEN_OUT else _packed([row[0] for row in rows], [row[1] for row in rows])


def _sampled(
    starts: Sequence[Hashable],
    first: Iterable[Hashable],
    support: Support,
    number: Callable[[Hashable], int | None],
    name: Name,
) -> object:
    """The sample is ``first``, and the positions on random lines from the starts. All that they rest on follows."""
    if len(starts) > MOST_POSITIONS:
        return None
    rng, sample = random.Random(_SEED), {position: support(position) for position in first}
    position, moves = rng.choice(starts), 0
    while moves < _SAMPLED_MOVES:
        if position not in sample:
            sample[position] = support(position)
            moves += len(sample[position])
        position, moves = rng.choice(sample[position] or starts), moves + 1
    positions = dict.fromkeys([*sample, *starts, *(other for own in sample.values() for other in own)])
    packed = _packed(_names(positions, name), list(map(number, positions)))
    return packed and packed | {"sample": len(sample), "seed": _SEED}


class Searched(Valuation):
    """Grundy values in a table that also has all that they rest on."""

    @abstractmethod
    def known(self, position: Hashable) -> int | None:
        """The value, if the table has it."""

    @abstractmethod
    def size(self) -> int: ...

    @abstractmethod
    def table(self) -> Table: ...

    def evidence(self, starts: Sequence[Hashable] = (), in_sample: Iterable[Hashable] = ()) -> dict[str, object]:
        """A sample needs the ``starts`` whose values the answer uses."""

        def support(position: Hashable) -> list[Hashable]:
            return [part for option in self.rules.options(position) for part in parts_of(option)]

        try:
            stored = _stored(self.table(), _position_name) if self.size() <= MOST_POSITIONS else None
            if stored is None and starts:
                stored = _sampled(starts, in_sample, support, self.value, _position_name)
        except _LEFT_OUT:
            return {}
        return {} if stored is None else {"values": stored}


class Outcomes:
    """The lengths of some states, with None for a draw. With ``values``, those of sums rest on Grundy values."""

    def __init__(self, question: "Question", lengths: Table, values: Searched | None = None) -> None:
        self._starts, self._misere, self.lengths, self._values = question.starts, question.misere, lengths, values
        self._whole = Whole(question.whole.rules)  # without the limits of the run

    def winner(self, state: Hashable) -> str | None:
        """None if it was not needed."""
        length = self.lengths.get(state, ...)
        if length is ... or length is None:
            return None if length is ... else "draw"
        return "second" if length % 2 == self._misere else "first"

    def lengths_of(self, states: Sequence[Hashable]) -> list[int | None]:
        """Of many states that are all solved."""
        return [self.lengths[state] for state in states]

    def _support(self, exact: bool, state: Hashable) -> list[Hashable]:
        """A won state rests on one lost option, unless its length must be exact."""
        if self._values and self._whole.several(state):
            return []
        length, moves = self.lengths[state], self._whole.moves(state)
        if exact or not length or length % 2 == self._misere:
            return list(moves)
        lost = (option for option in moves if self.winner(option) == "second")
        return [next(option for option in lost if cast(int, self.lengths[option]) < length)]

    def proof(self, starts: Sequence[Hashable], exact: bool, most: int) -> Table | None:
        """The states that these rest on, or None if there are over ``most``."""
        if exact:
            return self.lengths if len(self.lengths) <= most else None
        kept, waiting = {state: self.lengths[state] for state in starts}, list(starts)
        while waiting and len(kept) <= most:
            for option in self._support(exact, waiting.pop()):
                if option not in kept:
                    kept[option] = self.lengths[option]
                    waiting.append(option)
        return kept if len(kept) <= most else None

    def evidence(self, exact: bool, listed: Sequence[Hashable]) -> dict[str, object]:
        """``listed`` are the states that the result's moves lead to."""
        starts, whole, used = [*self._starts, *listed], self._whole, dict[Hashable, int | None]()

        def length(state: Hashable) -> int | None:
            return used.setdefault(state, self.lengths[state])

        try:
            kept = self.proof(starts, exact, MOST_POSITIONS)
            stored = None if kept is None else _stored(kept, whole.name)
            if stored is None:
                kept, stored = used, _sampled(starts, starts[:1], partial(self._support, exact), length, whole.name)
        except _LEFT_OUT:
            return {}
        evidence = {} if stored is None else {"lengths": stored}
        parts = [
            part for state in kept or () if self._values and whole.several(state) for _, part in whole.parts(state)
        ]
        if evidence and parts and self._values:
            values = self._values.evidence(list(dict.fromkeys(parts)))
            return evidence | values if values else {}
        return evidence
