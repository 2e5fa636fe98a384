"""Hold the linear moves that were read from a function against that function as Python runs it."""

import random
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice, product

from bestplay.core.errors import brief
from bestplay.impartial.games.rules import parts_of
from bestplay.impartial.patterns.inspection import TooSlow, constants_of, cut_short
from bestplay.impartial.proofs.linear import Heaps, OutOfSteps, Relation, Unprovable, allowance
from bestplay.impartial.proofs.presburger import Check
from bestplay.impartial.proofs.reading.relation import read_family, read_rule

_SMALL_POSITIONS, _MOST_STEPS, _MOST_CONSTANTS = 64, 1500, 12
#: In seconds: one call of the function, and the positions of each kind.
_A_CALL, _OF_A_KIND = 0.03, 0.3


def rule_relation(rule: Callable[..., Iterable[Hashable]], heaps: int, on_numbers: bool, check: Check) -> Relation:
    """Raises `Unprovable`."""
    relation = read_rule(rule, heaps, on_numbers, check)
    _compare(relation, rule, on_numbers, constants_of(rule), check)
    return relation


def index_relation(family: Callable[..., Hashable], heaps: int, on_numbers: bool, check: Check) -> Relation:
    """Raises `Unprovable`."""

    def positions(index: Hashable) -> list[Hashable]:
        return [] if (position := family(index)) is None else [position]

    relation = read_family(family, heaps, on_numbers, check)
    _compare(relation, positions, on_numbers, constants_of(family), check)
    return relation


def _compare(
    relation: Relation,
    moves: Callable[..., Iterable[Hashable]],
    on_numbers: bool,
    constants: list[int],
    check: Check,
) -> None:
    """The heaps grow gradually, and no further once the function is slow or has many options."""

    def in_python(position: Hashable) -> set[tuple[Hashable, ...]]:
        return {parts_of(option) for option in islice(moves(position), 10 * _MOST_STEPS)}

    for positions in (_small(relation.heaps), _growing(relation, constants)):
        deadline = time.perf_counter() + _OF_A_KIND
        for heaps in positions:
            check()
            position = heaps[0] if on_numbers else heaps
            try:
                read = {
                    tuple(map(relation.position, own)) for own in relation.options(heaps, allowance(_MOST_STEPS))
                }
                given = cut_short(lambda: in_python(position), _A_CALL)  # noqa: B023
            except (OutOfSteps, TooSlow, MemoryError):
                break
            except Exception:
                if relation.faults:  # whether those matter is decided later
                    continue
                raise Unprovable(f"the function raises an exception at {brief(position)}") from None
            if given != read:
                raise Unprovable(f"the moves that were read from the function are not its own at {brief(position)}")
            if time.perf_counter() > deadline:
                break


def _small(heaps: int) -> Iterator[Heaps]:
    rng, side = random.Random(0), max(round(_SMALL_POSITIONS ** (1 / heaps)), 2)
    for position in islice(product(range(side), repeat=heaps), _SMALL_POSITIONS):
        other = rng.sample(range(3 * heaps + 6), heaps)
        yield from (position, tuple(other), tuple(sorted(other)))


def _growing(relation: Relation, constants: list[int]) -> Iterator[Heaps]:
    rng = random.Random(0)
    own = {abs(form[-1]) for move in relation.moves for _, form in move.where}
    large = sorted(constant for constant in own.union(constants) if constant > 16)[-_MOST_CONSTANTS:]
    sizes = {size for constant in large for size in (constant - 1, constant, constant + 1, 2 * constant + 3)}
    for size in sorted(sizes.union(rng.randrange(4**power, 2 * 4**power) for power in range(2, 31))):
        heaps = [size, *(rng.randrange(size) for _ in range(relation.heaps - 1))]
        yield from dict.fromkeys((tuple(heaps), tuple(sorted(heaps))))
