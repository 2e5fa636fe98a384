"""Decide, for all positions at once, that an automaton gives the values of a game with linear moves.

Play stays in the domain, and lowers a measure, so induction applies: the automaton is right if at each position its
output follows from its outputs at the options. Each of these is a sentence of Büchi arithmetic, which is
decidable (Büchi, 1960; Bruyère, Hansel, Michaux and Villemaire, 1994).
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import and_, eq, lt, xor

from bestplay.core.errors import CheckError, brief
from bestplay.verify.linear.automata import Automaton, constant, mapped, member, product, projected, without
from bestplay.verify.linear.forms import Condition, Move, minus, shifted, substitute, variables
from bestplay.verify.linear.points import Point
from bestplay.verify.linear.presburger import UNDEFINED, Presburger
from bestplay.verify.linear.relation import Relation


def require_closure(relation: Relation, logic: Presburger) -> None:
    """Every part of every move from the domain is natural numbers in the domain."""
    for number, move in enumerate(relation.moves):
        for part in move.to:
            needed = [Condition(">=", form) for form in part]
            needed += [condition.substituted(part) for condition in relation.domain]
            for condition in needed:
                forbid(relation, number, [condition.negated()], "leaves the domain", logic)


def require_termination(relation: Relation, measure: Sequence[Point], logic: Presburger) -> None:
    """No part is larger than its position, by the first of the weighted sums in which they differ.

    A move may keep all the sums, but then the next one must lower them.
    """
    level: list[Move] = []
    for number, move in enumerate(relation.moves):
        names = variables(relation.heaps + move.choices)
        heaps = names[: relation.heaps]
        for part in move.to:
            ties: list[Condition] = []
            for weights in measure:
                fall = minus(substitute((*weights, 0), heaps), substitute((*weights, 0), part))
                forbid(relation, number, [*ties, Condition(">=", fall).negated()], "raises the measure", logic)
                ties.append(Condition("==", fall))
            where = (*(condition.substituted(heaps) for condition in relation.domain), *move.where, *ties)
            if logic.solution(where, len(names)):
                level.append(Move(move.choices, where, (part,)))
    for first in level:
        for second in level:
            names = variables(relation.heaps + first.choices + second.choices)
            own, later = names[: relation.heaps + first.choices], names[relation.heaps + first.choices :]
            reached = [substitute(form, own) for form in first.to[0]]
            both = [condition.substituted(own) for condition in first.where]
            both += [condition.substituted(reached + later) for condition in second.where]
            if found := logic.solution(both, len(names)):
                position = brief(relation.position(found[: relation.heaps]))
                raise CheckError(f"the proof does not lower the measure in two moves from the position {position}")


def forbid(relation: Relation, number: int, conditions: Sequence[Condition], fault: str, logic: Presburger) -> None:
    """Require that a move from the domain never satisfies these conditions."""
    move = relation.moves[number]
    names = variables(relation.heaps + move.choices)
    domain = [condition.substituted(names[: relation.heaps]) for condition in relation.domain]
    if found := logic.solution([*domain, *move.where, *conditions], len(names)):
        position = relation.position(found[: relation.heaps])
        raise CheckError(f"move {number} of the proof {fault} at the position {brief(position)}")


def sum_of(relation: Relation, copies: int, nim_heap: bool) -> Relation:
    """The sum of copies of a game, and perhaps of a Nim heap, as one game. Each move must have one part."""
    if copies == 1 and not nim_heap:
        return relation
    size, count = relation.heaps, copies * relation.heaps + nim_heap
    domain, moves = list[Condition](), []
    for first in range(0, copies * size, size):
        domain += [condition.substituted(variables(count)[first : first + size]) for condition in relation.domain]
        for move in relation.moves:
            names = variables(count + move.choices)
            own, after = names[first : first + size] + names[count:], names[:count]
            after[first : first + size] = [substitute(form, own) for form in move.to[0]]
            where = tuple(condition.substituted(own) for condition in move.where)
            moves.append(Move(move.choices, where, (tuple(after),)))
    if nim_heap:
        *others, heap, left = variables(count + 1)
        moves.append(Move(1, (Condition(">=", shifted(minus(heap, left), -1)),), ((*others, left),)))
    return Relation(count, False, domain, moves)


class Induction:
    """The step of the induction. The game must be known to be closed."""

    def __init__(self, game: Relation, claim: Automaton, logic: Presburger) -> None:
        self._game, self._logic, self._work = game, logic, logic.work
        self._claim = mapped(claim, int, self._work)
        self._domain = logic.region(game.domain, game.heaps)
        self._values = list(map(self._values_after, game.moves))

    def require_mex(self, cap: int | None) -> None:
        """Each output is the mex of those of the options, or ``cap`` if that is less."""
        outputs = product(self._domain, self._claim, lambda inside, output: output if inside else 0, self._work)
        self._require_range(cap)
        # A forged output may be huge, but the loop then fails at the first value that no position has.
        for value in range(max(outputs.output) + 1):
            if value != cap:
                equal, greater = self._with_output(partial(eq, value)), self._with_output(partial(lt, value))
                self._refute(self._without_an_option(value, greater, equal), f"no option has the output {value}")

    def require_misere(self) -> None:
        """The output is 0 exactly where there is a move, and none to a position with the output 0."""
        self._require_range(1)
        lost, won = self._with_output(partial(eq, 0)), self._with_output(partial(eq, 1))
        won_without_a_reply, lost_without_a_move = self._without_an_option(0, won, lost), lost
        for movable in self._movable():
            stuck = product(won_without_a_reply, movable, and_, self._work)
            self._refute(stuck, "it has options, and none has the output 0")
            lost_without_a_move = product(lost_without_a_move, movable, without, self._work)
        self._refute(lost_without_a_move, "in misère play a position without a move is won")

    def _require_range(self, cap: int | None) -> None:
        outside = self._with_output(lambda output: output < 0 or (cap is not None and output > cap))
        self._refute(outside, "that is negative or above the cap")

    def _with_output(self, wanted: Callable[[int], bool]) -> Automaton:
        """The positions of the domain with such an output."""
        return product(self._domain, self._claim, lambda inside, own: int(inside and wanted(own)), self._work)

    def _without_an_option(self, value: int, positions: Automaton, forbidden: Automaton) -> Automaton:
        """Those of ``positions`` that have no option of this value. None of ``forbidden`` may have one."""
        for values in self._values:
            if value in values.output:
                reach = projected(
                    mapped(values, lambda own: int(own == value), self._work), self._game.heaps, self._work
                )
                self._refute(product(forbidden, reach, and_, self._work), "so has one of its options")
                positions = product(positions, reach, without, self._work)
        return positions

    def _movable(self) -> Iterator[Automaton]:
        """For each move, the positions that have it."""
        for move in self._game.moves:
            legal = self._logic.region(move.where, self._game.heaps + move.choices)
            yield projected(legal, self._game.heaps, self._work)

    def _values_after(self, move: Move) -> Automaton:
        """From heaps and choices, the XOR of the parts' outputs, or `UNDEFINED` if the move is not legal."""
        count = self._game.heaps + move.choices
        legal = self._logic.region(move.where, count)
        values = constant(0, count)
        for part in move.to:
            values = product(values, self._logic.composed(self._claim, part), xor, self._work)
        return product(legal, values, lambda allowed, value: value if allowed else UNDEFINED, self._work)

    def _refute(self, counterexamples: Automaton, fault: str) -> None:
        if found := member(counterexamples):
            position, output = brief(self._game.position(found)), self._claim.run(found)
            raise CheckError(
                f"the induction fails: the automaton gives {position} the output {output}, but {fault}"
            )
