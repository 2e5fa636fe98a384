"""Impartial games. Every peer's values are compared with ours."""

import math
import sys
import tracemalloc
from functools import partial

import numpy as np

import bestplay
from benchmarks.harness import Row, apart, duration, median, timed
from bestplay import Impartial, Sum

MILLION = 10**6
#: How many heaps the plain mex really gets. Its time for more is scaled by the square.
PLAIN_HEAPS = 100_000


def octal(code, upto):
    game = bestplay.game("octal", code=code)
    return bestplay.sequence(game, upto) if upto else bestplay.sequence(game, prove=True)


def warm_up():
    import numba  # noqa: F401

    seconds, _ = timed(lambda: [octal(code, 60_000) for code in ("0.6", "0.56")])
    print(f"  imports and compilation {seconds:.1f} s", flush=True)


def require_same(ours, theirs):
    if not np.array_equal(ours, theirs):
        raise RuntimeError("the values differ")


def against_plain_mex(code):
    from benchmarks import impartial_peers as peers

    warm_up()
    ours, result = median(octal, code, None)
    peers.plain_mex(10, *peers.takes_of(code))
    seconds, values = timed(peers.plain_mex, PLAIN_HEAPS, *peers.takes_of(code))
    require_same(octal(code, PLAIN_HEAPS - 1).values, values)
    theirs = seconds * (2 * (result.period + result.preperiod) / PLAIN_HEAPS) ** 2
    peer = f"a compiled plain mex, {duration(theirs)}, extrapolated"
    return [Row(f"proving {code}", duration(ours), peer, theirs / ours, 100)]


def against_sparse_space(code, upto):
    from benchmarks import impartial_peers as peers
    from bestplay.impartial.heaps.sparse import best_mask

    warm_up()
    ours, result = median(octal, code, upto)
    heaps = upto + 1 if upto else 2 * (result.period + result.preperiod) + len(code) - 2
    tracemalloc.start()
    octal(code, upto)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    values, takes = np.asarray(octal(code, heaps - 1).values), peers.takes_of(code)
    shift = int(takes[2][0] % 2) if len(set(takes[2] % 2)) == 1 else None
    width = 2 << int(values.max()).bit_length()
    mask, with_heap, _ = best_mask(values, width, shift)
    common = (np.bitwise_count(np.arange(width) & mask) + with_heap * (np.c_[:2] + (shift or 0))) % 2 == 1
    peers.sparse_space(10, *takes, common)
    theirs, same = median(peers.sparse_space, heaps, *takes, common)
    require_same(values, same)
    work, table = f"10^6 values of {code}" if upto else f"proving {code}", values.itemsize
    print(f"  {heaps:,} heaps of {table} bytes; at the peak {peak / 1e6:.1f} MB, with the fixed work space")
    return [
        Row(work, duration(ours), f"a scalar sparse-space loop, {duration(theirs)}", theirs / ours, 3),
        Row(f"{work}: bytes a heap", f"{table}, and {peak / 1e6:.1f} MB in all", "", table, 2, at_most=True),
    ]


def squares():
    from benchmarks import impartial_peers as peers

    game = bestplay.game("subtraction", take="squares")
    print(f"  imports and compilation {timed(bestplay.sequence, game, 200_000)[0]:.1f} s")
    (ours, result), (theirs, values) = (
        median(bestplay.sequence, game, MILLION),
        timed(peers.squares_with_sets, MILLION),
    )
    require_same(result.values, values)
    return [
        Row("taking squares, to 10^6", duration(ours), f"a loop with sets, {duration(theirs)}", theirs / ours, 100)
    ]


def three_takes(n):
    return [n - take for take in (1, 3, 4) if take <= n]


def powers(n):
    power = 1
    while power <= n:
        yield n - power
        power *= 3


def halves(n):
    if n:
        yield n - 1
        yield Sum(n // 2, n // 3)


def by_digits(n):
    return [n - int(digit) for digit in str(n) if digit != "0"]


def recursion(moves, sums):
    from benchmarks import impartial_peers as peers

    return peers.cached_with_sums(moves, Sum) if sums else peers.cached(moves)


def heap_rule(work, moves, target, sums=False):
    def theirs():
        return list(map(recursion(moves, sums), range(MILLION + 1)))

    peer, values = median(theirs)
    first, _ = timed(bestplay.sequence, moves, MILLION)
    ours, result = median(bestplay.sequence, moves, MILLION)
    print(f"  the first call, with any compilation, {first:.1f} s")
    require_same(result.values, values)
    return [Row(f"{work}, to 10^6", duration(ours), f"functools.cache, {duration(peer)}", peer / ours, target)]


def chomp(rows):
    for row, length in enumerate(rows):
        for left in range(row == 0, length):
            yield rows[:row] + tuple(min(below, left) for below in rows[row:])


def two_heaps(heaps):
    a, b = heaps
    return [(a - x, b - y) for x, y in ((1, 0), (0, 2), (3, 1)) if x <= a and y <= b]


def divisors(numbers):
    return [frozenset(other for other in numbers if math.gcd(other, pick) != min(other, pick)) for pick in numbers]


def kayles(row):
    yield from (Sum(row[:k], row[k + width :]) for width in (1, 2) for k in range(len(row) - width + 1))


def any_rule(work, moves, start, sums=False):
    sys.setrecursionlimit(10**5)
    peer, value = median(lambda: recursion(moves, sums)(start))
    ours, result = median(bestplay.solve, Impartial(moves, start))
    require_same(result.grundy, value)
    work = f"{work}, {result.positions:,} positions"
    return [Row(work, duration(ours), f"functools.cache, {duration(peer)}", ours / peer, 1.5, at_most=True)]


CASES = {
    name: partial(apart, *call)
    for name, call in {
        "0.16": (against_plain_mex, "0.16"),
        "0.56": (against_plain_mex, "0.56"),
        "0.376": (against_sparse_space, "0.376", None),
        "0.354": (against_sparse_space, "0.354", None),
        "0.6": (against_sparse_space, "0.6", MILLION),
        "squares": (squares,),
        "rule-list": (heap_rule, "a rule that lists three takes", three_takes, 20),
        "rule-generator": (heap_rule, "a rule that yields powers of 3", powers, 20),
        "rule-sums": (heap_rule, "a rule that splits", halves, 20, True),
        "rule-text": (heap_rule, "a rule on text, which cannot compile", by_digits, 1 / 1.5),
        "search-chomp": (any_rule, "search: Chomp on tuples", chomp, (9,) * 7),
        "search-light": (any_rule, "search: three moves on two heaps", two_heaps, (700, 700)),
        "search-sets": (any_rule, "search: a game on frozensets", divisors, frozenset(range(2, 27))),
        "search-sums": (any_rule, "search: Kayles on ranges", kayles, range(150), True),
    }.items()
}
