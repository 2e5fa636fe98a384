"""Linear terms over the heaps, the choices that loops make, and quotients by constants."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bestplay.impartial.proofs.linear import Condition, Form, Move, Operator, minus, plus, scaled, variables


class Quotient(NamedTuple):
    """Rounded down. The dividend is never negative."""

    dividend: "Term"
    divisor: int


#: A variable by its number, where the heaps come first, or a quotient.
Atom = int | Quotient


class Term(NamedTuple):
    coefficients: frozenset[tuple[Atom, int]] = frozenset()
    constant: int = 0

    def added(self, other: "Term", factor: int = 1) -> "Term":
        """This plus a multiple of the other."""
        merged = dict(self.coefficients)
        for atom, coefficient in other.coefficients:
            merged[atom] = merged.get(atom, 0) + factor * coefficient
        return Term(frozenset(pair for pair in merged.items() if pair[1]), self.constant + factor * other.constant)

    def renamed(self, names: Mapping[int, int]) -> "Term":
        def new(atom: Atom) -> Atom:
            if isinstance(atom, Quotient):
                return Quotient(atom.dividend.renamed(names), atom.divisor)
            return names.get(atom, atom)

        return Term(frozenset((new(atom), own) for atom, own in self.coefficients), self.constant)

    def atoms(self) -> set[Atom]:
        """Those inside its quotients too."""
        own = {atom for atom, _ in self.coefficients}
        return own.union(*(atom.dividend.atoms() for atom in own if isinstance(atom, Quotient)))


def term_of(atom: Atom) -> Term:
    return Term(frozenset({(atom, 1)}))


class Test(NamedTuple):
    """A `Condition` on a term."""

    op: Operator
    term: Term

    def negated(self) -> "Test":
        if self.op == ">=":
            return Test(">=", Term(constant=-1).added(self.term, -1))
        return Test("!=" if self.op == "==" else "==", self.term)


def lowered(heaps: int, tests: Sequence[Test], parts: Sequence[Sequence[Term]] = ()) -> Move:
    """Number the atoms. A quotient becomes a choice, with the two conditions that leave it one value."""
    terms = [test.term for test in tests] + [term for part in parts for term in part]
    found = set[Atom]().union(*(term.atoms() for term in terms)) - set(range(heaps))
    atoms = [*range(heaps), *sorted(found, key=_rank)]
    places = {atom: place for place, atom in enumerate(atoms)}

    def form(term: Term) -> Form:
        row = [0] * len(atoms)
        for atom, coefficient in term.coefficients:
            row[places[atom]] = coefficient
        return *row, term.constant

    where = [Condition(op, form(term)) for op, term in tests]
    for atom, variable in zip(atoms, variables(len(atoms)), strict=True):
        if isinstance(atom, Quotient):
            remainder = minus(form(atom.dividend), scaled(variable, atom.divisor))
            where += [Condition(">=", remainder), Condition(">=", plus(scaled(remainder, -1), atom.divisor - 1))]
    return Move(len(atoms) - heaps, _tidied(where), tuple(tuple(map(form, part)) for part in parts))


def by_depth(term: Term) -> tuple[object, ...]:
    """A key that sorts a term after those inside its quotients."""
    return len(term.atoms()), _rank(Quotient(term, 1))


def _rank(atom: Atom) -> tuple[object, ...]:
    """Choices first, and quotients in an order that does not depend on hashes."""
    if isinstance(atom, int):
        return 0, atom
    inside = sorted((_rank(own), coefficient) for own, coefficient in atom.dividend.coefficients)
    return 1, atom.divisor, atom.dividend.constant, inside


def _tidied(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """Of inequalities that differ only in their constants, keep the strongest."""
    least: dict[Form, float] = {}
    others: dict[Condition, None] = {}
    for condition in conditions:
        if condition.op != ">=":
            others[condition] = None
        elif min(condition.form) < 0:
            slope = condition.form[:-1]
            least[slope] = min(least.get(slope, math.inf), condition.form[-1])
    return *(Condition(">=", (*slope, int(constant))) for slope, constant in least.items()), *others
