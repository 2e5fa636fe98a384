"""Finite automata that read several natural numbers side by side in base 2, least significant digit first.

Digit i of a letter belongs to number i. Every automaton here keeps its output on the letter 0, so leading zeros do
not matter, and it computes a function of the numbers. Products and projections then give the connectives and the
quantifiers of a logic (Büchi, 1960; Bruyère, Hansel, Michaux and Villemaire, 1994).
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import TypeVar

from bestplay.verify.work import Undecided, Work

State = TypeVar("State", bound=Hashable)

MOST_STATES = 100_000

_STEPS_FOR_A_STATE = 20  # what a state costs apart from its transitions, which are a step each
_COMPARED_IN_A_STEP = 8  # transitions, in a round of minimisation


@dataclass(frozen=True, eq=False)
class Automaton:
    """Deterministic, with the start state 0. One that stands for a set has the outputs 1 and 0."""

    next: Sequence[Sequence[int]]
    output: Sequence[int]

    @property
    def letters(self) -> int:
        return len(self.next[0])

    def run(self, numbers: Sequence[int], state: int = 0) -> int:
        """The output for these natural numbers."""
        for place in range(max(numbers, default=0).bit_length()):
            state = self.next[state][letter_at(numbers, place)]
        return self.output[state]


def letter_at(numbers: Sequence[int], place: int) -> int:
    letter = 0
    for number in reversed(numbers):
        letter = 2 * letter + (number >> place & 1)
    return letter


def constant(output: int, count: int) -> Automaton:
    """Gives the same output for any ``count`` numbers."""
    return Automaton([[0] * 2**count], [output])


def explore(
    start: State, following: Callable[[State], Iterable[State]], output: Callable[[State], int], work: Work
) -> Automaton:
    """The minimal automaton, from a description. ``following`` gives a state's successor for each letter."""
    numbers, states, rows = {start: 0}, [start], []
    for state in states:
        successors = list(following(state))
        work.spend(len(successors) + _STEPS_FOR_A_STATE)
        for successor in dict.fromkeys(successors):
            if successor not in numbers:
                numbers[successor] = len(states)
                states.append(successor)
        if len(states) > MOST_STATES:
            raise Undecided(f"its check needs an automaton of more than {MOST_STATES:,} states")
        rows.append(list(map(numbers.__getitem__, successors)))
    return minimised(Automaton(rows, [output(state) for state in states]), work)


def minimised(automaton: Automaton, work: Work) -> Automaton:
    """Split blocks of states until their members agree on every successor's block (Moore, 1956)."""
    successors = [itemgetter(*row) for row in automaton.next]
    blocks = _numbered(automaton.output)
    while True:
        work.spend(len(blocks) * (2 + automaton.letters // _COMPARED_IN_A_STEP))
        refined = _numbered(zip(blocks, [own(blocks) for own in successors], strict=True))
        if refined == blocks:
            break
        blocks = refined
    members = dict(zip(blocks, range(len(blocks)), strict=True)).values()
    rows = [list(map(blocks.__getitem__, automaton.next[state])) for state in members]
    return Automaton(rows, [automaton.output[state] for state in members])


def _numbered(things: Iterable[Hashable]) -> list[int]:
    """Equal things get the same number, in the order of their first appearance."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(thing, len(numbers)) for thing in things]


def mapped(automaton: Automaton, change: Callable[[int], int], work: Work) -> Automaton:
    return minimised(Automaton(automaton.next, [change(output) for output in automaton.output]), work)


def product(first: Automaton, second: Automaton, combine: Callable[[int, int], int], work: Work) -> Automaton:
    return explore(
        (0, 0),
        lambda pair: zip(first.next[pair[0]], second.next[pair[1]], strict=True),
        lambda pair: combine(first.output[pair[0]], second.output[pair[1]]),
        work,
    )


def without(kept: int, removed: int) -> int:
    """For `product`: the difference of two sets."""
    return int(kept and not removed)


def rewired(automaton: Automaton, places: Sequence[int], work: Work) -> Automaton:
    """Reads a number for each of ``places``, and hands it on as that number. The others are 0."""
    letters = [0]
    for place in places:
        letters += [letter + (1 << place) for letter in letters]
    return explore(
        0, lambda state: map(automaton.next[state].__getitem__, letters), automaton.output.__getitem__, work
    )


def projected(automaton: Automaton, count: int, work: Work) -> Automaton:
    """The set of the first ``count`` numbers for which some values of the others make a member.

    This is the subset construction. The others may have more digits, so a state counts as accepting if an accepting
    one can be reached from it while the first numbers read zeros.
    """
    letters = 2**count
    if automaton.letters == letters:
        return automaton
    work.spend(len(automaton.next) * automaton.letters)
    members = {state for state, output in enumerate(automaton.output) if output}
    accepting = _leading_to(members, [row[::letters] for row in automaton.next])
    alive = _leading_to(members, automaton.next)
    successors = [[alive.intersection(row[letter::letters]) for letter in range(letters)] for row in automaton.next]
    nothing = [frozenset[int]()] * letters

    def following(states: frozenset[int]) -> Iterable[frozenset[int]]:
        work.spend(len(states) * letters)
        return map(frozenset.union, nothing, *(successors[state] for state in states))

    return explore(frozenset([0]), following, lambda states: int(not accepting.isdisjoint(states)), work)


def _leading_to(targets: Iterable[int], rows: Sequence[Sequence[int]]) -> frozenset[int]:
    """The states from which one of the targets can be reached."""
    sources: list[list[int]] = [[] for _ in rows]
    for state, row in enumerate(rows):
        for successor in set(row):
            sources[successor].append(state)
    found = set(targets)
    waiting = list(found)
    while waiting:
        new = set(sources[waiting.pop()]) - found
        found |= new
        waiting += new
    return frozenset(found)


def member(automaton: Automaton) -> tuple[int, ...] | None:
    """Numbers with the fewest digits whose output is not 0, or None if the set is empty."""
    if not any(automaton.output):
        return None
    arrivals: dict[int, tuple[int, int]] = {0: (0, 0)}  # the state before, and the letter
    states = [0]
    for state in states:
        if automaton.output[state]:
            numbers = [0] * (automaton.letters.bit_length() - 1)
            while state:
                state, letter = arrivals[state]
                numbers = [2 * number + (letter >> own & 1) for own, number in enumerate(numbers)]
            return tuple(numbers)
        for letter, successor in enumerate(automaton.next[state]):
            if successor not in arrivals:
                arrivals[successor] = state, letter
                states.append(successor)
    return None
