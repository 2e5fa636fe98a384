"""Slow, obvious twins of the impartial solvers. They share no code with the package but `Sum`."""

from functools import cache, reduce
from itertools import combinations_with_replacement, count
from operator import xor

import numpy as np

from bestplay import Sum


def parts(option):
    return tuple(leaf for part in option.parts for leaf in parts(part)) if isinstance(option, Sum) else (option,)


def mex(values):
    values = set(values)
    return next(value for value in count() if value not in values)


def grundy(moves):
    @cache
    def value(position):
        return mex(reduce(xor, map(value, parts(option)), 0) for option in moves(position))

    return value


def table(moves, upto):
    value = grundy(moves)
    return [value(heap) for heap in range(upto + 1)]


def winning_moves(moves, positions):
    """The value of a sum, and the set of its winning moves as (part, what it becomes)."""
    value = grundy(moves)
    total = reduce(xor, map(value, positions), 0)
    return total, {
        (part, parts(option))
        for part, position in enumerate(positions)
        for option in moves(position)
        if reduce(xor, map(value, parts(option)), value(position)) == total
    }


def code_moves(code):
    digits = [int(digit, 16) for digit in code.replace(".", "")]

    def moves(heap):
        for take, digit in enumerate(digits[: heap + 1]):
            for heaps in (k for k in range(4) if digit >> k & 1):
                if heaps == 0 and heap == take:
                    yield Sum()
                for some in combinations_with_replacement(range(1, heap - take + 1), heaps - 1) if heaps else ():
                    if heap - take - sum(some) >= max((1, *some)):
                        yield Sum(*some, heap - take - sum(some))

    return moves


def octal_table(code, upto, unequal=False):
    """A plain mex over all options, with NumPy for the splits."""
    g = np.zeros(upto + 1, int)
    for heap in range(upto + 1):
        seen = np.zeros(2 * g.max() + 3, bool)
        for take, digit in enumerate(map(int, code.replace(".", ""))):
            rest = heap - take
            if (digit & 1 and rest == 0) or (digit & 2 and rest > 0):
                seen[g[rest]] = True
            if digit & 4:
                small = np.arange(1, (rest - unequal) // 2 + 1)
                seen[g[small] ^ g[rest - small]] = True
        g[heap] = seen.argmin()
    return g.tolist()


def together(moves, cancel=False):
    """The moves of a sum, whose positions are sorted tuples of its parts."""

    def joint(state):
        for k, part in enumerate(state):
            for option in moves(part):
                left = (*state[:k], *parts(option), *state[k + 1 :])
                yield tuple(sorted((p for p in left if left.count(p) % 2 or not cancel), key=repr))

    return joint


def outcome(moves, start, misere=False):
    """The winner and the length of best play, by asking who can force the end within 0, 1, 2, ... moves."""
    states, waiting = {start: list(moves(start))}, [start]
    while waiting:
        for option in states[waiting.pop()]:
            if option not in states:
                states[option] = list(moves(option))
                waiting.append(option)
    known = {state: ("first" if misere else "second", 0) for state, options in states.items() if not options}
    for length in count(1):
        new = {}
        for state in states.keys() - known.keys():
            winners = {known.get(option, ("draw",))[0] for option in states[state]}
            if "second" in winners or winners == {"first"}:
                new[state] = "first" if "second" in winners else "second", length
        if not new:
            return known.get(start, ("draw", None))
        known |= new
    raise AssertionError
