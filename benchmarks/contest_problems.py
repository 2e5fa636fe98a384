"""Problems from contests as bare rules, each with its known answer as a formula and a size to ask it at."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import reduce
from itertools import combinations
from math import gcd, isqrt
from operator import xor

from flint import fmpz

from bestplay import Sum


def at_most_half(n):
    return range((n + 1) // 2, n)


def proper_divisor(n):
    return [n - d for d in range(1, n // 2 + 1) if n % d == 0]


def nim(heaps):
    return [(*heaps[:i], left, *heaps[i + 1 :]) for i, heap in enumerate(heaps) for left in range(heap)]


def moore(heaps):
    for i, j in combinations(range(len(heaps)), 2):
        for x in range(heaps[i] + 1):
            for y in range(heaps[j] + 1):
                after = list(heaps)
                after[i], after[j] = x, y
                if tuple(after) != heaps:
                    yield tuple(after)


def drop_and_split(heaps):
    return [(part, heap - part) for heap in heaps for part in range(1, heap)]


def slide(coins):
    for i, coin in enumerate(coins):
        for cell in range(coins[i - 1] + 1 if i else 1, coin):
            yield (*coins[:i], cell, *coins[i + 1 :])


def welter(coins):
    for coin in coins:
        for cell in range(coin):
            if cell not in coins:
                yield tuple(sorted(cell if own == coin else own for own in coins))


def candy_piles(piles):
    if any(piles):
        yield (*sorted(piles, reverse=True)[1:], 0)
        yield tuple(max(pile - 1, 0) for pile in piles)


def wythoff(heaps, slack=1):
    a, b = heaps
    yield from ((x, b) for x in range(a))
    yield from ((a, y) for y in range(b))
    yield from (
        (a - k, b - j) for k in range(1, a + 1) for j in range(max(k - slack + 1, 1), min(k + slack, b + 1))
    )


def fibonacci_nim(position):
    n, most = position
    return [(n - take, 2 * take) for take in range(1, min(n, most) + 1)]


def euclid(heaps):
    a, b = sorted(heaps)
    return [(a, left) for left in range(b - a, -1, -a)] if a else []


def one_two_or_k(n):
    return [n - take for take in (1, 2, 3000) if take <= n]


def take_between(n):
    return [n - take for take in range(1500, 2501) if take <= n]


def between_roots(n):
    return [y for y in range(isqrt(isqrt(n)), isqrt(n) + 1) if y < n <= y**4]


def no_take_twice(position):
    n, used = position
    return [(n - take, used | {take}) for take in range(1, n + 1) if take not in used]


def up_to_a_third(n):
    return range(n - n // 3, n)


def coprime(n):
    return [n - take for take in range(1, n + 1) if gcd(n, take) == 1]


def odd_divisor(n):
    return [n - 1, *(n // d for d in range(3, n + 1, 2) if n % d == 0)] if n > 1 else []


def two_divisors(n):
    divisors = [d for d in range(2, n) if n % d == 0]
    return [Sum(a, b) for a in divisors for b in divisors if a <= b]


def equally_from_any(heaps):
    for chosen in range(1, 8):
        for take in range(1, min(heap for i, heap in enumerate(heaps) if chosen >> i & 1) + 1):
            yield tuple(sorted(heap - take if chosen >> i & 1 else heap for i, heap in enumerate(heaps)))


def _xor(numbers):
    return reduce(xor, numbers, 0)


def _factors(n):
    return [int(prime) for prime, exponent in fmpz(n).factor() for _ in range(exponent)]


def _fibonacci_numbers():
    numbers = [1, 2]
    while numbers[-1] < 10**19:
        numbers.append(numbers[-1] + numbers[-2])
    return numbers


def _wythoff_pair(k, slack):
    """The floor of k (2 - t + sqrt(t^2 + 4)) / 2, and t k more."""
    smaller = ((2 - slack) * k + isqrt((slack**2 + 4) * k * k)) // 2
    return smaller, smaller + slack * k


def _wythoff_loses(heaps, slack):
    return _wythoff_pair(abs(heaps[0] - heaps[1]) // slack, slack) == tuple(sorted(heaps))


def _candy_piles_loses(piles):
    """A walk along the diagonal of the piles' Young diagram."""
    piles = sorted((pile for pile in piles if pile), reverse=True)
    if not piles:
        return False
    corner = max(i for i, pile in enumerate(piles) if pile > i)
    return (piles[corner] - corner) % 2 == 1 and (sum(pile > corner for pile in piles) - corner) % 2 == 1


def _thirds_loses(n):
    while n % 3:
        n -= n // 3 + 1
    return n == 0


def _thirds_lost(rng, size):
    n, lost = 0, []
    while n < size:
        lost.append(n := 3 * n // 2 + 1)
    return rng.choice(lost[-20:-1])


def _moore_lost(rng, size):
    columns = [rng.choice([None, 0, 1, 2, 3]) for _ in range(size.bit_length() - 1)]
    return tuple(sum(1 << place for place, own in enumerate(columns) if own not in (None, i)) for i in range(4))


def _balanced(rng, size, heaps):
    first = [rng.randrange(size // 2) for _ in range(heaps - 1)]
    return *first, _xor(first)


def _paired_coins(rng, size):
    first, gap, between = (rng.randrange(1, size // 4) for _ in range(3))
    return first, first + gap, first + gap + between, first + 2 * gap + between


def _prime_near(n):
    return next(own for own in range(n | 1, 2 * n + 9, 2) if fmpz(own).is_prime())


def _rising(coins):
    return coins if all(a < b for a, b in zip(coins, coins[1:], strict=False)) else None  # noqa: RUF007


@dataclass(frozen=True)
class Problem:
    """``loses`` is the known answer. ``lost`` draws a lost index, where those are too rare to meet by chance."""

    name: str
    rule: Callable
    upto: int | tuple[int, ...]
    size: int
    loses: Callable | None
    lost: Callable | None = None
    options: dict = field(default_factory=dict)

    def indices(self, count, seed=0):
        """At the problem's real size: random ones, lost ones, and the neighbours of those."""
        rng, heaps, found = random.Random(seed), None if isinstance(self.upto, int) else len(self.upto), []
        position = self.options.get("position", lambda index: index)
        while len(found) < count:
            numbers = [rng.randrange(1, self.size + 1) for _ in range(heaps or 1)]
            if self.lost and len(found) % 3:
                numbers = list(own if isinstance(own := self.lost(rng, self.size), tuple) else [own])
                numbers[-1] += len(found) % 3 - 1
            index = numbers[0] if heaps is None else tuple(numbers)
            index = index if position(index) is not None else tuple(sorted(index))
            found += [index] if position(index) is not None else []
        return found


E9, E18 = 10**9, 10**18
PROBLEMS = [
    Problem(
        "UVa 1482", at_most_half, 40, 2 * E18, lambda n: n & (n + 1) == 0, lambda rng, _: 2 ** rng.randrange(60) - 1
    ),
    Problem("Project Euler 509", proper_divisor, 40, 123456787654321, lambda n: n % 2 == 1 or n == 0),
    Problem(
        "Project Euler 301",
        nim,
        12,
        2**30,
        lambda n: n ^ 2 * n ^ 3 * n == 0,
        lambda rng, size: rng.randrange(size) & 0x15555555,
        {"position": lambda n: (n, 2 * n, 3 * n)},
    ),
    Problem(
        "anti-Nim, Luogu P4279",
        nim,
        (5, 5, 5),
        E18,
        lambda heaps: _xor(heaps) == (max(heaps) <= 1),
        lambda rng, size: _balanced(rng, size, 3),
        {"misere": True},
    ),
    Problem(
        "Moore's Nim",
        moore,
        (3, 3, 3, 3),
        E18,
        lambda heaps: all(sum(heap >> place & 1 for heap in heaps) % 3 == 0 for place in range(64)),
        _moore_lost,
    ),
    Problem("Luogu P2148", drop_and_split, (12, 12), 2 * E9, lambda heaps: all(h % 2 or not h for h in heaps)),
    Problem(
        "POJ 1704",
        slide,
        (8, 8, 8, 8),
        E18,
        lambda coins: coins[1] - coins[0] == coins[3] - coins[2],
        _paired_coins,
        {"position": lambda coins: _rising(coins) if coins[0] else None},
    ),
    Problem(
        "Welter's game",
        welter,
        (7, 7, 7, 7),
        E18,
        lambda coins: _xor(coins) == 0,
        lambda rng, size: _balanced(rng, size, 4),
        {"position": _rising},
    ),
    Problem("AtCoder AGC002 E", candy_piles, (6, 6, 6), E9, _candy_piles_loses, options={"misere": True}),
    Problem(
        "Wythoff's game",
        wythoff,
        (20, 20),
        E18,
        lambda heaps: _wythoff_loses(heaps, 1),
        lambda rng, size: _wythoff_pair(rng.randrange(size // 3), 1),
    ),
    Problem(
        "2-Wythoff",
        lambda heaps: wythoff(heaps, 2),
        (20, 20),
        E18,
        lambda heaps: _wythoff_loses(heaps, 2),
        lambda rng, size: _wythoff_pair(rng.randrange(size // 4), 2),
    ),
    Problem(
        "Fibonacci Nim",
        fibonacci_nim,
        40,
        E18,
        lambda n: n in _fibonacci_numbers(),
        lambda rng, _: rng.choice(_fibonacci_numbers()[:85]),
        {"position": lambda n: (n, n - 1) if n else None},
    ),
    Problem(
        "Euclid's game, POJ 2348",
        euclid,
        (20, 20),
        2**31,
        lambda heaps: (a := min(heaps)) == 0 or (a < (b := max(heaps)) and b * b < a * b + a * a),
        lambda rng, size: (a := rng.randrange(1, size // 2), (a + isqrt(5 * a * a)) // 2),
    ),
    Problem("Codeforces 1194 D", one_two_or_k, 40, E9, lambda n: n % 3001 % 3 == 0 and n % 3001 != 3000),
    Problem("AtCoder ABC297 G", take_between, 40, E9, lambda n: n % 4000 < 1500),
    Problem("Codeforces 256 C", between_roots, 100, 777_777_777_777, lambda n: n <= 3 or 82 <= n <= 6723),
    Problem(
        "Codeforces 768 E",
        no_take_twice,
        20,
        60,
        lambda n: n == 0,
        options={"position": lambda n: (n, frozenset())},
    ),
    Problem("AtCoder ARC091 F", up_to_a_third, 40, E9, _thirds_loses, _thirds_lost),
    Problem("Codeforces 2004 E", coprime, 40, 10**7, lambda n: n % 2 == 0),
    Problem(
        "Codeforces 1370 C",
        odd_divisor,
        40,
        E9,
        lambda n: n <= 1 or (n > 2 and (n & (n - 1) == 0 or (n % 4 == 2 and len(_factors(n)) == 2))),
        lambda rng, size: rng.choice([2 ** rng.randrange(2, 30), 2 * _prime_near(rng.randrange(size // 3))]),
    ),
    Problem(
        "Project Euler 550",
        two_divisors,
        40,
        10**7,
        lambda n: n == 0 or len(_factors(n)) <= 1,
        lambda rng, size: _prime_near(rng.randrange(size)),
    ),
    Problem("Project Euler 260", equally_from_any, (6, 6, 6), 1000, None),
]
