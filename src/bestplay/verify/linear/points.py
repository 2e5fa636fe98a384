"""List the natural numbers that satisfy linear conditions, by nested loops.

Fourier-Motzkin elimination gives each loop its bounds in terms of the outer ones (Ancourt and Irigoin, 1991).
Every stated condition is tested in the loop of its last variable. The derived ones only spare work.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice, product
from typing import NamedTuple

from bestplay.verify.linear.forms import Condition, Form, added, evaluate, scaled, variables
from bestplay.verify.work import Work

Point = tuple[int, ...]

_MOST_DERIVED = 200  # inequalities, from the elimination of one variable


class _Loop(NamedTuple):
    """Forms that must not be negative, by the sign of the loop's variable in them, and those that must not be 0."""

    lower: list[Form]
    upper: list[Form]
    nonzero: list[Form]


class Points:
    """The solutions of conditions on ``total`` variables, of which the first ``given`` will be known."""

    def __init__(self, conditions: Sequence[Condition], given: int, total: int) -> None:
        inequalities = [form for op, form in conditions if op != "!="] + variables(total)[given:]
        inequalities += [scaled(form, -1) for op, form in conditions if op == "=="]
        nonzero = [form for op, form in conditions if op == "!="]
        self._loops: dict[int, _Loop] = {}
        for last in reversed(range(given, total)):
            inequalities = _tightest(inequalities)
            lower = [form for form in inequalities if form[last] > 0]
            upper = [form for form in inequalities if form[last] < 0]
            self._loops[last] = _Loop(lower, upper, [form for form in nonzero if form[last]])
            nonzero = [form for form in nonzero if not form[last]]
            inequalities = [form for form in inequalities if not form[last]]
            for below, above in islice(product(lower, upper), _MOST_DERIVED):
                inequalities.append(added([scaled(below, -above[last]), scaled(above, below[last])]))
        self._outside = [Condition(">=", form) for form in _tightest(inequalities)]
        self._outside += [Condition("!=", form) for form in nonzero]

    def extending(self, given: Point, work: Work, start: Point | None = None) -> Iterator[Point]:
        """The solutions that begin with ``given``, in lexicographic order.

        With ``start``, each loop begins as near to that point as its bounds allow, and so leaves some out.
        """
        work.spend()
        for condition in self._outside:
            if not condition.holds(given):
                return iter(())
        return self._run(given, work, start) if self._loops else iter([given])

    def _run(self, known: Point, work: Work, start: Point | None) -> Iterator[Point]:
        own = len(known)
        lower, upper, nonzero = self._loops[own]
        low = max(-(evaluate(form, known) // form[own]) for form in lower)
        high = min((evaluate(form, known) // -form[own] for form in upper), default=None)
        if start is not None:
            low = max(low, start[own] if high is None else min(start[own], high))
        roots = (divmod(-evaluate(form, known), form[own]) for form in nonzero)
        excluded = {root for root, remainder in roots if not remainder}
        innermost = own + 1 not in self._loops
        for value in count(low) if high is None else range(low, high + 1):
            work.spend()
            if value in excluded:
                continue
            if innermost:
                yield (*known, value)
            else:
                yield from self._run((*known, value), work, start)


def _tightest(inequalities: Iterable[Form]) -> list[Form]:
    """Each in its lowest terms, and only the strongest of those that differ in the constant alone."""
    constants: dict[tuple[int, ...], int] = {}
    for form in inequalities:
        divisor = math.gcd(*form[:-1]) or 1
        coefficients, constant = tuple(number // divisor for number in form[:-1]), form[-1] // divisor
        constants[coefficients] = min(constant, constants.get(coefficients, constant))
    return [(*coefficients, constant) for coefficients, constant in constants.items()]
