"""Turn-based games."""

from functools import partial

import numpy as np

import bestplay
from benchmarks.harness import Row, apart, duration, median, peak_bytes

RNG = np.random.default_rng
VOTES = {
    "random votes": lambda crews: RNG(0).integers(1, crews + 1),
    "all votes but one": lambda crews: np.maximum(1, crews - 1),
    "a majority": lambda crews: crews // 2 + 1,
}
LISTS = {
    "random": lambda size: RNG(0).integers(0, 10**9, size),
    "falling": lambda size: np.arange(size, 0, -1),
}


def pirates(votes, size):
    game = bestplay.game("pirates", votes=VOTES[votes](np.arange(1, size + 1)), coins=10**18)
    return median(lambda: len(bestplay.solve(game, each=True).keeps))[0], peak_bytes()


def cuts(kind, size):
    game = bestplay.game("interval-cut", values=LISTS[kind](size))
    return median(lambda: bestplay.solve(game).payoffs)[0], peak_bytes()


def growth(title, function, kinds):
    rows = []
    for kind in kinds:
        (small, _), (large, peak), work = (
            apart(function, kind, 10**5),
            apart(function, kind, 10**6),
            f"{title}, {kind}",
        )
        rows += [
            Row(work, duration(large), f"10^5, {duration(small)}", large / small, 15, at_most=True),
            Row(f"{work}: peak memory", f"{peak / 1e6:.0f} MB", "300 MB", peak / 3e8, 1, at_most=True),
        ]
    return rows


def tic_tac_toe():
    import pyspiel
    from open_spiel.python.algorithms import minimax

    ours, result = median(bestplay.solve, bestplay.game("tic-tac-toe"))
    theirs, (value, _) = median(minimax.alpha_beta_search, pyspiel.load_game("tic_tac_toe"))
    if result.payoffs[0] != value:
        raise RuntimeError("the values differ")
    return [Row("tic-tac-toe", duration(ours), f"OpenSpiel's alpha-beta, {duration(theirs)}", theirs / ours, 1)]


CASES = {
    "pirates": partial(growth, "10^6 pirates", pirates, VOTES),
    "interval-cut": partial(growth, "interval-cut on 10^6", cuts, LISTS),
    "tic-tac-toe": partial(apart, tic_tac_toe),
}
