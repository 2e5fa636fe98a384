"""A rule as a list of linear moves: a position's options, and whether a move is legal, without running the rule."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property

from bestplay.verify.linear.forms import Condition, Move, evaluate, minus, substitute, variables
from bestplay.verify.linear.points import Point, Points
from bestplay.verify.work import Work

#: The parts that a move leaves, each as the rule writes a position.
Option = tuple[Hashable, ...]

_STEPS_FOR_A_MOVE = 50_000  # to find the choices that make it


class Relation:
    """Positions are ``heaps`` natural numbers within ``domain``: a tuple, or with ``bare`` one number as such."""

    def __init__(self, heaps: int, bare: bool, domain: Sequence[Condition], moves: Sequence[Move]) -> None:
        self.heaps, self.bare, self.domain, self.moves = heaps, bare, tuple(domain), moves

    def position(self, point: Point) -> Hashable:
        return point[0] if self.bare else point

    def point(self, position: object) -> Point | None:
        """The heaps of a position of the domain, and None for anything else."""
        point = (position,) if self.bare else position
        if not isinstance(point, tuple) or len(point) != self.heaps:
            return None
        if not all(type(heap) is int and heap >= 0 for heap in point):
            return None
        return point if all(condition.holds(point) for condition in self.domain) else None

    def options(self, point: Point, work: Work) -> Iterator[Option]:
        """An option comes once for each way to reach it."""
        for move, choices in zip(self.moves, self._choices, strict=True):
            for values in choices.extending(point, work):
                if self.bare:
                    yield tuple([evaluate(form, values) for (form,) in move.to])
                else:
                    yield tuple([tuple([evaluate(form, values) for form in part]) for part in move.to])

    def allows(self, position: object, parts: Sequence[object]) -> bool:
        """Whether a move leaves these parts, in this order. The domain must be known to be closed."""
        points = [self.point(own) for own in (position, *parts)]
        given = tuple(heap for point in points for heap in point or ())
        if None in points:
            return False
        work = Work(_STEPS_FOR_A_MOVE)
        return any(
            next(choices.extending(given, work), None) is not None
            for move, choices in zip(self.moves, self._choices_for_an_option, strict=True)
            if len(move.to) == len(parts)
        )

    @cached_property
    def _choices(self) -> list[Points]:
        return [Points(move.where, self.heaps, self.heaps + move.choices) for move in self.moves]

    @cached_property
    def _choices_for_an_option(self) -> list[Points]:
        """The variables are the heaps, then those of each part, and then the choices."""
        found = []
        for move in self.moves:
            given = self.heaps * (1 + len(move.to))
            names = variables(given + move.choices)
            own = names[: self.heaps] + names[given:]
            conditions = [condition.substituted(own) for condition in move.where]
            forms = [form for part in move.to for form in part]
            for form, name in zip(forms, names[self.heaps : given], strict=True):
                conditions.append(Condition("==", minus(substitute(form, own), name)))
            found.append(Points(conditions, given, given + move.choices))
        return found
