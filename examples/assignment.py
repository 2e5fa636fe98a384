"""A team game known only through its oracles: n! line-ups a side, and a best response by the Hungarian method.

    bestplay solve examples/assignment.py:line_up n=12

Two teams each put their n players on n boards. A board pays the expected score of the game that is played on it.
"""

import math

import numpy as np
from scipy.optimize import linear_sum_assignment

import bestplay


def line_up(n, seed=0):
    rng = np.random.default_rng(seed)
    score = rng.uniform(-1, 1, (n, n))  # of our player i against their player j
    weight = np.linspace(2, 1, n)  # the first boards count for more

    def payoff(ours, theirs):
        return float(weight @ score[ours, theirs])

    def best_response(table):
        def respond(mix, noise):
            worth = sum(share * table[:, other].T for other, share in mix.items())  # [board, own player]
            return tuple(linear_sum_assignment(weight[:, None] * worth + noise((n, n)), maximize=True)[1].tolist())

        return respond

    start = tuple(range(n))
    return bestplay.OracleGame(
        payoff,
        best_response(score),
        best_response(-score.T),  # they minimise, so they maximise the negative
        start=(start, start),
        payoff_range=2 * weight.sum(),
        sizes=(math.factorial(n), math.factorial(n)),
    )
