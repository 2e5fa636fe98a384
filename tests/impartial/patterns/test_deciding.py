"""The automata of linear conditions, and the proofs by them, against enumeration."""

import itertools
import json
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import contest_problems as contests
from bestplay import Impartial, LimitWarning, Sum, check, game, sequence, solve
from bestplay.impartial.heaps.families import TakeBetween
from bestplay.impartial.patterns import proving
from bestplay.impartial.proofs.automata import Automaton
from bestplay.impartial.proofs.linear import Condition, Move, may_hold, solutions
from bestplay.impartial.proofs.presburger import example, option_values
from bestplay.impartial.proofs.reading.relation import read_rule
from bestplay.impartial.proofs.recognition import recognise

E = 10**18


def nothing():
    pass


def forms(count):
    return st.tuples(*[st.integers(-3, 3)] * count, st.integers(-9, 9))


def conditions(count):
    return st.lists(st.builds(Condition, st.sampled_from([">=", ">=", "==", "!="]), forms(count)), max_size=3)


@given(conditions(3), forms(3))
@settings(max_examples=60)
def test_the_values_of_a_move(where, target):
    """Two heaps, and a choice of at most 20."""
    move = Move(1, (*where, Condition(">=", (0, 0, -1, 20))), ((target,),))
    ones_mod_3 = Automaton.built(1, 0, lambda ones, digit: (ones + digit) % 3, int)
    automaton, expected = option_values(move, 2, ones_mod_3, nothing), {}
    for heaps in itertools.product(range(11), repeat=2):
        choices = [(*heaps, own) for own in range(21) if all(test.holds((*heaps, own)) for test in move.where)]
        assert [own[2:] for own in choices] == list(solutions(1, move.at(heaps).where, nothing))
        reached = {left.bit_count() % 3 for own in choices if (left := move.parts(own)[0][0]) >= 0}
        expected[heaps] = sum(1 << value for value in reached)
    assert {heaps: automaton(heaps) for heaps in expected} == expected
    assert automaton.count((10, 6)) == sum(own > 0 for heaps, own in expected.items() if heaps[1] <= 6)


@given(conditions(3))
def test_an_example_is_found_if_there_is_one(where):
    where = [*where, Condition(">=", (-1, -1, -1, 7))]
    every = [own for own in itertools.product(range(8), repeat=3) if all(test.holds(own) for test in where)]
    assert example(3, where, nothing) in (every or [None])
    assert may_hold(3, where) or not every
    assert sorted(option_values(Move(0, tuple(where)), 3, None, nothing).members()) == every


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)).filter(any), min_size=1, max_size=3), st.booleans())
@settings(max_examples=8)
def test_what_is_proved_of_a_random_game_is_true(takes, misere):
    def rule(heaps):
        return [(heaps[0] - a, heaps[1] - b) for a, b in takes if a <= heaps[0] and b <= heaps[1]]

    with warnings.catch_warnings(action="ignore"):
        found = sequence(rule, (3, 3), misere=misere, prove=True)
    lost = {}
    for heaps in itertools.product(range(141), repeat=2):
        options = [lost[own] for own in rule(heaps)]
        lost[heaps] = not any(options) if options else not misere
    assert found.proved
    assert all((found.predict(heaps) == "second") == lost[heaps] for heaps in list(lost)[::7])
    assert found.count_losing(140) == sum(lost.values())


def test_a_counterexample_makes_the_table_grow():
    def rule(n):
        return range(n // 2, n) if n < 3000 else range(n - 2, n)

    found = sequence(rule, 5, prove=True)
    values = sequence(rule, 9000).values
    assert found.proved
    assert [found.predict(n) == "first" for n in range(9001)] == [value > 0 for value in values]


def grows(heaps):
    return [(heaps[1] + 1, heaps[0])] if heaps[0] > E else contests.nim(heaps)


@pytest.mark.parametrize(
    ("rule", "upto", "reason"),
    [
        (
            lambda n: range(n - 2 - (n > 10**12), n) if n > 2 else [],
            9,
            "the automaton that fits the table fails at 1000000000001",
        ),
        (grows, (3, 3), "no weighted sum of the heaps was found that shows that play ends"),
        (contests.wythoff, (5, 5), "no automaton in base 2 was found for the outcomes"),
        (contests.euclid, (5, 5), "steps by a number that depends on the heaps"),
    ],
)
def test_why_there_is_no_proof(rule, upto, reason, monkeypatch):
    monkeypatch.setattr(proving, "_MOST_CELLS", 2**12)
    with pytest.warns(LimitWarning, match=reason):
        found = sequence(rule, upto, prove=True)
    assert (found.proved, found.status, found.proof, reason in " ".join(str(found).split())) == (
        False,
        "limit",
        None,
        True,
    )


def test_a_rule_that_is_meant_for_heaps_in_order(monkeypatch):
    monkeypatch.setattr(proving, "_MOST_CELLS", 2**16)
    found = sequence(contests.slide, (3, 3, 3, 3), prove=True)
    assert found.proof.endswith("(h2 - h1 - 1) XOR (h4 - h3 - 1), where h2 > h1 and h3 > h2 and h4 > h3")
    assert (found.predict((1, E, 2 * E, 3 * E - 1)), found.predict((E, 1, 2, 3))) == ("second", None)


def kayles(n):
    return [Sum(left, n - down - left) for down in (1, 2) for left in range(n - down + 1)]


def dawson(n):
    return [Sum(max(i - 1, 0), max(n - i - 2, 0)) for i in range(n)]


def three_parts(n):
    yield from (Sum(a, b, n - 1 - a - b) for a in range(1, n) for b in range(a, n) if n - 1 - a - b >= b)
    yield from (n - take for take in (1, 2) if take <= n)


@pytest.mark.parametrize(
    ("rule", "name", "parameters"),
    [
        (kayles, "kayles", {}),
        (dawson, "dawsons-chess", {}),
        (three_parts, "octal", {"code": "0.B3"}),
        (lambda n: [n - take for take in range(1, n + 1) if take in (2, 5, 7)], "subtraction", {"take": [2, 5, 7]}),
        (lambda n: [n - take for take in (2, 3) if take < n], "octal", {"code": "0.022"}),
        (lambda n: range(max(n - 10**9, 0), n - 10**8 + 1), "subtraction", {"take": "10^8..10^9"}),
    ],
)
def test_a_rule_is_recognised(rule, name, parameters):
    found, known = sequence(rule, 30, prove=True), sequence(game(name, **parameters), 30, prove=True)
    assert (found.proved, found.period, found.preperiod) == (True, known.period, known.preperiod)
    assert found.count_losing(E) == known.count_losing(E)
    assert check(json.loads(found.to_json()), rule).answer_confirmed
    users = Impartial(rule, Sum(E + 3, E // 7))
    solved = solve(users)
    assert solved.grundy == solve(game(name, **parameters, heaps=[E + 3, E // 7])).grundy
    assert check(json.loads(solved.to_json()), users).answer_confirmed


@pytest.mark.parametrize(
    "rule",
    [
        lambda n: [Sum(left, n - 1 - left) for left in range(n) if left != 40],
        lambda n: kayles(n) if n != 10**9 else [],
        lambda n: [Sum(left, n - 1 - left) for left in range(0, n, 2)],
    ],
)
def test_a_rule_that_is_nearly_a_code_is_not_taken_for_one(rule):

    assert recognise(read_rule(rule, 1, True, nothing), nothing) is None
    assert recognise(read_rule(kayles, 1, True, nothing), nothing).takes == {0: [(1, 2)], 1: [(1, 2)], 2: [(1, 2)]}


@pytest.mark.parametrize(("least", "most"), [(2, 2), (3, 7), (5001, 5003), (2400, 5100)])
def test_a_range_of_takes(least, most):

    theorem, values = (
        TakeBetween(least, most),
        sequence(lambda n: range(max(n - most, 0), n - least + 1), 3 * most).values,
    )
    assert [theorem.value(n) for n in range(3 * most + 1)] == values
    for heap, target in itertools.product(range(0, 3 * most, most // 7 + 1), range(4)):
        replies, count = theorem.replies(heap, target)
        expected = [own for own in theorem.moves(heap) if values[own] == target]
        assert (list(replies), count) == (expected, len(expected))


def test_a_range_of_takes_is_never_listed():
    named = game("subtraction", take="10^8..10^9", heaps=[E + 3 * 10**8, 5])
    found = solve(named)
    assert (found.grundy, found.basis) == ((E + 3 * 10**8) % (11 * 10**8) // 10**8, "theorem")
    assert check(found, named).answer_confirmed


def test_sums_of_a_rule_on_one_heap():
    heap = lambda n: range(n)  # noqa: E731
    assert solve(Impartial(heap, Sum(E, E + 1, 7))).grundy == 6
    assert solve(Impartial(heap, Sum(E, 1, 0)), each=True).values == [E, 1, 0]
    misere = Impartial(heap, Sum(E, 1, 1))
    found = solve(misere, misere=True)
    assert (found.winning_moves, found.winning_move_count) == ([{"part": 0, "from": E, "to": [1]}], 1)
    assert check(found, misere).answer_confirmed


@pytest.mark.parametrize("rule", [contests.proper_divisor, lambda n: [n - k for k in range(n) if k * k % 3]])
def test_a_start_with_too_many_moves_is_refused(rule, monkeypatch):
    monkeypatch.setattr("bestplay.impartial.patterns.theorems._LISTING", 0.05)
    with pytest.warns(LimitWarning, match="too many moves to search"):
        found = solve(Impartial(rule, E))
    assert (found.status, found.winner, "No pattern is proved, since the rule" in str(found)) == (
        "limit",
        None,
        True,
    )


def test_a_large_start_with_few_positions_is_still_searched():
    found = solve(Impartial(lambda n: [n // 2, n // 3] if n else [], E))
    assert (found.basis, found.length is not None) == ("search", True)
