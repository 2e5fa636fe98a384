"""Markov games, against plain value iteration."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import linprog

import bestplay
from bestplay import CheckError, InputError, InputWarning, LimitWarning, MarkovGame, check, game, solve
from tests.mangling import mangled

FROZEN = Path(__file__).parents[1] / "frozen"


def checked(one, **options):
    result = solve(one, **options)
    check(json.loads(result.to_json()), one)
    return result


def arrays(seed, states=4, m=3, n=2):
    rng = np.random.default_rng(seed)
    weights = rng.random((states, m, n, states)) ** 8 * (rng.random((states, m, n, states)) < 0.5)
    weights[..., 0] += weights.sum(axis=3) == 0
    return rng.integers(-3, 4, (states, m, n)), weights / weights.sum(axis=3, keepdims=True)


def one_step(rewards, transitions, discount, values):
    def value(matrix):
        m, n = matrix.shape
        bounds = [(0, None)] * n + [(None, None)]
        return linprog([0] * n + [1], np.c_[matrix, -np.ones(m)], np.zeros(m), [[1] * n + [0]], [1], bounds).fun

    return np.array([value(stage) for stage in rewards + discount * (transitions @ values).reshape(rewards.shape)])


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.sampled_from([0, 0.5, 0.9, 0.999, 0.99999]), *[st.integers(1, 4)] * 3)
def test_the_values_solve_shapley_s_equation(seed, discount, states, m, n):
    rewards, transitions = arrays(seed, states, m, n)
    result = checked(MarkovGame(rewards, transitions, discount))
    values = np.array(list(result.values.values()))
    assert (result.status, result.iterations < 80) == ("solved", True)
    assert one_step(rewards, transitions, discount, values) == pytest.approx(values, abs=1e-6, rel=1e-9)


@pytest.mark.parametrize("discount", [None, 0.7])
def test_a_finite_horizon(discount):
    rewards, transitions = arrays(1)
    result, values = checked(MarkovGame(rewards + 5, transitions, discount, horizon=6, start=2)), np.zeros(4)
    for step in reversed(range(6)):
        values = one_step(rewards + 5, transitions, discount or 1, values)
        assert list(result.values[step].values()) == pytest.approx(values)
    assert (result.value, sum(result.row[5][3].values())) == pytest.approx((values[2], 1))


@pytest.mark.parametrize("horizon", [None, 2])
@pytest.mark.parametrize("method", ["lp", "cfr", "do", "sdo", "fp", "afp", "sfp", "safp"])
def test_every_method(method, horizon):
    one = MarkovGame(*arrays(2, states=2), 0.5, horizon=horizon)
    result = checked(one, method=method, eps=1, seed=3)
    assert result.status == "solved"
    assert result.lower <= solve(one).value <= result.upper
    assert result.to_dict()["row"] == solve(one, method=method, eps=1, seed=3).to_dict()["row"]


def test_sparse_offset_and_constant_games():
    rewards, transitions = arrays(3)
    value = solve(MarkovGame(rewards, transitions, 0.5)).value
    assert checked(
        MarkovGame(rewards * 1e-12, sparse.coo_matrix(transitions.reshape(-1, 4)), 0.5)
    ).value == pytest.approx(value * 1e-12)
    far = checked(MarkovGame(rewards + 10**12, transitions, 0.5))
    assert (far.status, far.value - 2 * 10**12) == ("solved", pytest.approx(value, abs=1e-3))
    for constant in (0, 3):
        assert checked(MarkovGame(rewards * 0 + constant, transitions, 0.5)).value == 2 * constant


def test_a_large_sparse_game():
    rng, states = np.random.default_rng(0), 4000
    moves = sparse.csr_array(
        (np.full(states * 8, 0.5), (np.arange(states * 8) // 2, rng.integers(0, states, states * 8))),
        (states * 4, states),
    )
    assert checked(MarkovGame(rng.random((states, 2, 2)), moves, 0.95), eps=1e-3).status == "solved"


@pytest.mark.parametrize("horizon", [None, 5])
@pytest.mark.parametrize("iterations", [0, 1])
def test_a_stopped_run_has_true_bounds(horizon, iterations):
    one = MarkovGame(*arrays(4), 0.9, horizon=horizon)
    with pytest.warns(LimitWarning, match="max_iterations"):
        result = checked(one, max_iterations=iterations)
    assert result.lower <= solve(one).value <= result.upper


def test_exact_is_accepted():
    with pytest.warns(InputWarning, match="irrational"):
        assert solve(MarkovGame(*arrays(0)), exact=True).exact_value is None


def test_soccer():
    one = game("soccer")
    result = checked(one)
    values = np.array(list(result.values.values()))
    assert (len(values), result.value) == (762, pytest.approx(0, abs=1e-9))
    assert (result.values["A14 B00 ball A"], result.row["A14 B00 ball A"]) == (pytest.approx(1), {"east": 1})
    assert result.values["A11 B13 ball A"] == pytest.approx(-result.values["A11 B13 ball B"])
    assert one_step(one.rewards, one.transitions, 0.9, values) == pytest.approx(values, abs=1e-7)
    blocked = one.transitions[[one.states.index("A11 B12 ball A") * 25 + 2 * 5 + 4]].toarray()[0]
    assert blocked[one.states.index("A11 B12 ball B")] == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rewards": [[1]]}, "shape"),
        ({"rewards": [[[1], [2, 3]]]}, "equal length"),
        ({"rewards": [[[np.nan]]]}, r"rewards\[0, 0, 0\] is nan"),
        ({"transitions": [[[[0.5]]]]}, r"transitions\[0, 0, 0\] sums to 0.5"),
        ({"transitions": [[[[-1]]]]}, "negative"),
        ({"transitions": [1]}, "shape"),
        ({"discount": 1}, "below 1"),
        ({"horizon": 0}, "horizon"),
        ({"start": 4}, "not among"),
    ],
)
def test_bad_games(change, message):
    with pytest.raises(InputError, match=message):
        MarkovGame(**{"rewards": [[[1]]], "transitions": [[[[1]]]]} | change)


def test_the_json_form(tmp_path, write):
    one = MarkovGame(*arrays(5), 0.8, horizon=3, start="c", states=list("abcd"), cols=["x", "y"])
    bestplay.save(one, tmp_path / "game.json")
    assert check(solve(one), tmp_path / "game.json").confirmed
    assert solve(write('{"rewards": [[[2]]], "transitions": [[[[1]]]], "discount": 0.5}')).value == 4
    for text, message in [
        ('{"rewards": [[[2]]]', "line 1, column 20"),
        ('{"rewards": [[[2]]]}', "either transitions or moves"),
        ('{"rewards": [[[2]]], "moves": [[0, 0, 0, 1, 1]]}', "entry 0 of moves"),
        ('{"rewards": 3, "moves": 4}', "a list of"),
        ('{"rewards": [[[2]]], "moves": [], "dicsount": 0.5}', "Did you mean discount"),
        ('{"format": 2}', "format 2"),
    ]:
        with pytest.raises(InputError, match=message):
            solve(write(text))
    assert check(FROZEN / "markov-1.json", FROZEN / "markov-game-1.json").confirmed


CASES = [MarkovGame(*arrays(6), 0.9, horizon=horizon) for horizon in (None, 2)]
RECORDS = [(json.loads(solve(one).to_json()), one) for one in CASES]


def test_forgeries():
    record, one = RECORDS[0]
    evidence = record["evidence"]
    raised = {name: (np.array(evidence[name]) + 1e-6).tolist() for name in ("lower", "upper")}
    for change in (
        {"evidence": evidence | raised},
        {"row": dict.fromkeys(record["row"], [{"strategy": 0, "probability": 1}])},  # noqa: RUF024
        {"values": record["values"] | {"3": 0}},
        {name: record[name] + 1e-6 for name in ("lower", "value", "upper")},
        {"evidence": evidence | {"offset": 1}},
    ):
        with pytest.raises(CheckError):
            check(record | change, one)


@settings(max_examples=200)
@given(st.sampled_from(RECORDS), st.data())
def test_a_mangled_result_never_gives_a_traceback(case, data):
    assert mangled(*case, data) in (bestplay.CheckReport, CheckError, InputError)
