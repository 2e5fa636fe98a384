"""A turn-based game with chance. Try:

bestplay solve examples/dice.py:game rolls=2
"""

from bestplay import CHANCE, TurnBased


def game(rolls):
    """Two players in turn roll a die up to ``rolls`` times, and keep their last roll. The higher one wins 1."""

    def player(position):
        kept, showing, _ = position
        return CHANCE if showing is None else len(kept)

    def moves(position):
        kept, showing, left = position
        if len(kept) == 2:
            return {}
        if showing is None:
            return {face: (kept, face, left - 1) for face in range(1, 7)}
        again = {"roll again": (kept, None, left)} if left else {}
        return {"keep": ((*kept, showing), None, rolls), **again}

    def payoffs(position):
        first, second = position[0]
        return (first > second) - (first < second), (second > first) - (second < first)

    return TurnBased(((), None, rolls), player, moves, payoffs, lambda _: dict.fromkeys(range(1, 7), 1 / 6), True)
