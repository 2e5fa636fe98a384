"""The oracle methods and the structured games."""

import math
import warnings
from functools import partial

import numpy as np

import bestplay
from benchmarks import oracle_peers as peers
from benchmarks.harness import Race, Row, apart, duration, peak_bytes, timed

MAJORITY = {"fields": 5, "scoring": "majority", "ordered": True}
SEEDS = range(5)


def our_step(matrix):
    import numba  # noqa: F401  # with numba loaded, the kernels run from the first step

    with warnings.catch_warnings(action="ignore"):
        first, _ = timed(lambda: bestplay.solve(matrix, method="fp", eps=0, max_iterations=10))
        seconds, result = timed(lambda: bestplay.solve(matrix, method="fp", eps=0, max_iterations=10**6))
    return seconds / result.iterations, first


def nashpy_step(matrix, steps=5000):
    import nashpy

    return timed(lambda: sum(1 for _ in nashpy.Game(matrix).fictitious_play(steps)))[0] / steps


def fictitious_step():
    matrix = np.random.default_rng(1).random((1000, 1000))
    (ours, first), theirs = apart(our_step, matrix), apart(nashpy_step, matrix)
    print(f"  imports and compilation {first:.1f} s")
    return [
        Row("a step of fictitious play, 1,000²", duration(ours), f"Nashpy, {duration(theirs)}", theirs / ours, 100)
    ]


def grid_games(small):
    size = 5 if small else 14
    return bestplay.game("path-planning", size=size), peers.Grid(size)


def blotto_games(small):
    game = bestplay.game("blotto", troops=15 if small else 40, **MAJORITY)
    return game, peers.Matrix(game.payoffs.astype(float))


def our_double_oracle(scale, games):
    import numba  # noqa: F401

    options = {"method": "sdo", "noise": f"uniform:{scale}"} if scale else {"method": "do"}
    results = [bestplay.solve(games[0], eps=0.1, seed=seed, **options) for seed in (SEEDS if scale else [0])]
    return max(result.upper - result.lower for result in results)


def plain_double_oracle(scale, games):
    return max(peers.double_oracle(games[1], 0.1, scale, seed) for seed in (SEEDS if scale else [0]))


def own_gap(games, gap):
    return gap


def rounds(work, make, scale):
    rivals = {"a plain double oracle": partial(plain_double_oracle, scale)}
    return Race(work, 10, make, own_gap, partial(our_double_oracle, scale), rivals, gap=0.1 + 1e-9)


def blotto_size(small):
    return (range(1, 5), 60, 50) if small else (range(1, 11), 100, 80)


def our_blotto(size):
    return bestplay.solve(bestplay.game("blotto", weights=size[0], troops=size[1], troops2=size[2]), eps=0.011)


def their_blotto(solver, size):
    return peers.blotto_lp(solver, *size)


def grid_size(small):
    return 50 if small else 100


def our_grid(size):
    return bestplay.solve(bestplay.game("path-planning", size=size), eps=1e-6)


def error(value, size, answer):
    """A peer's distance from the known value, or the width of our bounds and it together."""
    if isinstance(answer, float):
        return abs(answer - value)
    return max(answer.upper, value) - min(answer.lower, value)


def by_highs(function):
    return {"HiGHS interior point": partial(function, "ipm"), "HiGHS simplex": partial(function, "simplex")}


def blotto_peak():
    our_blotto(blotto_size(False))
    return peak_bytes() / 1e6


def large_blotto():
    work = "Blotto, 10 fields, 100 against 80, gap 0.011"
    rows = Race(
        work, 20, blotto_size, partial(error, 10.872116694), our_blotto, by_highs(their_blotto), gap=0.011
    )()
    peak = apart(blotto_peak)
    return [*rows, Row(f"{work}: peak memory", f"{peak:.0f} MB", "500 MB", peak / 500, 1, at_most=True)]


def bits():
    """Time polynomial in the bits has a steady power; time polynomial in the numbers would have one that grows."""
    times = {}
    for count in (8, 15, 30, 60):
        game = bestplay.game("weak-bigger-number", bits=count)
        runs = [bestplay.solve(game, method="sdo", eps=0.1, seed=seed) for seed in SEEDS]
        if any(run.status != "solved" for run in runs):
            raise SystemExit(f"sdo did not solve {count} bits")
        times[count] = np.mean([run.seconds for run in runs])
        print(f"  {count} bits: {np.mean([run.iterations for run in runs]):.0f} rounds, {duration(times[count])}")
    power = math.log2(times[60] / times[30])
    return [
        Row(
            "weak-bigger-number, 60 bits: power of the time",
            duration(times[60]),
            f"30 bits, {duration(times[30])}",
            power,
            4,
            True,
        )
    ]


#: The game, its parameters, what a payoff of 1 in the paper is, and the repeats.
FAMILIES = {
    "L, n = 500": ("weak-bigger-number", {"n": 500}, 1, 100),
    "U, n = 500": ("bigger-number", {"n": 500}, 1, 40),
    "L, 11 bits": ("weak-bigger-number", {"bits": 11}, 1, 60),
    "U, 11 bits": ("bigger-number", {"bits": 11}, 1, 30),
    "Morra, 22 fingers": ("morra", {"fingers": 22, "lowest": 0}, 42, 20),
    "majority Blotto, 30 troops": ("blotto", MAJORITY | {"troops": 30}, 1, 20),
    "path planning, size 8": ("path-planning", {"size": 8}, 1, 20),
    "random 300²": ("random", {"rows": 300}, 1, 20),
}
SCALES = (0.001, 0.01, 0.03, 0.1, 0.3, 1, 3)


def adaptive():
    rows = []
    for work, (name, parameters, unit, repeats) in FAMILIES.items():
        vary = {"noise": ["adaptive", *(f"uniform:{scale * unit}" for scale in SCALES)]}
        with warnings.catch_warnings(action="ignore"):  # runs that are cut off favour the fixed scales
            lines = bestplay.compare(
                name, "sdo", parameters=parameters, vary=vary, repeats=repeats, eps=0.1 * unit, max_iterations=200
            ).lines
        if lines[0]["solved"] < repeats:
            raise SystemExit(f"adaptive noise was cut off on {work}")
        ours, *fixed = (line["iterations_mean"] for line in lines)
        best, scale = min(zip(fixed, SCALES, strict=True))
        rows.append(
            Row(
                f"adaptive noise on {work}",
                f"{ours:.1f} rounds",
                f"±{scale}, {best:.1f} rounds",
                ours / best,
                1.25,
                True,
            )
        )
    return rows


CASES = {
    "fp-step": fictitious_step,
    "do-paths": rounds("DO, path planning 14", grid_games, 0),
    "sdo-paths": rounds("SDO, path planning 14, five seeds", grid_games, 0.01),
    "do-blotto": rounds("DO, majority Blotto 40", blotto_games, 0),
    "sdo-blotto": rounds("SDO, majority Blotto 40, five seeds", blotto_games, 0.01),
    "blotto": large_blotto,
    "paths": Race(
        "path planning 100, gap 1e-6",
        1,
        grid_size,
        partial(error, 99.064631624),
        our_grid,
        by_highs(peers.grid_lp),
        gap=1e-6,
    ),
    "bits": bits,
    "adaptive": adaptive,
}
