"""``python -m benchmarks [CASE ...]``: run the cases, and print each ratio beside its target."""

import argparse

from benchmarks import cluster, impartial, matrix, oracle, reading, start, trees, turnbased

CASES = (
    matrix.CASES
    | oracle.CASES
    | impartial.CASES
    | turnbased.CASES
    | trees.CASES
    | reading.CASES
    | cluster.CASES
    | start.CASES
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(CASES)}; by default all")
    names = parser.parse_args().cases or list(CASES)
    if strangers := [name for name in names if name not in CASES]:
        parser.error(f"unknown case {strangers[0]}")
    rows = []
    for name in names:
        print(name, flush=True)
        rows += CASES[name]()
    print("\n| work | bestplay | against | ratio | target |\n| --- | --- | --- | --- | --- |")
    for row in rows:
        ratio = f"{row.ratio:,.0f}" if row.ratio >= 100 else f"{row.ratio:.3g}"
        target = f"{'at most ' * row.at_most}{row.target:g}{'' if row.met else ' (missed)'}"
        print(f"| {row.work} | {row.ours} | {row.peer} | {ratio} | {target} |")


if __name__ == "__main__":
    main()
