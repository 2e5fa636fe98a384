"""``python -m benchmarks.contests``: guess and prove each problem in a new process, and judge the answers."""

import subprocess
import sys
import time
import warnings

import bestplay
from benchmarks.contest_problems import PROBLEMS

_QUESTIONS = 300


def verdict(problem, found):
    """Of the predictions at the problem's real size: right, wrong, or none if some were not made."""
    answers = [(found.predict(index), index) for index in problem.indices(_QUESTIONS)]
    given = [(winner, index) for winner, index in answers if winner]
    if given and (
        problem.loses is None or any((winner == "second") != problem.loses(index) for winner, index in given)
    ):
        return "wrong"
    return "right" if len(given) == len(answers) else "none"


def _one(number, mode):
    problem = PROBLEMS[number]
    with warnings.catch_warnings(action="ignore"):
        found = bestplay.sequence(problem.rule, problem.upto, **problem.options, **{mode: True})
    kinds = ", ".join(dict.fromkeys(own["kind"] for own in found.conjectures or ()))
    print(verdict(problem, found), "proved" if found.proved else kinds or "no pattern", sep="|")


def main():
    print("| problem | `guess` | patterns | seconds | `prove` | seconds |\n| --- | --- | --- | --- | --- | --- |")
    for number, problem in enumerate(PROBLEMS):
        cells = []
        for mode in ("guess", "prove"):
            started = time.perf_counter()
            command = [sys.executable, "-m", "benchmarks.contests", str(number), mode]
            answer, found = (
                subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip().split("|")
            )
            cells += [answer, found] if mode == "guess" else [f"proved, {answer}" if found == "proved" else answer]
            cells.append(f"{time.perf_counter() - started:.1f}")
        print(f"| {problem.name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    _one(int(sys.argv[1]), sys.argv[2]) if sys.argv[1:] else main()
