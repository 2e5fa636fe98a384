"""Impartial games on the command line."""

import json
import subprocess
import sys

import pytest

RULES = """
import bestplay

def moves(n):
    print("noise")
    return [n - k for k in (1, 2) if k <= n]

def game(heap):
    return bestplay.Impartial(moves, heap)

endless = bestplay.Impartial(lambda n: [n + 1], 0)
loud = bestplay.Impartial({"\\x1b[31m[b]": ["end"]}, "\\x1b[31m[b]")
"""


def test_the_fields_of_a_result(run):
    record = json.loads(run("solve", "nim", "heaps=3,4,5", "--json", "--exact").stdout)
    assert (record["format"], record["kind"], record["status"], record["basis"]) == (
        1,
        "impartial",
        "solved",
        "theorem",
    )
    assert (record["winner"], record["grundy"]) == ("first", 2)
    assert record["winning_moves"] == [{"part": 0, "from": 3, "to": [1]}]
    each = json.loads(run("solve", "prime-take", "heaps=3..5", "--each", "--json").stdout)
    assert (each["winner"], each["winners"]) == (None, ["first", "second", "first"])
    assert run("solve", "prime-take", "heaps=3,4", "--each").stdout == "3\tfirst\t3\n4\tsecond\t0\n"


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("solve nim heaps=1,1 --misere", "misère"),
        ("solve nim heaps=1..4095:2,2048", "1,025 winning moves, of which the first 12"),
        ("solve prime-take heaps=10^18,1", "Winning moves found"),
        ("solve halving k=10^9 heaps=2", "2 → 1,000,000,000 heaps of 1"),
        ("solve ruler heaps=2^40,2^39", "turn 1 to 1099511627776"),
        ("solve staircase-nim heaps=1..1001", "becomes"),
        ("solve cram rows=1 cols=4", "take (0, 1) and (0, 2)"),
        ("sequence kayles --prove", "Period 12 from heap 71, proved."),
        ("sequence octal code=0.10 --upto 3", "0  0 1 0 0"),
        ("sequence grundys-game --guess", "No pattern was found."),
        ("sequence staircase-nim --guess", "h1 XOR h3 XOR h5"),
    ],
)
def test_text(words, shown, run):
    result = run(*words.split())
    assert (result.exit_code, shown in result.stdout) == (0, True)


def test_a_user_s_rules(run, write, tmp_path):
    path, output = write(RULES, "rules.py"), tmp_path / "r.json"
    for command, name, *rest in (("sequence", "moves"), ("solve", "game", "heap=7")):
        result = run(command, f"{path}:{name}", *rest, "--json", "--output", output)
        assert json.loads(result.stdout) == json.loads(output.read_text())
        assert run("check", output, f"{path}:{name}", *rest).stdout.startswith("The result holds.")
    assert run("check", output, f"{path}:game", "heap=8").exit_code == 1
    assert "\x1b" not in run("solve", f"{path}:loud").stdout
    stopped = run("solve", f"{path}:endless", "--max-iterations", "1e3")
    assert (stopped.exit_code, "raise --max-iterations" in stopped.stderr) == (3, True)


@pytest.mark.parametrize(
    "words",
    [
        "solve nim heaps=-1",
        "solve nim heaps=1/2",
        "sequence octal code=0.7z",
        "sequence random rows=2",
        "sequence nim --upto x",
    ],
)
def test_bad_input(words, run):
    result = run(*words.split())
    assert (result.exit_code, result.stdout, result.stderr[:7]) == (2, "", "error: ")


def test_small_answers_do_not_load_the_compiler():
    code = (
        "import sys, bestplay as b\n"
        "for name, *_ in (entry for entry in b.games().items() if entry[1].kind == 'impartial'):\n"
        "    b.solve(b.game(name, **dict(word.split('=') for word in b.games()[name].example.split())))\n"
        "b.sequence('kayles', 1000, prove=True, guess=True)\n"
        "sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_check_that_confirms_nothing_does_not_pass(run, write, tmp_path):
    path, output = write(RULES, "rules.py"), tmp_path / "r.json"
    run("solve", f"{path}:endless", "--max-iterations", "10", "--output", output)
    assert run("check", output, f"{path}:endless").exit_code == 3
