"""Reading files: against NumPy, and how time and memory grow with the size."""

import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np

import bestplay
from benchmarks.harness import Row, apart, duration, median


def table(path, cells, separator=",", mark="."):
    side = round(cells**0.5)
    rows = np.random.default_rng(0).random((side, side)).round(6).astype(str)
    path.write_text("\n".join(map(separator.join, rows.tolist())).replace(".", mark))


def matches(path, count):
    pairs = np.random.default_rng(0).integers(0, 30, (count, 2)).tolist()
    path.write_text("".join(f"p{a},p{b},p{a}\n" for a, b in pairs if a != b))


def tree(path, nodes):
    path.write_text(
        'EFG 2 R "" { "A" "B" }\n'
        + "".join(f'p "" 1 {k} "" {{ "a" "b" }} 0\nt "" 0\n' for k in range(nodes // 2))
        + 't "" 0'
    )


def against_numpy():
    with tempfile.TemporaryDirectory() as folder:
        table(path := Path(folder, "game.csv"), 2000**2)
        (ours, game), (theirs, array) = (
            median(bestplay.load, path),
            median(partial(np.loadtxt, path, delimiter=",")),
        )
    if not np.array_equal(game.payoffs, array):
        raise RuntimeError("the payoffs differ")
    return [
        Row(
            "reading a 2,000² CSV",
            duration(ours),
            f"numpy.loadtxt, {duration(theirs)}",
            ours / theirs,
            2,
            at_most=True,
        )
    ]


def cost(write, size):
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, "game"), size)
        seconds, _ = median(bestplay.load, path)
        tracemalloc.start()
        bestplay.load(path)
        return seconds, tracemalloc.get_traced_memory()[1]


def growth():
    """Ten times the size should cost ten times as much. The target leaves half as much again for the caches."""
    rows = []
    for work, write, size in (
        ("cells of CSV", table, 400_000),
        ("cells with decimal commas", partial(table, separator=";", mark=","), 40_000),
        ("matches", matches, 20_000),
        ("nodes of .efg", tree, 20_000),
    ):
        (short, small), (long, large) = apart(cost, write, size), apart(cost, write, 10 * size)
        rows += [
            Row(
                f"reading {10 * size:,} {work}",
                duration(long),
                f"a tenth, {duration(short)}",
                long / short,
                15,
                True,
            ),
            Row(
                "its peak memory",
                f"{large / 1e6:.0f} MB",
                f"a tenth, {small / 1e6:.1f} MB",
                large / small,
                15,
                True,
            ),
        ]
    return rows


CASES = {"csv": partial(apart, against_numpy), "growth": growth}
