"""Tables on several heaps, of families and in misère play: their arrays, text, plots and command line."""

import itertools
import json
import pickle
from pathlib import Path

import numpy as np
import pytest

from benchmarks import contest_problems as contests
from bestplay import CheckError, Impartial, InputError, LimitWarning, Sum, check, game, sequence, solve
from bestplay.compiled import handover

FROZEN = Path(__file__).parents[2] / "frozen"
RULES = """
from bestplay import Impartial
def nim(heaps):
    return [(*heaps[:i], left, *heaps[i + 1 :]) for i, heap in enumerate(heaps) for left in range(heap)]
def triple(n):
    return n, 2 * n, 3 * n
def two(a, b):
    return []
huge = Impartial(nim, (10**18, 10**18, 1))
"""


def kayles(n):
    return [Sum(left, n - down - left) for down in (1, 2) for left in range(n - down + 1)]


@pytest.mark.parametrize("patience", [0, 60])
@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize(
    ("rule", "upto", "position"),
    [
        (contests.wythoff, (5, 8), None),
        (contests.drop_and_split, (6, 3), lambda a, b: (a, a + b) if a else None),
        (kayles, 11, None),
        (kayles, (4, 5), lambda index: Sum(*index)),
    ],
)
def test_a_table_has_what_solve_gives(rule, upto, position, misere, patience, monkeypatch):
    monkeypatch.setattr(handover, "PATIENCE", patience)
    found = sequence(rule, upto, misere=misere, position=position)
    monkeypatch.setattr(handover, "PATIENCE", 60)
    lost, values = [], np.full(np.add(upto, 1), -1)
    for heaps in np.ndindex(values.shape):
        index = heaps if isinstance(upto, tuple) else heaps[0]
        own = index if not position else position(index) if rule is kayles else position(*index)
        if own is not None:
            solved = solve(Impartial(rule, own), misere=misere)
            lost += [index] * (solved.winner == "second")
            values[heaps] = solved.grundy or 0
    assert (found.upto, found.losing, list(found.losing)) == (upto, lost, lost)
    assert np.array_equal(found.losing, lost)
    assert found.values is None if misere else np.array_equal(found.values, values)
    assert check(json.loads(found.to_json()), rule).answer_confirmed
    assert found.plot().get_axes()[0].has_data()


def test_how_the_number_of_heaps_is_found():
    assert sequence(Impartial(contests.nim, (1, 9)), 2).values == [[0, 1, 2], [1, 0, 3], [2, 3, 0]]
    assert sequence("nim", "1, 2").values == sequence(Impartial(range, 5), [1, 2]).values == [[0, 1, 2], [1, 0, 3]]
    assert sequence("wythoff", 5).losing == [(0, 0), (1, 2), (2, 1), (3, 5), (5, 3)]
    assert sequence("staircase-nim", (1, 1, 1)).losing == [(0, 0, 0), (0, 1, 0), (1, 0, 1), (1, 1, 1)]
    assert sequence(contests.nim, (2,)).losing == [(0,)]
    assert sequence(Impartial(contests.nim, (1, 2, 3))).upto == (7, 7, 7)
    assert sequence(range, 3, position=lambda n: n or None).values == [None, 1, 2, 3]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sequence(Impartial(contests.nim, (1, 2)), (3, 3, 3)), "3 bounds, but the game has 2 heaps"),
        (lambda: sequence(contests.nim, (10**4, 10**4)), "beyond the limit of 30,000,000 positions"),
        (lambda: sequence(contests.nim, (1,) * 11), "1 to 10 heaps"),
        (lambda: sequence(contests.nim, (3, -1)), "each number in upto must be a whole number"),
        (lambda: sequence(contests.nim, ()), "upto is empty"),
        (lambda: sequence(contests.nim, 3, position=(1, 2)), "position must be a function"),
        (
            lambda: sequence(contests.nim, 3, position=lambda n: (6 // n,)),
            "position, at 0, raised ZeroDivisionError",
        ),
        (lambda: sequence(contests.nim, 3, position=lambda n: [n]), "not hashable"),
        (lambda: sequence("kayles", 3, position=lambda n: n - 1), "positions are heaps"),
        (lambda: sequence(lambda p: [(p[1] % p[0], 0)][1:], (2, 2)), "position can leave positions out"),
        (lambda: sequence(lambda p: [p[::-1]], (2, 2)), "can come back"),
        (lambda: sequence(lambda p: [p[::-1]], (2, 2), misere=True), "can come back"),
        (lambda: sequence("nim", (2, 2), prove=True).predict(5), "has 2 numbers, unlike 5"),
        (lambda: sequence("nim", prove=True).predict(-1), "whole number of at least 0"),
        (lambda: sequence("nim", prove=True).code("rust"), "python, cpp"),
    ],
)
def test_misuse(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_limit():
    with pytest.warns(LimitWarning, match="time limit"):
        found = sequence(contests.moore, (60,) * 4, guess=True, time_limit=0.2)
    assert (found.status, found.losing, found.conjectures, found.predict((1, 1, 1, 1))) == (
        "limit",
        None,
        None,
        None,
    )
    assert not check(found, contests.moore).answer_confirmed


def test_a_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr(handover, "PATIENCE", 0)
    first, second = (sequence(contests.wythoff, (40, 40), checkpoint=tmp_path / "run") for _ in range(2))
    assert first.values == second.values == sequence("wythoff", 40).values


@pytest.mark.parametrize("shape", [(2500, 900), (9, 9, 9), (3, 3, 3, 3)])
def test_a_plot_of_any_size(shape):
    image = sequence("nim", tuple(side - 1 for side in shape)[:2] + shape[2:]).plot().get_axes()[0].images[-1]
    assert max(image.get_array().shape) <= 400
    assert image.get_extent() == [-0.5, shape[0] - 0.5, -0.5, shape[1] - 0.5]


def test_the_command_line(run, write):
    path = write(RULES, "rules.py")
    grid = run("sequence", f"{path}:nim", "--upto", "2,3", "--misere").stdout
    assert " 1  L · · ·" in grid
    assert "3 lost positions up to (2, 3): (0,1), (1,0), (2,2)" in grid
    for position in (f"{path}:triple", "lambda n: (n, 2 * n, 3 * n)"):
        asked = ["--predict", "2^60", "--predict", "3", "--count-losing", "2^30", "--code", "cpp"]
        done = run("sequence", f"{path}:nim", "--position", position, "--upto", 5, "--prove", *asked)
        assert done.exit_code == 0
        for words in (
            "h1 XOR h2 XOR h3",
            "6: the second player wins, proved",
            "3: the first",
            "2178310, proved",
            "bool",
        ):
            assert words in done.stdout
    assert "must take one position" in run("sequence", f"{path}:two", "--upto", "3,3").stderr
    assert "By theorem. The rule's pattern is proved" in run("solve", f"{path}:huge").stdout
    for words, message in [
        (["--position", "n, n"], "must be rules.py:name, or a lambda"),
        (["--position", "lambda n"], "SyntaxError"),
        (["--code", "java"], "python, cpp"),
        (["--predict", "7", "--json"], "answer in text"),
    ]:
        done = run("sequence", "nim", *words)
        assert (done.exit_code, message in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("sequence-automaton-1", contests.nim),
        ("sequence-family-1", contests.slide),
        ("sequence-recognised-1", kayles),
        ("impartial-automaton-1", Impartial(contests.nim, (10**18, 5, 77))),
    ],
)
def test_frozen_proofs(name, source):
    assert check(FROZEN / f"{name}.json", source).answer_confirmed


def test_named_games_in_sums():
    found = sequence(game("kayles"), (9, 9), prove=True)
    values = sequence("kayles", 300).values
    assert found.count_losing((300, 200)) == sum(a == b for a, b in itertools.product(values, values[:201]))
    assert found.predict((10**18, 10**18 + 12)) == "second"


@pytest.mark.parametrize("rule", [game("subtraction", take=[1, 3, 4]), game("halving", k=2), kayles])
def test_a_family_does_not_get_the_period_of_the_game(rule):
    found = sequence(rule, 30, position=lambda n: n // 2, prove=True)
    assert (found.proved, found.period, found.proof.startswith("in the game's own positions")) == (True, None, True)
    assert check(found, rule).answer_confirmed
    with pytest.raises(CheckError, match="not the table's"):
        check(found.to_dict() | {"period": 7, "preperiod": 0}, rule)
    copy = pickle.loads(pickle.dumps(found))
    assert (copy.count_losing(10**18), copy.code()) == (found.count_losing(10**18), found.code())


def test_an_index_without_a_position_has_no_winner():
    found = sequence(contests.euclid, (5, 5), position=lambda a, b: (a, b) if a <= b else None, guess=True)
    assert (found.predict((3, 10**6)), found.predict((10**6, 3))) == ("first", None)


@pytest.mark.parametrize("heaps", [6, 10])
def test_a_guess_on_many_heaps(heaps):
    found = sequence(Impartial(contests.nim, (10**9,) * heaps), 50, guess=True)
    assert (found.conjectures[0]["kind"], found.conjectures[0]["predictions"][0]["grundy"]) == ("xor", 0)


def test_too_many_huge_heaps():
    with pytest.warns(LimitWarning, match="too many moves"):
        assert "at most 7 heaps" in str(solve(Impartial(contests.nim, (10**30,) * 11)))
