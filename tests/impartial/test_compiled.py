"""A user's rule gives the same table whether it compiles or not."""

import math
from math import isqrt

import numpy as np
import pytest

import bestplay
from bestplay import Sum
from bestplay.core.budget import Budget
from bestplay.impartial.heaps import rule as tables
from bestplay.impartial.heaps.compiled import CompiledRule, translate
from tests import naive_impartial as naive

TAKES, LIMIT, k = [1, 4, 7], 3, 2


def listing(n):
    """It has a docstring, a constant list, and a comprehension that hides a global."""
    return [n - k for k in TAKES if k <= n] + ([n - k] if n >= k else [])


def digits(n):
    total = 0
    while n:
        n, digit = divmod(n, 10)
        total += digit
    return total


def splitting(n, least=1):
    if n:
        yield n - 1 - digits(n) % n % LIMIT
    yield from (bestplay.Sum(a, n - a - 1) for a in range(least, min(n // 2, 9)))
    if n % 2 == 0 and n:
        yield Sum(*[n // 2] * 3)


def appending(n):
    options = []
    for root in range(1, int(n**0.5) + 1):
        if root == isqrt(root) ** 2 or any(root % d == 0 for d in (5, 7)):
            options.append(n - root * root)
    if n > 4:
        options.append(Sum(n >> 1, n.bit_length() + n.bit_count() - 2))
    return options


def wrapping(n):
    return [(n**7 + n * 6364136223846793005 % 11) % n, n - 1] if n else []


def wrapping_later(n):
    return [n * n * n * n * n * n * n % 1009 % n, (1 << n // 12) % n] if n else []


def leaving(n):
    return [n + 1] if n == 800 else [n - 2] if n == 801 else range(n)[-2:]


def wide(n):
    return range(n)


def text(n):
    return {n - int(digit) for digit in str(n) if digit != "0"}


def used_twice(n):
    takes = (k for k in (1, 2, 3) if k <= n % 10)
    if n % 100 == 52:
        yield n - max(takes)
    for k in takes:
        yield n - k


def paired_twice(n):
    pairs = enumerate(range(n % 4))
    for _ in range(2):
        for k, _ in pairs:
            yield n - 1 - k


def rounding(n):
    return [n - 1 - int((n + 208_000) ** 3 / 3) % 2] if n % 10 > 1 else []


def inverting(n):
    return [n - 1] if n % 3 and ~(n > 5) else []


def lazy(n):
    return [n - k for k in (1, 2) if k <= n and not all(n % d for d in range(k, 10**12))]


def closure(step):
    return lambda n: (n - step * j for j in range(1, 3) if step * j <= n and math.gcd(n, j) == 1)


@pytest.fixture
def filled(monkeypatch):
    """Compile as soon as possible, and count the heaps that the kernel fills."""
    counts, fill = [], CompiledRule.fill

    def counting(self, budget, values, start, stop):
        reached = fill(self, budget, values, start, stop)
        counts.append((reached or start) - start)
        return reached

    monkeypatch.setattr(CompiledRule, "fill", counting)
    monkeypatch.setattr(CompiledRule, "ready", True)
    monkeypatch.setattr(tables, "_TRANSLATE_AFTER", 0)
    return counts


@pytest.mark.parametrize(
    "rule", [listing, splitting, appending, wide, inverting, lazy, closure(2), closure(3)], ids=lambda f: f.__name__
)
@pytest.mark.filterwarnings("ignore:Bitwise inversion")  # on bool, from Python 3.12
def test_these_compile(rule, filled):
    assert bestplay.sequence(rule, 1000).values == naive.table(rule, 1000)
    assert sum(filled) > 900


@pytest.mark.parametrize(
    "rule", [wrapping, wrapping_later, leaving, text, used_twice, paired_twice, rounding], ids=lambda f: f.__name__
)
def test_these_go_back_to_python(rule, filled):
    assert bestplay.sequence(rule, 1000).values == naive.table(rule, 1000)
    assert sum(filled) < 900


def test_a_changed_global_is_seen(filled, monkeypatch):
    bestplay.sequence(listing, 300)
    monkeypatch.setitem(globals(), "TAKES", [1, 5])
    assert bestplay.sequence(listing, 300).values == naive.table(listing, 300)


def test_a_changed_file_is_not_compiled(filled, tmp_path):
    path, names = tmp_path / "rule.py", {}
    path.write_text("def rule(n):\n    return [n - 1] if n else []\n")
    exec(compile(path.read_text(), str(path), "exec"), names)
    path.write_text("def rule(n):\n    return [n - n] if n else []\n")
    assert bestplay.sequence(names["rule"], 300).values == [0, 1] * 150 + [0]
    assert not filled


def test_a_fault_is_reported_as_python_would(filled):
    def rule(n):
        return [n - 1 + 0 // (n - 700)] if n else []

    with pytest.raises(bestplay.InputError, match="position 700, raised ZeroDivisionError"):
        bestplay.sequence(rule, 1000)


def test_an_unbound_variable_is_not_read_as_0(filled):
    def rule(n):
        if n != 701:
            take = 2
        return [n - take] if n >= 2 else []

    with pytest.raises(bestplay.InputError, match="position 701, raised UnboundLocalError"):
        bestplay.sequence(rule, 1000)


def test_the_kernel_gives_up_on_an_endless_loop():
    def rule(n):
        while n == 5:
            pass
        return range(n)

    assert translate(rule).fill(Budget(), np.zeros(5, np.uint8), 0, 5) == 5
    assert translate(rule).fill(Budget(), np.zeros(9, np.uint8), 0, 9) is None
