"""A game known only through a noisy simulator and a rough search for replies, as in population training. Try:

bestplay solve examples/skirmish.py:game --eps 0.15 --responses 2 --workers 2 --seed 1
"""

import numpy as np

from bestplay import OracleGame

UNITS, FRONTS = 12, 3


def battle(ours, theirs, rng):
    """On each front, units fall one at a time, and the larger side tends to fell the next. Most fronts win."""
    lead = 0
    for a, b in zip(ours, theirs, strict=True):
        while a and b:
            a, b = (a, b - 1) if rng.random() < a / (a + b) else (a - 1, b)
        lead += (a > b) - (a < b)
    return (lead > 0) - (lead < 0)


def reply(mix, noise):
    """Try a few random deployments in short trials. Both players use it, since the game is symmetric."""
    rng, opponents = np.random.default_rng(len(mix)), list(mix)
    tried = [tuple(rng.multinomial(UNITS, rng.dirichlet([1] * FRONTS)).tolist()) for _ in range(15)]
    met = rng.choice(len(opponents), 30, p=list(mix.values()))
    scores = [np.mean([battle(ours, opponents[k], rng) for k in met]) for ours in tried]
    return tried[int(np.argmax(scores + noise(len(tried))))]


EVEN = (UNITS // FRONTS,) * FRONTS
game = OracleGame(battle, reply, reply, start=(EVEN, EVEN), payoff_range=2, samples=400)
