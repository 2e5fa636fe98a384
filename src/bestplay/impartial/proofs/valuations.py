"""The values and the winning moves that a proof gives, at any size. The user's rule is never run."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, islice, permutations
from typing import TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from bestplay.impartial.games.rules import Positions, Replies, Rules, Sum, Valuation, parts_of
from bestplay.impartial.proofs.induction import Proof
from bestplay.impartial.proofs.linear import Condition, Heaps, Move, Relation, plus
from bestplay.impartial.proofs.presburger import Check, choices_for, example
from bestplay.impartial.proofs.recognition import Code

T = TypeVar("T", bound=Hashable)

_COUNTED = 1000
_MICROSECONDS_A_MOVE = 10_000


def heaps_in(position: Hashable) -> Heaps:
    return cast(Heaps, position) if isinstance(position, tuple) else (int(cast(int, position)),)


def _option(relation: Relation, parts: Sequence[Heaps]) -> Hashable:
    return relation.position(parts[0]) if len(parts) == 1 else Sum(*map(relation.position, parts))


def _distinct(things: Iterable[T]) -> Iterator[T]:
    seen = set[T]()
    for thing in things:
        if thing not in seen:
            seen.add(thing)
            yield thing


def _counted(options: Iterable[Hashable]) -> Replies:
    distinct = _distinct(options)
    first = list(islice(distinct, _COUNTED + 1))
    return chain(first, distinct), len(first) if len(first) <= _COUNTED else None


def _leading_to(proof: Proof, moves: Iterable[Move], output: int, check: Check) -> Iterator[tuple[Heaps, ...]]:
    for move in moves:
        yield from map(move.parts, choices_for(move, proof.automaton, output, check))


def winning_replies(proof: Proof, parts: Sequence[Hashable], part: int, check: Check) -> Replies:
    """The options of one part of a sum, all of which the automaton reads, that leave it lost."""
    claim, heaps = proof.claim, tuple(heap for own in parts for heap in heaps_in(own))
    size, moves = claim.relation.heaps, (move.at(heaps) for move in claim.moves_in(part))
    found = _leading_to(proof, moves, 0, check)
    return _counted(claim.relation.position(after[part * size :][:size]) for (after,) in found)


class ProvedValues(Valuation):
    basis = "theorem"

    def __init__(self, rules: Rules, proof: Proof, check: Check) -> None:
        self.rules, self._proof, self._check = rules, proof, check
        self.grundy = proof.claim.nim_heap or proof.claim.cap != 1

    def value(self, position: Hashable) -> int:
        return self._proof.value(heaps_in(position))

    def replies(self, position: Hashable, target: int) -> Replies:
        claim = self._proof.claim
        if claim.cap and target >= claim.cap and not claim.nim_heap:  # such options are not told apart
            return [], None
        moves = [move.at(heaps_in(position)) for move in claim.relation.moves]
        if claim.nim_heap:
            moves = [move._replace(to=((*move.to[0], (*[0] * move.choices, target)),)) for move in moves]
        found = _leading_to(self._proof, moves, 0 if claim.nim_heap else target, self._check)
        return _counted(_option(claim.relation, [own[: claim.relation.heaps] for own in parts]) for parts in found)

    def cost(self, position: Hashable) -> float:
        return _MICROSECONDS_A_MOVE * len(self._proof.claim.relation.moves)

    def evidence(self) -> dict[str, object]:
        return self._proof.evidence()


class RecognisedValues(Valuation):
    """The values of a user's rule, from the same game as the catalog has it."""

    def __init__(self, rules: Rules, code: Code, known: Valuation, check: Check) -> None:
        self.rules, self._code, self._known, self._check = rules, code, known, check
        self.basis = known.basis  # type: ignore[misc]

    def value(self, position: int) -> int:
        return self._known.value(position)

    def values(self, positions: Positions) -> NDArray[np.int64]:
        return self._known.values(np.array(positions, np.int64 if max(positions) < 2**62 else object))

    def replies(self, position: int, target: int) -> Replies:
        """The rule may give one split in several orders, so only moves that do not split are counted."""
        options, count = self._known.replies(position, target)
        moves = [move.at((position,)) for move in self._code.relation.moves]
        if not self._code.relation.splits:
            return (sum(parts_of(option)) for option in options), count
        return (self._as_the_rule_gives(moves, option) for option in options), None if count != 0 else 0

    def _as_the_rule_gives(self, moves: Sequence[Move], option: Hashable) -> Hashable:
        """With its parts in the rule's order, and with the empty heaps that the rule leaves."""
        heaps = [heap for heap in parts_of(option) if heap]
        for move in (move for move in moves if len(move.to) >= len(heaps)):
            for order in permutations(heaps + [0] * (len(move.to) - len(heaps))):
                sizes = [Condition("==", plus(part[0], -heap)) for part, heap in zip(move.to, order, strict=True)]
                if example(move.choices, [*move.where, *sizes], self._check) is not None:
                    return _option(self._code.relation, [(heap,) for heap in order])
        raise AssertionError

    def cost(self, position: int) -> float:
        return self._known.cost(position)

    def evidence(self) -> dict[str, object]:
        """Without a period, the table is checked against the rule itself."""
        return (self._code.evidence() if self.basis != "search" else {}) | self._known.evidence()
