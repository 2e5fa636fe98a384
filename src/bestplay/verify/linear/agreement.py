"""Hold linear moves against the Python rule that they stand for, at as many positions as is safe.

No finite test shows that the two agree everywhere. This one tries the smallest positions, and then climbs: each
heap on its own, and all of them together, through every power of 2 and past every number that rule or moves
mention. A climb ends where the rule gets slow, or has many options.
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from bestplay.core.errors import CheckError, InputError, brief
from bestplay.impartial.games.rules import Rules, Sum
from bestplay.verify.calls import HARMLESS, options_if_quick
from bestplay.verify.linear.constants import constants_of_moves, constants_of_rule
from bestplay.verify.linear.forms import Condition, variables
from bestplay.verify.linear.points import Point, Points
from bestplay.verify.linear.relation import Option, Relation
from bestplay.verify.report import Findings
from bestplay.verify.work import Undecided, Work

_SMALL_POSITIONS, _SMALL_TOTALS = 400, 130
_HIGHEST_BITS = 62  # of a heap, unless a constant is larger
_OPTIONS = 5000  # of a position on a climb, beyond one for each move
_SMALL_OPTIONS = 100_000  # of a small position, where the rule may also be filling a cache
_LARGEST_STEP = 8  # the factor by which a heap may exceed the largest so far
_MOST_CONSTANTS = 300
_STEPS = 1_000_000  # for the small positions, for all the climbs, and for trying each move
_LARGEST_SUSPECT = 2**20  # a constant of the rule alone that is worth a position with as many options


def compare(rules: Rules, relation: Relation, findings: Findings) -> None:
    """Raises `Undecided` if not even the small positions can be compared."""
    comparison = _Comparison(rules, relation)
    comparison.at_small_positions()
    stated = constants_of_moves(relation)
    suspects = sorted(own for own in constants_of_rule(rules.moves) if stated.isdisjoint((own - 1, own, own + 1)))
    heaps = range(relation.heaps)
    directions = dict.fromkeys([*((heap,) for heap in heaps), tuple(heaps)])
    sizes = comparison.sizes(sorted(stated), suspects)
    reach = {growing: comparison.climb(growing, sizes, Work(_STEPS // len(directions))) for growing in directions}
    comparison.at_each_move(min(reach.values()))
    work = Work(2 * _LARGEST_SUSPECT)
    for suspect in suspects:
        for heap in heaps:
            if reach[heap,] <= suspect <= _LARGEST_SUSPECT:
                comparison.leap(heap, reach[heap,], suspect + 1, work)
    largest = list(map(max, zip(*comparison.compared, strict=True)))
    count = len(comparison.compared)
    findings.confirm(f"the rule has the proof's moves at {count:,} positions, with heaps of up to {max(largest):,}")
    findings.leave_unconfirmed("that the Python rule has these moves at the other positions")
    if beyond := [suspect for suspect in suspects if suspect >= max(min(largest), _SMALL_TOTALS)]:
        findings.leave_unconfirmed(
            f"what the rule does near {beyond[0]:,}, a number that it has and the proof has not"
        )


class _Comparison:
    def __init__(self, rules: Rules, relation: Relation) -> None:
        self._rules, self._relation, self._random = rules, relation, random.Random(0)
        self._domain = Points(relation.domain, 0, relation.heaps)
        self._options = _OPTIONS + len(relation.moves)
        self.compared: set[Point] = set()

    def at_small_positions(self) -> None:
        work = Work(_STEPS)
        with suppress(Undecided):
            for point in islice(self._by_total(work), _SMALL_POSITIONS):
                if max(point) > HARMLESS or not self._agree(point, _SMALL_OPTIONS, work):
                    break
        if not self.compared:
            raise Undecided("its domain has no position at which the rule can safely be tried")

    def _by_total(self, work: Work) -> Iterator[Point]:
        """The domain's positions by the sum of their heaps, which is the first variable here."""
        count = self._relation.heaps
        domain = [condition.substituted(variables(count + 1)[1:]) for condition in self._relation.domain]
        points = Points([*domain, Condition("==", (-1, *[1] * count, 0))], 0, count + 1)
        least = None
        for total, *heaps in points.extending((), work):
            least = total if least is None else least
            if total >= least + _SMALL_TOTALS:
                return
            yield tuple(heaps)

    def sizes(self, stated: Sequence[int], suspects: Sequence[int]) -> list[int]:
        """The rungs of a climb: a few between each two powers of 2, and those around the constants."""
        room = max(10, min(_MOST_CONSTANTS, 30_000 // (1 + len(self._relation.moves))))
        constants = [own for some in (stated, suspects) for own in self._some(some, room)]
        sizes = [constant + offset for constant in constants for offset in (-1, 0, 1, 2) if constant]
        for bits in range(max(_HIGHEST_BITS, max(sizes, default=0).bit_length() + 1)):
            sizes += [self._random.randrange(2**bits, 2 ** (bits + 1)) for _ in range(6 if bits < 6 else 2)]
        return sorted(sizes)

    def _some(self, constants: Sequence[int], room: int) -> Sequence[int]:
        return constants if len(constants) <= room else [*self._random.sample(constants, room), constants[-1]]

    def climb(self, growing: Sequence[int], sizes: Iterable[int], work: Work) -> int:
        """Gives the largest heap that was reached."""
        reached = 0
        with suppress(Undecided):
            for size in sizes:
                point = self._near(growing, size)
                if point is not None and max(point) <= max(HARMLESS, _LARGEST_STEP * reached):
                    if not self._agree(point, self._options, work):
                        break
                    reached = max(reached, *point)
        return reached

    def leap(self, heap: int, reached: int, goal: int, work: Work) -> None:
        """Go on to a constant that the rule has and the moves lack, though the options get many."""
        shifts = [shift for shift in range(goal.bit_length()) if shift % 3 == 0 and goal >> shift > reached]
        with suppress(Undecided):
            for shift in reversed(shifts):
                point = self._near([heap], goal >> shift)
                if point is None or max(point) > 2 * goal or work.left < goal:
                    return
                if not self._agree(point, self._options + 3 * max(point) // 2, work):
                    return

    def at_each_move(self, reached: int) -> None:
        """A small position for each move, since its conditions may tie the heaps in a way that no climb meets."""
        heaps, work = self._relation.heaps, Work(_STEPS // 4)
        with suppress(Undecided):
            for move in self._relation.moves:
                names = variables(heaps + move.choices)
                domain = [condition.substituted(names[:heaps]) for condition in self._relation.domain]
                point = _first(Points([*domain, *move.where], 0, len(names)), None)
                if point is not None and max(point[:heaps]) <= max(HARMLESS, reached):
                    self._agree(point[:heaps], self._options, work)

    def _near(self, growing: Sequence[int], size: int) -> Point | None:
        """A position of the domain in which, if it allows, these heaps are about that size and the others small."""
        wanted = [self._random.randint(0, min(size, 5)) for _ in range(self._relation.heaps)]
        for heap in growing:
            wanted[heap] = self._random.choice([size, self._random.randint(size // 4, size)])
        wanted[self._random.choice(growing)] = size
        return _first(self._domain, tuple(wanted))

    def _agree(self, point: Point, most: int, work: Work) -> bool:
        """Require the same options. False if they are more than about ``most``, or the rule is slow."""
        if point in self.compared:
            return True
        position, stated, allowance = self._relation.position(point), set[Option](), Work(4 * most)
        complete = False
        with suppress(Undecided):
            for option in self._relation.options(point, allowance):
                stated.add(option)
                if len(stated) > most:
                    break
            complete = len(stated) <= most
        work.spend(4 * most - allowance.left)
        if not complete and max(point) > _LARGEST_SUSPECT * 2:  # the rule may be about to list them all
            return False
        try:
            actual = options_if_quick(self._rules, position, most)
        except InputError as error:
            raise CheckError(f"the proof's domain has a position that the rule does not take: {error}") from None
        if actual is None:
            return False
        for option in stated - actual:
            raise CheckError(f"the proof has a move {_in_words(position, option)}, and the rule has not")
        for option in actual - stated if complete else ():
            raise CheckError(f"the rule has a move {_in_words(position, option)}, and the proof has not")
        if complete:
            self.compared.add(point)
        return complete


def _first(points: Points, start: Point | None) -> Point | None:
    with suppress(Undecided):
        return next(points.extending((), Work(200), start), None)
    return None


def _in_words(position: object, option: Option) -> str:
    return f"from {brief(position)} to {brief(option[0] if len(option) == 1 else Sum(*option))}"
