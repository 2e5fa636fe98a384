"""Who wins a game taken as a whole, by machine code. Play must not go round in a cycle."""

import operator
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import cast

from bestplay.compiled import intrinsics
from bestplay.compiled.compiler.context import RAISES, Obstacle
from bestplay.compiled.kernel import Kernel, LeftToPython
from bestplay.core.budget import Budget, Stop
from bestplay.core.errors import InputError
from bestplay.core.throttle import Throttle
from bestplay.impartial.compiled.engine import Engine, Entries
from bestplay.impartial.compiled.kernels import SPLITS, Task, length_in
from bestplay.impartial.compiled.sums import Rule, has_a_move, on_sums
from bestplay.impartial.games.whole import NO_PARTS, Whole
from bestplay.impartial.search.evidence import Outcomes, Table
from bestplay.impartial.search.outcomes import Question, beside_analysis

#: How many positions the kernel expands for each position of the analysis beside it.
_STEPS_A_STATE = 1024
_SEVERAL_RULES = Obstacle("a sum of several games is played as one")
_CANCELS = Obstacle("equal parts cancel")
_BY_VALUES = Obstacle("a move splits a position, and then only the values of the parts compile")
_UNSORTED = Obstacle("the parts of a sum cannot be sorted")


class _Lengths(Mapping[Hashable, int | None]):
    """An engine's table, by the states of `Whole`. With ``of_sums`` its positions are tuples of parts."""

    def __init__(self, whole: Whole, engine: Engine, of_sums: bool) -> None:
        self._whole, self.engine, self._of_sums = Whole(whole.rules), engine, of_sums

    def positions(self, states: Sequence[Hashable]) -> list[Hashable]:
        """The state without parts is no position of the plain rule, and is left out."""
        return _positions(self._whole, states, self._of_sums)

    def __getitem__(self, state: Hashable) -> int:
        if state == NO_PARTS:
            return 0
        if not (entry := self.engine.entry(self.positions([state])[0])):
            raise KeyError(state)
        return length_in(entry)

    def __len__(self) -> int:
        return len(self.engine.table)

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self.in_rows(self.engine.table.rows()))

    def in_rows(self, rows: Entries) -> dict[Hashable, int | None]:
        states, entries = self.engine.read(rows)
        if self._of_sums:
            states = [self._whole.state((0, part) for part in cast(tuple[Hashable, ...], own)) for own in states]
        lengths = zip(states, map(length_in, entries.tolist()), strict=True)
        return {state: length for state, length in lengths if state != NO_PARTS}


def _positions(whole: Whole, states: Sequence[Hashable], of_sums: bool) -> list[Hashable]:
    if not of_sums:
        return [state for state in states if state != NO_PARTS]
    options = whole.rules[0].options
    return [tuple(sorted(part for _, part in whole.parts(own) if has_a_move(options, part))) for own in states]


def _sorting(rule: Rule) -> Rule:
    """The faults of the user's rule are explained by now, so a `TypeError` comes from sorting."""

    def options(position: Hashable) -> Iterator[object]:
        try:
            yield from rule(position)
        except TypeError:
            raise LeftToPython(_UNSORTED) from None

    return options


class _Tabled(Outcomes):
    lengths: _Lengths

    def lengths_of(self, states: Sequence[Hashable]) -> list[int | None]:
        positions = self.lengths.positions([state for state in states if state != NO_PARTS])
        entries = iter(self.lengths.engine.solve(positions, Throttle(Budget())).tolist())
        return [0 if state == NO_PARTS else length_in(next(entries)) for state in states]

    def proof(self, starts: Sequence[Hashable], exact: bool, most: int) -> Table | None:
        engine, positions = self.lengths.engine, self.lengths.positions(starts)
        if exact:
            return self.lengths.in_rows(engine.table.rows()) if len(engine.table) <= most else None
        try:
            rows = engine.proof(positions, most)
        except (LeftToPython, Stop):
            return super().proof(starts, exact, most)
        return None if rows is None else self.lengths.in_rows(rows)


class CompiledOutcomes:
    """Once a move splits a position, the search starts again with sums for its positions.

    A search for the winner alone may never need the position at which a rule fails, so it leaves faults to Python.
    """

    def __init__(self, question: Question, budget: Budget, stage: str) -> None:
        self._question, self._budget, self._stage = question, budget, stage
        whole = question.whole
        if len(whole.rules) > 1:
            raise LeftToPython(_SEVERAL_RULES)
        try:
            self._build(of_sums=any(whole.several(state) and state != NO_PARTS for state in question.starts))
        except LeftToPython as error:
            self._take_up_sums(error)

    def _take_up_sums(self, error: LeftToPython) -> None:
        if error.obstacle.reason != SPLITS:
            raise error
        if self._question.by_values:
            raise LeftToPython(_BY_VALUES) from None
        self._build(of_sums=True)

    def _build(self, of_sums: bool) -> None:
        whole, starts, misere, winner_only, _ = self._question
        rules = whole.rules[0]
        rule: Rule = rules.moves
        options: Rule = rules.options
        self._name = (
            f"{self._stage} for {'misere' if misere else 'normal'} {'winners' if winner_only else 'lengths'}"
        )
        if of_sums:
            if rules.cancels:
                raise LeftToPython(_CANCELS)
            rule, options = on_sums(rule, intrinsics.options), _sorting(on_sums(options, operator.call))
            self._name += " of sums"
        try:
            self._starts = _positions(whole, starts, of_sums)
            self._engine = Engine(Task(rule, False, misere, winner_only), options, self._starts, self._budget)
        except InputError:
            if not winner_only:
                raise
            raise LeftToPython(Obstacle(RAISES)) from None
        except TypeError:
            raise LeftToPython(_UNSORTED) from None
        self._lengths = _Lengths(whole, self._engine, of_sums)

    @property
    def kernel(self) -> Kernel:
        return self._engine.kernel

    def solve(self, throttle: Throttle) -> Outcomes:
        counted = throttle.budget.iterations
        while True:
            try:
                with self._engine.keeping(self._name):
                    found = self._search(throttle)
                self._engine.try_out()
                return found
            except LeftToPython as error:
                self._take_up_sums(error)
                throttle.budget.iterations = counted

    def _search(self, throttle: Throttle) -> Outcomes:
        question = self._question
        if not question.winner_only:
            self._engine.solve(self._starts, throttle)
            return _Tabled(question, self._lengths)
        unsolved = self._starts

        def advance(states: int) -> bool:
            nonlocal unsolved
            try:
                unsolved = unsolved[len(self._engine.solve(unsolved, throttle, states * _STEPS_A_STATE)) :]
            except InputError:
                raise LeftToPython(Obstacle(RAISES)) from None
            return not unsolved

        return beside_analysis(question, throttle, advance) or _Tabled(question, self._lengths)
