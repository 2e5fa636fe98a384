"""The linear moves that are read from a rule are the rule's own, or the rule is refused."""

import bisect
import dataclasses
import functools
import itertools
from itertools import chain, combinations, product

import numpy as np
import pytest

from benchmarks import contest_problems as contests
from bestplay import Sum
from bestplay.impartial.games.rules import parts_of
from bestplay.impartial.patterns import agreement
from bestplay.impartial.proofs.domains import require_sound
from bestplay.impartial.proofs.linear import Unprovable
from bestplay.impartial.proofs.reading.relation import read_rule

TAKES, BY_RESIDUE, SHARED = frozenset({2, 5, 90}), ((1,), (1, 2), (3,)), []


def nothing():
    pass


def with_a_buffer(heaps):
    after, found = list(heaps), []
    for i in range(len(after)):
        for left in range(heaps[i]):
            after[i] = left
            found.append(tuple(after))
        after[i] = heaps[i]
    return found


def undoing(heaps):
    after = list(heaps)
    for i, heap in enumerate(heaps):
        for take in range(1, heap + 1):
            after[i] -= take
            yield tuple(after)
            after[i] += take


def with_a_break(n):
    for take in range(1, n + 1, 2):
        yield n - take
        if 3 * take > n:
            break


def break_at_a_coin(coins):
    for i, coin in enumerate(coins):
        for cell in reversed(range(coin)):
            if cell in coins:
                break
            yield (*coins[:i], cell, *coins[i + 1 :])


def counting_down(coins):
    for i in range(len(coins)):
        cell = coins[i] - 1
        while cell >= 1 and cell not in coins:
            yield (*coins[:i], cell, *coins[i + 1 :])
            cell -= 1


def early_returns(n):
    found = [n - 1] if n else []
    if n % 3 == 0:
        return found
    found += [n // 2]
    if n > 9:
        return [n - 9]
    return found + found


def by_cases(heaps):
    a, b = heaps
    if a > b:
        a, b = b, a
    step = 1
    if (a + b) & 1:
        step = 2
    options = {(a, b - step)} if b >= step else set()
    options |= {(x, y) for x in range(a) for y in range(x, b) if (y - x) % 3 != 1}
    return options - {(0, 0)}


def helpers(heaps):
    def lowered(i, by=1):
        return tuple(heap - by * (i == j) for j, heap in enumerate(heaps))

    largest = max(range(len(heaps)), key=lambda i: heaps[i])
    first, *rest = heaps
    yield from (lowered(largest, by=take) for take in range(1, heaps[largest] // 2 + 1))
    if sum(1 for heap in heaps if heap > 0) > 1 and first:
        yield (first - 1, *rest)


def one_list_twice(heaps):
    smaller = list(range(min(heaps)))
    return [(x, y) for x in smaller for y in smaller if x != y]


@functools.cache
def remembered(n):
    return tuple(n - take for take in TAKES if take <= n)


class Game:
    def __init__(self, most):
        self.most = most

    def moves(self, n):
        return range(n - 1, max(n - self.most, 0) - 1, -1)


def without_two(rule):
    return functools.wraps(rule)(lambda n: [left for left in rule(n) if left != n - 2])


def in_place(n):
    takes, fixed = {1, 2, 3}, frozenset({4})
    alias, copy = takes, fixed
    alias -= {2}
    copy |= {5}
    return [n - take for take in takes | fixed if take <= n]


def walrus(n):
    take = 1
    found = [n - (take := own) for own in (2, 3) if own <= n]
    return [*found, n - take] if n else []


def by_a_default(n):
    if n % 2:  # noqa: SIM108
        step = lambda take=1: n - take  # noqa: E731
    else:
        step = lambda take=2: n - take  # noqa: E731
    return [step()] if n > 1 else []


def quotient_in_a_break(n):
    for take in range(1, n + 1):
        if take < n - 3 and take > (n - 5) // 2:
            break
        yield n - take


def one_generator(n):
    lefts = (n - take for take in (1, 3) if take <= n)
    kept = lefts
    return kept if (own for own in ()) else []


@dataclasses.dataclass
class Callable:
    most: int

    def __call__(self, n):
        return chain.from_iterable([n - take] for take in range(1, self.most) if take <= n)


LINEAR = [
    (lambda n: [left for left in range(n // 2, n) if left not in (3, 7)] or [0] * (n > 0), 1),
    *((rule, 1) for rule in (in_place, walrus, by_a_default, quotient_in_a_break, one_generator, Callable(4))),
    (functools.cache(without_two(lambda n: range(n))), 1),
    *((rule, 1) for rule in (contests.at_most_half, contests.take_between, contests.up_to_a_third)),
    *((rule, 1) for rule in (with_a_break, early_returns, remembered, Game(10**9).moves)),
    *((rule, 2) for rule in (contests.drop_and_split, contests.wythoff, contests.fibonacci_nim)),
    *((rule, 2) for rule in (by_cases, one_list_twice, functools.partial(contests.wythoff, slack=2))),
    *((rule, 3) for rule in (contests.moore, contests.welter, contests.candy_piles, contests.equally_from_any)),
    *((rule, 3) for rule in (with_a_buffer, undoing, break_at_a_coin, counting_down, helpers)),
    (lambda n: [n - 1] * (n > 0) + [Sum(*[n >> 1] * 3)] * (n > 0 and not n % 2), 1),
    (lambda n: [n - take for take in BY_RESIDUE[n % 3] if take <= n], 1),
    (lambda n: [n - take * take for take in range(1, 100) if take * take <= n], 1),
    (lambda n: [n - take for take in range(1, n + 1) if take in TAKES or take in range(7, 30, 4)], 1),
    (lambda n: [m for m in range(n) if (m - n) // 3 == -2 or (m - n) % -4 == -1 or abs(2 * m - n) < 2], 1),
    (lambda n: [n ^ 1, n & 6, (n | 3) - 4, divmod(n, 5)[0]] if n > 8 else [], 1),
    (lambda n: sorted({n - take for take in (1, 2, 2) if n >= take}), 1),
    (lambda n: map(lambda take: n - take, filter(lambda take: take % 2, range(n))), 1),  # noqa: C417
    (lambda n: chain(range(n % 4), [Sum()] if n == 2 else []), 1),
    (lambda n: [n - take for take in range(1, min(n, 3) + 1) for _ in range(2**take)], 1),
    (lambda p: [q for q in product(range(p[0] + 1), range(p[1] + 1)) if q != p and q < (p[0], 3)], 2),
    (lambda p: [tuple(h - (i in c) for i, h in enumerate(p)) for c in combinations(range(3), 2) if all(p)], 3),
]


@pytest.mark.parametrize(("rule", "heaps"), LINEAR)
def test_the_moves_are_the_rules(rule, heaps):
    relation = read_rule(rule, heaps, heaps == 1, nothing)
    require_sound(relation, (), nothing)
    for position in [*product(range({1: 100, 2: 8, 3: 4}[heaps]), repeat=heaps), (1503, 7, 20)[-heaps:], (1503,)]:
        if len(position) == heaps:
            given = rule(position[0] if heaps == 1 else position)
            expected = {tuple((part,) if heaps == 1 else part for part in parts_of(option)) for option in given}
            assert set(relation.options(position, nothing)) == expected, position


def doubling(n):
    take = 1
    while take <= n:
        yield n - take
        take *= 2


def triangular(n):
    take = 0
    for step in range(1, n):
        take += step
        if take <= n:
            yield n - take


def every_other_found(n):
    found = []
    for left in range(n):
        if len(found) < 3:
            found.append(left)
    return found


def last_turn(n):
    left = 0
    for left in range(n):  # noqa: B007
        pass
    return [left] if n else []


def cell_carried(heaps):
    after = list(heaps)
    for _ in range(heaps[0]):
        after[0] -= 1
        yield tuple(after)


def first_found(n):
    for left in range(n):
        if left % 5 == n % 3:
            return [left]
    return []


def shared(n):
    SHARED.clear()
    SHARED.append(n - 1)
    return SHARED


def recursive(n):
    return [n - 1, *recursive(n - 1)] if n else []


def generator_twice(n):
    takes = (take for take in (1, 2) if take <= n)
    return [n - take for take in takes] + [n - 2 * take for take in takes]


def generator_late(n):
    take = 1
    lefts = (n - take for _ in range(n > 3))
    take = 3
    return lefts


def worklist(n):
    takes = [1, 2]
    for take in takes:
        if take == 1:
            takes.append(4)
        yield max(n - take, 0)


def inserting(n):
    takes = [1]
    bisect.insort(takes, 3)
    return [n - take for take in takes if take <= n]


def first_sorted(n):
    for left in sorted([n, *range(n // 2, n)]):
        return [left]
    return []


def guarded(n):
    try:
        return [n - 1]
    except ValueError:
        return []


@pytest.mark.parametrize(
    ("rule", "heaps", "reason"),
    [
        (doubling, 1, "while loop"),
        (triangular, 1, "from one turn of a loop to the next"),
        (every_other_found, 1, "from one turn of a loop to the next"),
        (last_turn, 1, "from one turn of a loop to the next"),
        (cell_carried, 2, "from one turn of a loop to the next"),
        (first_found, 1, "leaves a loop"),
        (shared, 1, "outlives the call"),
        (recursive, 1, "calls itself"),
        (generator_twice, 1, "uses an iterator twice"),
        (generator_late, 1, "still going through"),
        (worklist, 1, "still going through"),
        (inserting, 1, "change a list"),
        (first_sorted, 1, "leaves a loop"),
        (lambda n: [Sum(*{n // 2, n - 1})], 1, "order of a set"),
        (lambda n: n - np.arange(3)[np.arange(3) <= n], 1, "cannot be run on unknown heaps"),
        (guarded, 1, "does not read: try"),
        (contests.proper_divisor, 1, r"divides by a number that depends on the heaps \(line \d+\)"),
        (contests.coprime, 1, "calls gcd"),
        (lambda n: [int(n / 2)], 1, "fractions"),
        (lambda n: [n - int(digit) for digit in str(n)], 1, "calls str"),
        (lambda n: list(range(n))[-2:], 1, "order or the length"),
        (lambda n: itertools.islice(range(n), 3), 1, "order or the length"),
        (lambda p: [(p[0] * p[1], 0)], 2, "multiplies"),
        (lambda p: [(p[0] ^ p[1], 0)], 2, "combines the bits"),
        (lambda p: [tuple(heap - 1 for heap in p if heap > 1)], 2, "changes the number of heaps"),
        (eval("lambda n: range(n)"), 1, "source"),
    ],
)
def test_a_rule_that_is_not_linear(rule, heaps, reason):
    with pytest.raises(Unprovable, match=reason):
        read_rule(rule, heaps, heaps == 1, nothing)


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        (lambda n: [(0, 1, 2)[n // 10**9]] if n % 10**9 == 7 and n < 5 * 10**9 else [], "exception at 3000000007"),
        (lambda n: [n - 10**12] if n > 10**9 else [], "from 1000000001 leaves a negative heap"),
    ],
)
def test_a_fault_far_beyond_any_table(rule, reason):
    with pytest.raises(Unprovable, match=reason):
        require_sound(read_rule(rule, 1, True, nothing), (), nothing)


def test_moves_that_were_misread_are_noticed(monkeypatch):
    def rule(n):
        return [n - take for take in (1, 10**9) if take <= n]

    monkeypatch.setattr(agreement, "read_rule", lambda _, *rest: read_rule(lambda n: [n - 1] * (n > 0), *rest))
    with pytest.raises(Unprovable, match="not its own at 1000000000"):
        agreement.rule_relation(rule, 1, True, nothing)
