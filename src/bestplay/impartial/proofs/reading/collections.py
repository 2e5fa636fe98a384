"""Lists and loops whose lengths depend on the heaps.

A loop over such a range is run once, with a new variable for the number of its turn. Whatever else one turn might
hand to the next is made `STALE` first, so a rule that relies on it is refused.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from functools import partial
from itertools import islice

from bestplay.impartial.proofs.reading.paths import (
    Ending,
    Item,
    NotLinear,
    Paths,
    Tests,
    changed,
    extends,
    identity,
    items_in,
    joined_items,
)
from bestplay.impartial.proofs.reading.terms import Quotient, Term, Test, term_of
from bestplay.impartial.proofs.reading.values import STALE, Collection, Number, Opaque, Span, Symbol, renamed

#: A loop of up to so many turns is always run turn by turn, and one of up to so many if need be.
_SHORT_LOOP, LONGEST_LOOP = 64, 5000
_EARLIER_TURNS = Item(STALE, bound=(-1,))
_ANY_LENGTH = "needs the order or the length of a list that grows with the heaps"


class Jump(Enum):
    BREAK, CONTINUE, RETURN = range(3)


#: The body of a loop. It takes the loop's value.
Body = Callable[[object], Jump | None]


class Collections:
    def __init__(self, paths: Paths) -> None:
        self._paths = paths

    def new(self, items: Iterable[Item] = (), is_set: bool = False) -> Collection:
        collection = Collection(self._paths.fresh(), "set" if is_set else "list")
        self._paths.store[collection.number] = tuple(items)
        return collection

    def extend(self, collection: Collection, items: Iterable[Item]) -> None:
        self._paths.store[collection.number] = (*self.items(collection), *items)

    def items(self, iterable: object) -> tuple[Item, ...]:
        """Its members, without forking."""
        if isinstance(iterable, Collection):
            if iterable.number not in self._paths.store:
                raise NotLinear(STALE.reason)
            return items_in(self._paths.store, iterable.number)
        if isinstance(iterable, Span) or (isinstance(iterable, range) and iterable[LONGEST_LOOP:]):
            return (self._member(iterable),)
        if isinstance(iterable, Opaque | Symbol) or not isinstance(iterable, Iterable):
            raise NotLinear(STALE.reason if iterable is STALE else "goes through something that is no collection")
        members = tuple(map(Item, islice(iterable, LONGEST_LOOP + 1)))
        if len(members) > LONGEST_LOOP:
            raise NotLinear(f"goes through a collection of more than {LONGEST_LOOP:,} items")
        return members

    def _member(self, numbers: Span | range) -> Item:
        span, turn = Span(numbers.start, numbers.stop, numbers.step), self._paths.fresh()
        value = span.start + Symbol(term_of(turn), self._paths) * span.step
        return Item(value, (span.before_end(value),), (turn,))

    def is_open(self, value: object) -> bool:
        """Whether it is a collection whose length can grow with the heaps."""
        return isinstance(value, Collection | Span) and any(item.bound for item in self.items(value))

    def listed(self, iterable: object) -> list[object]:
        """Its members on this path, which forks until they are certain."""
        if isinstance(iterable, Span):
            length = max(
                (iterable.stop - iterable.start - (1 if iterable.step > 0 else -1)) // iterable.step + 1, 0
            )
            length = length.known(_ANY_LENGTH) if isinstance(length, Symbol) else length
            return [iterable.start + turn * iterable.step for turn in range(length)]
        items = self.items(iterable)
        if any(item.bound for item in items):
            raise NotLinear(STALE.reason if any(item is _EARLIER_TURNS for item in items) else _ANY_LENGTH)
        members = [item.value for item in items if all(map(self._paths.decide, item.guard))]
        if isinstance(iterable, Collection) and iterable.kind == "set":
            return [member for place, member in enumerate(members) if member not in members[:place]]
        return members

    def loop(self, iterable: object, body: Body) -> Jump | None:
        """Gives `Jump.BREAK` or `Jump.RETURN` if the body has ended the loop so."""
        if isinstance(iterable, Span) or (isinstance(iterable, range) and iterable[_SHORT_LOOP:]):
            try:
                self.all_turns(self._member(iterable), body, is_ordered=True)
            except NotLinear as error:
                try:
                    iterable = self.listed(iterable)
                except NotLinear:
                    raise error from None
            else:
                return None
        for item in self.items(iterable):
            if item.bound:
                self.all_turns(self._anew(item), body, is_ordered=False)
            elif jump := self._paths.branch(partial(self._one_turn, item, body)):
                return jump
        return None

    def _one_turn(self, item: Item, body: Body) -> Jump | None:
        jump = body(item.value) if all(map(self._paths.decide, item.guard)) else None
        return None if jump is Jump.CONTINUE else jump

    def _anew(self, item: Item) -> Item:
        """Two loops over one list must not share their variables."""
        names = {variable: self._paths.fresh() for variable in item.bound}
        guard = tuple(Test(op, term.renamed(names)) for op, term in item.guard)
        return Item(renamed(item.value, names, self._paths), guard, tuple(names.values()))

    def all_turns(self, member: Item, body: Body, is_ordered: bool) -> None:
        """Run the body for every value of a member. If ``is_ordered``, its variable counts the turns."""
        paths = self._paths
        if not paths.is_possible(member.guard):
            return
        before, faults = paths.store.copy(), len(paths.faults)
        try:
            endings = self._until_stable(member, body)
            jumps = {ending.result for ending in endings}
            if Jump.RETURN in jumps or (Jump.BREAK in jumps and not is_ordered):
                raise NotLinear("leaves a loop whose length depends on the heaps")
            if exits := [member.guard + own.tests for own in endings if own.result is Jump.BREAK]:
                del paths.faults[faults:]
                endings = paths.explore(partial(self._unless_left, exits, member, body), member.guard)
        except NotLinear:
            paths.store = before
            del paths.faults[faults:]
            raise
        for slot in list(paths.store):
            start = items_in(paths.store, slot) if isinstance(slot, int) else ()
            if isinstance(slot, int) and len(start) > len(items_in(before, slot)):
                turns = [(own.forks, items_in(own.store, slot)[len(start) :]) for own in endings]
                added = [_within(member, item) for item in joined_items(turns)] if turns else []
                paths.store[slot] = (*start[:-1], *added)
        paths.counter = max([paths.counter, *(ending.counter for ending in endings)])

    def _until_stable(self, member: Item, body: Body) -> list[Ending[Jump | None]]:
        """Make stale all that the body changes, and mark the lists that it appends to."""
        paths, faults, marked = self._paths, len(self._paths.faults), set[int]()
        while True:
            del paths.faults[faults:]
            endings, is_stable = paths.explore(partial(body, member.value), member.guard), True
            for slot in changed(paths.store, endings):
                if not isinstance(slot, int):
                    is_stable &= paths.store.get(slot, STALE) is STALE
                    paths.store[slot] = STALE
                elif slot in paths.store:
                    is_stable &= self._spoil(slot, [items_in(own.store, slot) for own in endings], marked)
            if is_stable:
                return endings

    def _spoil(self, number: int, afterwards: Sequence[Sequence[Item]], marked: set[int]) -> bool:
        """True if the list was already as stale as the body leaves it."""
        items = items_in(self._paths.store, number)
        if all(len(own) == len(items) for own in afterwards) and not any(
            item.guard or item.bound for item in items
        ):
            kept = [all(extends([own[place]], [item]) for own in afterwards) for place, item in enumerate(items)]
            spoilt = tuple(item if same else Item(STALE) for item, same in zip(items, kept, strict=True))
            self._paths.store[number] = spoilt
            return identity(spoilt) == identity(items)
        if not all(extends(own, items) for own in afterwards):
            raise NotLinear(STALE.reason)
        if number in marked:
            return True
        marked.add(number)
        self._paths.store[number] = (*items, _EARLIER_TURNS)
        return False

    def _unless_left(self, exits: Sequence[Tests], member: Item, body: Body) -> Jump | None:
        """A turn takes place if no earlier one has left the loop."""
        return None if any(self._held_earlier(tests, member.bound[0]) for tests in exits) else body(member.value)

    def _held_earlier(self, tests: Tests, turn: int) -> bool:
        """Each test bounds the turns that pass it, from below or above. Some turn passes all if the bounds meet."""
        lows: list[Number] = [0]
        highs, excluded = [Symbol(term_of(turn), self._paths) - 1], []
        for op, term in tests:
            coefficients: Mapping[int | Quotient, int] = dict(term.coefficients)
            factor = coefficients.get(turn, 0)
            others: Term = term.added(term_of(turn), -factor)
            rest = Symbol(others, self._paths) + 0
            if turn in others.atoms():
                raise NotLinear("leaves a loop by a test on a remainder")
            if not factor:
                if not self._paths.decide(Test(op, term)):
                    return False
            elif op == "!=":
                excluded.append((factor, rest))
            else:
                for slope, offset in [(factor, rest)] if op == ">=" else [(factor, rest), (-factor, -rest)]:
                    lows += [-(offset // slope)] if slope > 0 else []
                    highs += [offset // -slope] if slope < 0 else []
        if not all(low <= high for low in lows for high in highs):
            return False
        if not excluded:
            return True
        earliest = max(lows)
        candidates = (earliest + later for later in range(len(excluded) + 1))
        return any(
            all(own <= high for high in highs) and all(factor * own + rest != 0 for factor, rest in excluded)
            for own in candidates
        )


def _within(member: Item, item: Item) -> Item:
    return Item(item.value, member.guard + item.guard, member.bound + item.bound)
