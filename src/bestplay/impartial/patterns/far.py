"""Tests of a pattern beyond its table, for positions whose options cannot be listed, or are at no index."""

import random
from contextlib import suppress

from bestplay.core.errors import InputError
from bestplay.impartial.patterns.inspection import TooSlow, cut_short
from bestplay.impartial.patterns.pattern import Pattern
from bestplay.impartial.patterns.space import Space
from bestplay.impartial.patterns.tabulation import Solver
from bestplay.impartial.proofs.linear import Heaps

_A_CALL, _SEARCHING = 0.02, 1.2  # seconds
_MOST_DIGITS, _GROWTH, _MOST_SEARCHED = 62, 1.07, 60


def failure_on_a_range(pattern: Pattern, space: Space, side: int) -> int | None:
    """Where the rule gives a `range`, the pattern can count the lost heaps in it, however long it is."""
    if not (space.heaps == 1 and space.on_numbers and pattern.counts) or space.has_holes or pattern.is_partial:
        return None
    rng = random.Random(0)
    for digits in range(side.bit_length(), _MOST_DIGITS):
        heap = rng.randrange(2 ** (digits - 1), 2**digits)
        for (own,) in filter(None, [(heap,), pattern.lost_near((heap,))]):
            try:
                options = cut_short(lambda: space.rules.moves(own), _A_CALL) if own < 16 * heap else range(0)  # noqa: B023
            except (TooSlow, Exception):
                return None
            if not isinstance(options, range):
                return None
            if options and abs(options.step) == 1 and min(options[0], options[-1]) >= 0:
                low, high = sorted((options[0], options[-1]))
                upper, lower = pattern.count((high,)), pattern.count((low - 1,)) if low else 0
                if upper is not None and lower is not None and (upper > lower) != bool(pattern.at((own,))):
                    return own
    return None


def searched_beyond(space: Space, solver: Solver, side: int) -> dict[Heaps, int]:
    """The entries of some ever larger indices of a family. One alone may cost far less than a table up to it."""
    rng, found, size = random.Random(0), {}, float(side)
    with solver.budget.optional(_SEARCHING), suppress(InputError):
        for _ in range(_MOST_SEARCHED):
            size = size * _GROWTH + 1
            index = (*(rng.randrange(int(size)) for _ in range(space.heaps - 1)), int(size))
            if (position := space.position(index)) is not None:
                found[index] = int(solver.entries([position])[0])
    return found
