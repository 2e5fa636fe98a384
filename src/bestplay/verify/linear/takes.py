"""Decide that linear moves on one heap are exactly those of a take-and-break game.

For each number of parts, both sides give a set of tuples: the stones taken, and the non-empty heaps that are left,
in rising order. The two sets are built as automata, and compared.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise, permutations
from operator import and_, or_

from bestplay.core.errors import CheckError, brief
from bestplay.verify.linear.automata import (
    Automaton,
    constant,
    explore,
    member,
    product,
    projected,
    rewired,
    without,
)
from bestplay.verify.linear.forms import Condition, Move, added, minus, shifted, substitute, variables
from bestplay.verify.linear.induction import forbid, require_closure
from bestplay.verify.linear.presburger import Presburger
from bestplay.verify.linear.relation import Relation
from bestplay.verify.work import Work

#: Closed intervals in rising order, with gaps between them.
Intervals = tuple[tuple[int, int], ...]


def merged(intervals: Iterable[tuple[int, int]]) -> Intervals:
    found: list[tuple[int, int]] = []
    for low, high in sorted(intervals):
        if found and low <= found[-1][1] + 1:
            found[-1] = found[-1][0], max(found[-1][1], high)
        else:
            found.append((low, high))
    return tuple(found)


def require_same_moves(relation: Relation, takes: Mapping[int, Intervals], unequal: bool) -> None:
    """``takes`` has, for a number of non-empty heaps, the numbers of stones that a move which leaves them takes."""
    logic = Presburger()
    require_closure(relation, logic)
    subtractions: dict[int, set[int]] = {0: set(), 1: set()}
    others = []
    for number, move in enumerate(relation.moves):
        heap = variables(1 + move.choices)[0]
        taken = minus(heap, *(form for (form,) in move.to))
        forbid(relation, number, [Condition("==", heap)], "can be made without a stone", logic)
        forbid(relation, number, [Condition(">=", taken).negated()], "adds stones", logic)
        if found := _as_subtraction(move, logic):
            for count, take in found:
                subtractions[count].add(take)
        else:
            others.append(_takes_and_parts(move, logic))
    for count in range(max([1, *takes, *(len(move.to) for move in relation.moves)]) + 1):
        stated, settled = takes.get(count, ()), sorted(subtractions.get(count, ()))
        for take in settled:
            place = bisect_right(stated, take, key=lambda interval: interval[0])
            if not place or take > stated[place - 1][1]:
                raise _difference((take, *[1] * count), "the proof's moves", "its takes")
        shapes, made = _shapes(count, logic), _leaving(others, count, logic.work)
        made = product(made, shapes, and_, logic.work)
        if unequal and count == 2:
            shapes = product(shapes, logic.region([Condition("!=", (0, 1, -1, 0))], 3), and_, logic.work)
        if any(made.output):
            allowed = product(shapes, _taking(stated, count, logic.work), and_, logic.work)
            if extra := member(product(made, allowed, without, logic.work)):
                raise _difference(extra, "the proof's moves", "its takes")
        needed = product(shapes, _taking(_except(stated, settled), count, logic.work), and_, logic.work)
        if missing := member(product(needed, made, without, logic.work)):
            raise _difference(missing, "the proof's takes", "its moves")


def _difference(found: Sequence[int], having: str, lacking: str) -> CheckError:
    parts = brief(list(found[1:]))
    return CheckError(f"{having} let the heap {sum(found):,} become the heaps {parts}, and {lacking} do not")


def _as_subtraction(move: Move, logic: Presburger) -> list[tuple[int, int]]:
    """The numbers of parts and the take, if the move is no more than a subtraction. No part may be negative.

    A rule may have thousands of these, which are too many for automata.
    """
    match move:
        case Move(0, where, ()):
            first = logic.solution(where, 1)
            if first and not logic.solution([*where, Condition("!=", (1, -first[0]))], 1):
                return [(0, first[0])]
        case Move(0, where, (((1, change),),)) if change < 0:
            larger = Condition(">=", (1, change - 1))
            if not any(logic.solution([larger, condition.negated()], 1) for condition in where):
                empties = all(condition.holds([-change]) for condition in where)
                return [(0, -change), (1, -change)] if empties else [(1, -change)]
    return []


def _takes_and_parts(move: Move, logic: Presburger) -> Automaton:
    """The set of the stones that a move takes with the parts that it leaves, empty or not, in its own order."""
    count = 1 + len(move.to)
    names = variables(count + move.choices)
    own = [added(names[:count]), *names[count:]]
    conditions = [
        Condition("==", minus(substitute(form, own), name))
        for (form,), name in zip(move.to, names[1:count], strict=True)
    ]
    conditions += [condition.substituted(own) for condition in move.where]
    return projected(logic.region(conditions, len(names)), count, logic.work)


def _leaving(moves: Iterable[Automaton], count: int, work: Work) -> Automaton:
    """The takes with ``count`` of the parts of one of these moves, in any order, if its other parts are empty."""
    union = constant(0, 1 + count)
    for move in moves:
        for places in permutations(range(1, move.letters.bit_length() - 1), count):
            union = product(union, rewired(move, (0, *places), work), or_, work)
    return union


def _shapes(count: int, logic: Presburger) -> Automaton:
    """Any take, and non-empty heaps in rising order."""
    parts = variables(1 + count)[1:]
    forms = [shifted(part, -1) for part in parts[:1]] + [minus(later, part) for part, later in pairwise(parts)]
    return logic.region([Condition(">=", form) for form in forms], 1 + count)


def _taking(takes: Intervals, count: int, work: Work) -> Automaton:
    """One of the takes, and any ``count`` heaps. A state is the intervals for the take's remaining digits."""

    def after(intervals: Intervals, digit: int) -> Intervals:
        work.spend(5 * len(intervals))
        halves = (((low - digit + 1) // 2, (high - digit) // 2) for low, high in intervals)
        return merged((low, high) for low, high in halves if low <= high)

    return explore(
        takes,
        lambda intervals: [after(intervals, 0), after(intervals, 1)] * 2**count,
        lambda intervals: int(bool(intervals) and intervals[0][0] == 0),
        work,
    )


def _except(intervals: Intervals, numbers: Sequence[int]) -> Intervals:
    """The numbers must be in rising order."""
    pieces = []
    for low, high in intervals:
        cuts = [low - 1, *numbers[bisect_left(numbers, low) : bisect_right(numbers, high)], high + 1]
        pieces += [(cut + 1, following - 1) for cut, following in pairwise(cuts) if following - cut > 1]
    return tuple(pieces)
