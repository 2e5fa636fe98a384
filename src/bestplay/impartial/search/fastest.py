"""Searches that start in Python, and go on in machine code if they are long and the rule compiles."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bestplay.compiled.handover import Compiled, Relay, fastest
from bestplay.core.budget import Budget
from bestplay.core.throttle import Throttle
from bestplay.impartial.games.rules import Positions, Replies, Rules, listed
from bestplay.impartial.games.whole import NO_PARTS
from bestplay.impartial.search.evidence import Outcomes, Searched, Table
from bestplay.impartial.search.grundy import GrundySearch
from bestplay.impartial.search.outcomes import Question, all_outcomes, best_play, first_proof

if TYPE_CHECKING:
    from bestplay.impartial.compiled.values import CompiledValues


def _stage(budget: Budget) -> tuple[str, bool]:
    """A search's name in the checkpoint, and whether it has been saved there."""
    if budget.checkpoint is None:
        return "", False
    stage = budget.checkpoint.fresh_name("search")
    return stage, budget.checkpoint.has(f"{stage} ")


@contextmanager
def _noting_users_rules(rules: Iterable[Rules], budget: Budget) -> Iterator[None]:
    """A note on a named game would point into this package."""
    note = budget.note
    try:
        yield
    finally:
        if all(own.on_heaps is not None for own in rules):
            budget.note = note


class ValueSearch(Searched):
    """The Grundy values of any positions, in one table. It is quickest to ask `values` for many at once."""

    def __init__(self, rules: Rules, throttle: Throttle) -> None:
        self.rules, self._throttle = rules, throttle
        self._plain, self._relay = GrundySearch(rules, throttle), Relay(self._prepare)
        self._searched: Searched = self._plain  # whichever has solved all the starts
        self._starts: list[Hashable] = []
        self._moved_from: list[Hashable] = []

    def _prepare(self, budget: Budget) -> "CompiledValues":
        from bestplay.impartial.compiled.values import CompiledValues

        return CompiledValues(self.rules, self._starts, self._throttle)

    def values(self, positions: Positions) -> NDArray[np.int64]:
        return self._ask(listed(positions), *_stage(self._throttle.budget))

    def tabulated(self, positions: Sequence[Hashable], is_saved: bool) -> NDArray[np.int64]:
        """`values`, for a caller that wants no evidence, so that earlier questions need not be kept."""
        self._starts = []
        return self._ask(positions, *(_stage(self._throttle.budget) if is_saved else ("", False)))

    def value(self, position: Hashable) -> int:
        known = self._searched.known(position)
        return int(self._ask([position], "", False)[0]) if known is None else known

    def _ask(self, starts: Sequence[Hashable], stage: str, is_saved: bool) -> NDArray[np.int64]:
        """The stage is empty for a question that is not to be saved."""
        if not starts:
            return np.zeros(0, np.int64)
        self._starts += starts

        def in_python(throttle: Throttle) -> NDArray[np.int64]:
            self._plain.throttle = throttle
            asked = starts if self._searched is self._plain and self._plain.size() else self._starts
            try:
                found, self._searched = self._plain.values(asked), self._plain
            except BaseException:
                self._plain.clear()
                raise
            return found.astype(np.int64)

        def compiled(code: "CompiledValues", throttle: Throttle) -> NDArray[np.int64]:
            found, self._searched = code.solve(starts if self._searched is code else self._starts, stage), code
            return found

        with _noting_users_rules([self.rules], self._throttle.budget):
            if is_saved:
                self._relay.hurry(self._throttle.budget)
            return self._relay.ask(self._throttle, in_python, compiled)[-len(starts) :]

    def replies(self, position: Hashable, target: int) -> Replies:
        self._moved_from.append(position)
        return self._searched.replies(position, target)

    def known(self, position: Hashable) -> int | None:
        return self._searched.known(position)

    def length(self, position: Hashable) -> int | None:
        return self._searched.length(position)

    def size(self) -> int:
        return self._searched.size()

    def table(self) -> Table:
        return self._searched.table()

    def evidence(self, starts: Sequence[Hashable] = (), in_sample: Iterable[Hashable] = ()) -> dict[str, object]:
        return super().evidence(starts or self._starts, [*in_sample, *self._moved_from])


def outcomes_in_python(question: Question, throttle: Throttle, has_cycle: bool = False) -> Outcomes:
    whole, starts, misere, winner_only, by_values = question
    if winner_only:
        values = ValueSearch(whole.rules[0], Throttle(throttle.budget)) if by_values else None
        return first_proof(question, throttle, values)
    if has_cycle:
        return Outcomes(question, all_outcomes(whole, starts, misere, throttle))
    return best_play(question, throttle)


def outcomes(question: Question, budget: Budget) -> Outcomes:
    """Who wins from each start, in one table."""
    if all(state == NO_PARTS for state in question.starts):
        return outcomes_in_python(question, Throttle(budget))
    stage, is_saved = _stage(budget)

    def prepare() -> Compiled[Outcomes]:
        from bestplay.impartial.compiled.outcomes import CompiledOutcomes

        return CompiledOutcomes(question, budget, stage)

    with _noting_users_rules(question.whole.rules, budget):
        return fastest(budget, lambda throttle: outcomes_in_python(question, throttle), prepare, is_saved)
