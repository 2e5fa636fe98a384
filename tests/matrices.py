"""Families of matrices that trouble solvers in different ways."""

import numpy as np
from hypothesis import strategies as st


def family(name, n, seed=0):
    rng = np.random.default_rng(seed)
    lead, time = np.subtract.outer(np.arange(n), np.arange(n)), np.linspace(0, 1, n)
    signs = np.triu(rng.choice([-1.0, 1.0], (n, n)), 1)
    fingers = round(n**0.5)
    shown, guess = np.divmod(np.arange(fingers**2), fingers)
    right = (guess[:, None] == shown).astype(float)
    noise = rng.uniform(-1, 1, (n, n))
    return {
        "uniform": lambda: rng.random((n, n)),
        "tournament": lambda: signs - signs.T,
        "low rank": lambda: rng.normal(size=(n, 4)) @ rng.normal(size=(4, n)),
        "mostly zero": lambda: (rng.random((n, n)) < 0.08).astype(float),
        "morra": lambda: (right - right.T) * (shown[:, None] + shown + 2),
        "bigger number": lambda: np.sign(lead) * (1.0 + (abs(lead) == 1)),
        "scaled row": lambda: noise * np.append(1e6, np.ones(n - 1))[:, None],
        "clones": lambda: np.tile(noise[: n // 2, : n // 2], (2, 2)),
        "bell curve": lambda: np.exp(-((8 * lead / n) ** 2)),
        "silent duel": lambda: time[:, None] - time - np.sign(lead) * time[:, None] * time,
        "diagonal": lambda: np.diag(rng.random(n) + 0.1),
        "heavy tails": lambda: noise * np.exp(3 * rng.normal(size=(n, n))),
        "wide": lambda: rng.random((max(2, n // 10), 10 * n)),
        "tall": lambda: rng.random((10 * n, max(2, n // 10))),
    }[name]()


FAMILIES = [
    "uniform", "tournament", "low rank", "mostly zero", "morra", "bigger number", "scaled row", "clones",
    "bell curve", "silent duel", "diagonal", "heavy tails", "wide", "tall",
]  # fmt: skip


def tables(cells, most=4):
    """Small tables as nested lists."""
    return st.integers(1, most).flatmap(
        lambda n: st.lists(st.lists(cells, min_size=n, max_size=n), min_size=1, max_size=most)
    )


DEGENERATE = tables(st.integers(-2, 2))
