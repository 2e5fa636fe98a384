"""Matrix games: the inputs, the targets, and the judge."""

import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

import bestplay
from benchmarks import matrix_peers as peers
from benchmarks.harness import Race, Row, apart, duration, peak_bytes, timed


def uniform(rng, n):
    return rng.random((n, n))


def tournament(rng, n):
    upper = np.triu(rng.choice([-1.0, 1.0], (n, n)), 1)
    return upper - upper.T


def rank_ten(rng, n):
    return rng.normal(size=(n, 10)) @ rng.normal(size=(10, n))


def sparse_ones(rng, n):
    return (rng.random((n, n)) < 0.05).astype(float)


def morra(rng, n):
    fingers = round(n**0.5)
    shown, guess = np.divmod(np.arange(fingers**2), fingers)
    right = (guess[:, None] == shown).astype(float)
    return (right - right.T) * (shown[:, None] + shown + 2)


def bigger_number(rng, n):
    lead = np.subtract.outer(np.arange(n), np.arange(n))
    return np.sign(lead) * (1.0 + (abs(lead) == 1))


def scaled_row(rng, n):
    """Payoffs of both signs, or else the scaled row would simply dominate."""
    matrix = rng.uniform(-1, 1, (n, n))
    matrix[0] *= 1e6
    return matrix


def wide(rng, n):
    return rng.random((max(2, n // 20), 100 * n))


def integers(rng, n):
    return rng.integers(-100, 101, (n, n))


def build(kind, n, small):
    return kind(np.random.default_rng(1), 9 if small else n)


def relative_gap(matrix, answer):
    x, y = (np.maximum(np.asarray(mix, dtype=float), 0) for mix in answer)
    if not (x.any() and y.any()):
        return np.inf
    return ((matrix @ y).max() / y.sum() - (x @ matrix).min() / x.sum()) / np.ptp(matrix)


def exact_gap(matrix, answer):
    (x, y), cells = (np.array(mix, dtype=object) for mix in answer), matrix.astype(object)
    return float(max(cells @ y) / sum(y) - min(x @ cells) / sum(x))


def ours(matrix):
    result = bestplay.solve(matrix)
    return result.row, result.col


def ours_exact(matrix):
    result = bestplay.solve(matrix, exact=True)
    mixes = result.row.exact_probability, result.col.exact_probability
    return [[mix.get(i, 0) for i in range(size)] for mix, size in zip(mixes, matrix.shape, strict=True)]


PEERS = {
    "HiGHS interior point": partial(peers.highs, "ipm"),
    "HiGHS simplex": partial(peers.highs, "simplex"),
    "QuantEcon": peers.quantecon,
    "Nashpy": peers.nashpy,
    "Gambit": partial(peers.gambit, False),
}


def race(work, target, kind, n=1000, rivals=PEERS):
    return Race(work, target, partial(build, kind, n), relative_gap, ours, rivals)


def read_time(n):
    """The fastest of several ways to read a float32 matrix once, on all cores."""
    matrix, ones = np.random.default_rng(1).random((n, n), dtype=np.float32), np.ones(n, np.float32)
    parts = np.array_split(matrix.view(np.int32), os.cpu_count())
    with ThreadPoolExecutor(len(parts)) as pool:
        ways = (lambda: matrix @ ones, lambda: ones @ matrix, lambda: list(pool.map(np.max, parts)))
        return min(np.median([timed(way)[0] for _ in range(30)]) for way in ways)


def huge_run(n, dtype, cache):
    """Seconds in all, per step and to compile; the steps; the gap; and peak memory over the input's size."""
    os.environ["NUMBA_CACHE_DIR"] = cache
    matrix = np.random.default_rng(1).random((n, n), dtype=dtype)
    first, _ = timed(lambda: bestplay.solve(matrix, eps=1e-4))
    marks = []
    seconds, result = timed(lambda: bestplay.solve(matrix, eps=1e-4, progress=marks.append))
    marks = [mark for mark in marks if mark.stage == "regret matching" and mark.iterations > marks[0].iterations]
    marks = [mark for mark in marks if mark.iterations > marks[0].iterations]
    step = (marks[-1].seconds - marks[0].seconds) / (marks[-1].iterations - marks[0].iterations)
    peak = peak_bytes() / matrix.nbytes
    return seconds, step, first - seconds, result.iterations, relative_gap(matrix, (result.row, result.col)), peak


def huge(n=10_000):
    read, rows = apart(read_time, n), []
    for dtype in (np.float64, np.float32):
        with tempfile.TemporaryDirectory() as cache:
            seconds, step, compiling, steps, gap, peak = apart(huge_run, n, dtype, cache)
        name = f"random {n:,}² as {dtype.__name__}, gap 1e-4"
        print(f"  {name}: {duration(seconds)}, {steps} iterations, gap {gap:.1e} (compilation {compiling:.1f} s)")
        if not gap <= 1e-4:
            raise SystemExit(f"bestplay did not reach its gap on {name}")
        rows += [
            Row(f"{name}: one step", duration(step), f"one read, {duration(read)}", step / read, 2, at_most=True),
            Row(
                f"{name}: peak memory",
                f"{peak * n * n * dtype().itemsize / 1e6:,.0f} MB",
                "the input",
                peak,
                2,
                True,
            ),
        ]
    return rows


CASES = {
    "random-1000": race("random 1,000²", 15, uniform),
    "random-2000": race("random 2,000²", 20, uniform, 2000),
    "random-10000": huge,
    "tournament": race("±1 tournament, 1,000²", 1, tournament),
    "rank-10": race("rank 10, 1,000²", 1, rank_ten),
    "sparse": race("5% ones, 1,000²", 1, sparse_ones),
    "morra": race("Morra, 1,024²", 1, morra),
    "bigger-number": race("bigger-number, 1,000²", 1, bigger_number),
    "scaled-row": race("one row scaled by 1e6, 1,000²", 1, scaled_row),
    "wide": race("random 50 × 100,000", 1, wide),
    "small": race("random 10²", 3, uniform, 10, {"Nashpy": peers.nashpy}),
    "exact": Race(
        "integers 60², exact",
        100,
        partial(build, integers, 60),
        exact_gap,
        ours_exact,
        {"Gambit": partial(peers.gambit, True)},
        gap=0,
        peer_gap=0,
    ),
}
