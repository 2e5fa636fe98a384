import io
import json
from pathlib import Path

import numpy as np
import pytest

TABLE = ",left,right\nup,3,-1\ndown,-2,4\nidle,0,0\n"


def test_text_names_the_value_the_strategies_and_the_bounds(run):
    done = run("solve", "-", stdin=TABLE)
    words = " ".join(done.stdout.split())
    assert (done.exit_code, done.stderr) == (0, "")
    for part in (
        "3 × 2, with row and column labels",
        "Value 1 ",
        "<= value <=",
        "up 0.6 down 0.4",
        "idle 1",
        "unique",
    ):
        assert part in words


def test_json_and_output_are_the_same_object(run, write, tmp_path):
    done = run("solve", write("1/3,0\n0,0.1"), "--exact", "--json", "--output", tmp_path / "r.json")
    record = json.loads(done.stdout)
    assert record == json.loads((tmp_path / "r.json").read_text())
    assert (record["format"], record["kind"], record["status"]) == (1, "zero-sum", "solved")
    assert (record["exact_value"], record["row"][0]["exact_probability"]) == ("1/13", "3/13")


def test_npy_on_standard_input(run):
    buffer = io.BytesIO()
    np.save(buffer, np.eye(4))
    assert json.loads(run("solve", "-", "--json", stdin=buffer.getvalue()).stdout)["value"] == 0.25


def test_a_large_game_is_summarised(run):
    lines = run("solve", "random", "rows=300", "cols=10^3").stdout.splitlines()
    assert len(lines) < 35
    assert max(map(len, lines)) < 100


def test_a_limit_prints_the_best_so_far(run, tmp_path):
    done = run("solve", "random", "rows=100", "--max-iterations", "2", "--output", tmp_path / "r.json")
    assert done.exit_code == 3
    assert "NOT SOLVED" in done.stdout
    assert "raise --max-iterations" in done.stderr
    assert "unfinished" in run("check", tmp_path / "r.json", "random", "rows=100").stdout


def test_a_failed_check(run, tmp_path):
    run("solve", "random", "rows=5", "--output", tmp_path / "r.json")
    done = run("check", tmp_path / "r.json", "random", "rows=5", "seed=1")
    assert (done.exit_code, done.stdout) == (1, "")
    assert "another game" in done.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("solve - --method simplex", "unknown --method 'simplex'"),
        ("solve - --eps nan", "--eps must be"),
        ("solve - --time-limit soon", "--time-limit must be"),
        ("solve - --fast", "--fast"),
        ("solve - --labels top", "unknown --labels 'top'"),
        ("solve - rows=3", "takes no parameters"),
        ("solve - --output no/such/r.json", "cannot write no/such/r.json"),
        ("solve - --output .", "it is a directory"),
        ("solve randm", "Did you mean random"),
        ("solve random 3", "NAME=VALUE"),
        ("solve missing.csv", "cannot read missing.csv"),
        ("solve .", "cannot read ."),
        ("check missing.json -", "cannot read missing.json"),
        ("games chess", "unknown game 'chess'"),
    ],
)
def test_bad_input(run, words, message):
    done = run(*words.split(), stdin=TABLE)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


def test_output_never_replaces_the_game(run, write):
    path = write(TABLE)
    assert run("solve", path, "--output", path).exit_code == 2
    assert Path(path).read_text() == TABLE


def test_labels_stay_text(run):
    shown = run("solve", "-", stdin=",[bold]x[/],\x1b[2Jy\n石头,1,0\nb,0,1").stdout
    assert "[bold]x[/]" in shown
    assert "\\x1b[2Jy" in shown
    assert "  石头  0.5\n  b     0.5" in shown
    assert "\x1b" not in shown + run("solve", "-", stdin=",\x1b[2Jy\na,?").stderr


RULES = """
import bestplay

def pennies(exact=True):
    def matcher(mix, noise):
        print("thinking")
        return max(("H", "T"), key=lambda side: mix.get(side, 0))

    def avoider(mix, noise):
        return min(("H", "T"), key=lambda side: mix.get(side, 0))

    return bestplay.OracleGame(lambda a, b: int(a == b), matcher, avoider, ("H", "H"), 1, exact_oracles=exact)
"""


def test_an_oracle_game_from_a_file(run, write, tmp_path):
    spec = write(RULES, "rules.py") + ":pennies"
    done = run("solve", spec, "--json", "--output", tmp_path / "r.json")
    assert (json.loads(done.stdout)["value"], "thinking" in done.stderr) == (0.5, True)
    assert "Not checked: that the game's oracles" in run("check", tmp_path / "r.json", spec).stdout
    assert "not proved" in run("solve", spec, "exact=false").stdout


@pytest.mark.parametrize(
    ("game", "start", "row"),
    [
        ("morra fingers=2", "(2,1) [1,2]", [2, 1]),
        ("blotto fields=2 troops=3", "[1,2] [3,0]", [1, 2]),
        ("-", "down left", "down"),
    ],
)
def test_a_start(run, game, start, row):
    done = run(
        "solve", *game.split(), "--method", "do", "--eps", 99, "--start", *start.split(), "--json", stdin=TABLE
    )
    assert json.loads(done.stdout)["row"] == [{"strategy": row, "probability": 1}]
