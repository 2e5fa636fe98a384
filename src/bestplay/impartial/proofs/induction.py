"""Decide whether an automaton gives the values of a game at all positions.

In a game that ends, the values are the only function that is the mex of its own values at each position's options.
Whether an automaton is such a function is a statement of Presburger arithmetic with that automaton in it, which is
decidable (Bruyère, Hansel, Michaux and Villemaire, 1994).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from operator import and_

from bestplay.impartial.proofs.automata import Automaton
from bestplay.impartial.proofs.domains import Domain, Weights
from bestplay.impartial.proofs.linear import (
    Condition,
    Form,
    Heaps,
    Move,
    Relation,
    minus,
    plus,
    stored_conditions,
    substituted,
    variables,
)
from bestplay.impartial.proofs.presburger import Check, option_values, satisfying, union

VERSION = 1
#: How many numbers the automaton of a proof may read.
MOST_TRACKS = 7


@dataclass(frozen=True, eq=False)
class Claim:
    """What an automaton is to give, for a rule that is known to end within its domain.

    Attributes:
        parts: The game is the sum of so many positions of the rule.
        nim_heap: Whether a heap of Nim is added to it. The sum is lost just when that heap is the game's value.
        cap: The output is the value, or this if that is less. With 1 it only tells who wins. None is no cap.
    """

    relation: Relation
    domain: Domain
    measure: Sequence[Weights]
    misere: bool = False
    parts: int = 1
    nim_heap: bool = False
    cap: int | None = 1

    @property
    def tracks(self) -> int:
        return self.parts * self.relation.heaps + self.nim_heap

    def _heaps_of(self, part: int, choices: int) -> list[Form]:
        return variables(self.tracks + choices)[part * self.relation.heaps :][: self.relation.heaps]

    @cached_property
    def conditions(self) -> Domain:
        """The domain of the whole sum."""
        return tuple(own.after(self._heaps_of(part, 0)) for part in range(self.parts) for own in self.domain)

    def moves_in(self, part: int) -> list[Move]:
        """The rule's moves, as moves of the whole sum."""
        if self.tracks == self.relation.heaps:
            return list(self.relation.moves)
        moves, first = [], part * self.relation.heaps
        for move in self.relation.moves:
            everything = variables(self.tracks + move.choices)
            own, after = self._heaps_of(part, move.choices) + everything[self.tracks :], everything[: self.tracks]
            after[first : first + self.relation.heaps] = [substituted(form, own) for form in move.to[0]]
            moves.append(
                Move(move.choices, tuple(condition.after(own) for condition in move.where), (tuple(after),))
            )
        return moves

    @cached_property
    def moves(self) -> list[Move]:
        moves = [move for part in range(self.parts) for move in self.moves_in(part)]
        if self.nim_heap:
            *others, heap, left = variables(self.tracks + 1)
            moves.append(Move(1, (Condition(">=", plus(minus(heap, left), -1)),), ((*others, left),)))
        return moves

    def inside(self, check: Check) -> Automaton:
        return satisfying(self.tracks, [Move(0, self.conditions)], check)

    def counterexample(self, automaton: Automaton, check: Check) -> Heaps | None:
        """A position where the automaton is not the mex of its own values at the options, with few digits.

        It is wrong there, or at a position that play can reach from there. Each value is taken on its own, since
        there may be exponentially many sets of values that a position's options have.
        """
        tracks, inside = self.tracks, self.inside(check)
        for value in range(max(automaton.output) + 1 if self.cap is None else self.cap):
            is_reached = self._reaches(automaton, value, check)
            if self.misere:
                is_reached = is_reached.combined(
                    satisfying(tracks, self.moves, check), lambda own, moves: own or not moves
                )
            faults = automaton.combined(is_reached, partial(_breaks_the_mex, value))
            if (found := faults.combined(inside, and_).example()) is not None:
                return found
        return None

    def _reaches(self, automaton: Automaton, value: int, check: Check) -> Automaton:
        """Gives 1 for the positions with an option of this value."""
        alone = automaton.mapped(lambda own: own != value)
        found = (
            option_values(move, self.tracks, alone, check, 1)
            if len(move.to) == 1
            else option_values(move, self.tracks, automaton, check, 1 << value).mapped(bool)
            for move in self.moves
        )
        return union(self.tracks, found, check)


def _breaks_the_mex(value: int, output: int, is_reached: int) -> bool:
    return output == value if is_reached else output > value


@dataclass(frozen=True, eq=False)
class Proof:
    """An automaton for which a claim has no counterexample."""

    claim: Claim
    automaton: Automaton

    def covers(self, heaps: Heaps) -> bool:
        """No condition is about the heap of Nim, so it may be left out."""
        return all(condition.holds(heaps) for condition in self.claim.conditions)

    def value(self, heaps: Heaps) -> int:
        """The Grundy value, as far as the claim tells it."""
        return self.automaton.completion(heaps) if self.claim.nim_heap else self.automaton(heaps)

    def evidence(self) -> dict[str, object]:
        claim, relation = self.claim, self.claim.relation
        stored = {
            "version": VERSION,
            "heaps": relation.heaps,
            "form": "number" if relation.gives_numbers else "tuple",
            "domain": stored_conditions(claim.domain),
            "moves": relation.stored(),
            "measure": list(map(list, claim.measure)),
            "parts": claim.parts,
            "nim_heap": claim.nim_heap,
            "cap": claim.cap,
            "next": self.automaton.next.tolist(),
            "output": list(self.automaton.output),
        }
        return {"automaton": stored}
