"""The other formats: .npy, stored results, NAME=VALUE, and rules.py:name."""

import io
import re
from fractions import Fraction

import numpy as np
import pytest

import bestplay
from bestplay.api.sources import build_game, named_source
from bestplay.formats.values import parse_value, split_arguments


def npy(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


@pytest.mark.parametrize("dtype", ["<f8", ">f4", "i1", "?"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_npy(dtype, order, write):
    array = np.array([[1, 0, 1], [0, 1, 1]], dtype, order=order)
    assert (bestplay.load(write(npy(array), "no-suffix")).payoffs == array).all()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (npy(np.array([[1, None]])), "pickled objects"),
        (npy(np.array([["a"]])), "real numbers"),
        (npy(np.ones(3)), "shape (3,)"),
        (npy(np.ones((0, 2))), "shape (0, 2)"),
        (npy(np.array([[1, np.nan]])), "game.npy, row 0, column 1"),
        (npy(np.ones((2, 2)))[:-1], "takes 32 bytes, and there are 31"),
        (npy(np.ones((2, 2))).replace(b"(2, 2), }" + b" " * 12, b"(9999999, 9999999), }"), "there are 32"),
        (npy(np.ones((2, 2)))[:20], "header"),
        (b"1,2", "header"),
    ],
    ids=range(9),
)
def test_bad_npy(data, message, write):
    with pytest.raises(bestplay.InputError, match=re.escape(message)):
        bestplay.load(write(data, "game.npy"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "line 1, column 2"),
        ("[]", "not a bestplay result"),
        ("[" * 100_000, "nested too deeply"),
        ('{"format": 2, "kind": "zero-sum"}', "has format 2"),
    ],
    ids=range(4),
)
def test_bad_results(text, message, write):
    with pytest.raises(bestplay.InputError, match=message):
        bestplay.check(write(text, "r.json"), [[1]])


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("10^18", 10**18),
        ("1e18", 10**18),
        ("-1/18", Fraction(-1, 18)),
        ("0.1", Fraction(1, 10)),
        ("true", True),
        ("squares", "squares"),
        ("../a.csv", "../a.csv"),
        ("3,4,5", [3, 4, 5]),
        ("1..3,7", [1, 2, 3, 7]),
        ("100..300:100", [100, 200, 300]),
    ],
)
def test_values(text, value):
    assert parse_value(text) == value
    assert type(parse_value(text)) is type(value)


def test_a_list_from_a_file(write):
    assert parse_value("@" + write("1 2\n3\n")) == [1, 2, 3]


@pytest.mark.parametrize(
    "text", ["5..1", "0.1..0.5:0.1", "1..9:0", "1..10^18", "1,,2", "9^9999999", "@no-such-file"]
)
def test_bad_values(text):
    with pytest.raises(bestplay.InputError):
        parse_value(text)


@pytest.mark.parametrize("arguments", [["rows"], ["=3"], ["a=1", "a=2"]])
def test_bad_arguments(arguments):
    with pytest.raises(bestplay.InputError):
        split_arguments(arguments)


RULES = """
fixed = [[1, 2]]
def sized(n, top=1):
    return [[top / n] * n]
"""


def named_game(spec, parameters):
    return build_game(named_source(spec), parameters)


def test_rules(write):
    path = write(RULES, "rules.py")
    assert named_game(f"{path}:fixed", {}).shape == (1, 2)
    assert named_game(f"{path}:sized", {"n": "4", "top": "1/2"}).payoffs.tolist() == [[0.125] * 4]


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        (":fixd", {}, "Did you mean fixed"),
        (":fixed", {"n": "1"}, "takes no parameters"),
        (":sized", {}, "missing a required argument: 'n'"),
        (":sized", {"n": "0"}, r"ZeroDivisionError.*rules.py, line 4"),
        ("", {}, "name the game inside"),
    ],
)
def test_bad_rules(name, parameters, message, write):
    with pytest.raises(bestplay.InputError, match=message):
        named_game(write(RULES, "rules.py") + name, parameters)


def test_the_library_never_runs_a_file(write, tmp_path):
    path = write(f"open({str(tmp_path / 'ran')!r}, 'w').close()\ngame = [[1]]", "rules.py")
    for spec in (path, f"{path}:game"):
        with pytest.raises(bestplay.InputError):
            bestplay.solve(spec)
    assert not (tmp_path / "ran").exists()
