"""A game with simultaneous moves, chance and private observations. Try:

bestplay solve examples/pursuit.py:game steps=2
"""

from bestplay import BOTH, CHANCE, TreeGame

ROOMS = 4


def game(steps):
    """A guard and a thief move at once round a ring of rooms. The guard wins 1 if they are ever in one room.

    Neither sees the other. But after each step, half of the time the guard hears which room the thief is in.
    """

    def player(position):
        return CHANCE if position[3] == "listening" else BOTH

    def moves(position):
        guard, thief, left, sound = position
        if guard == thief or left == 0:
            return {}
        if sound == "listening":
            return {sound: (guard, thief, left, sound) for sound in ("heard", "quiet")}
        return {
            (a, b): ((guard + a) % ROOMS, (thief + b) % ROOMS, left - 1, "listening")
            for a in (-1, 0, 1)
            for b in (-1, 0, 1)
        }

    def payoffs(position):
        return (1, -1) if position[0] == position[1] else (0, 0)

    def observe(position, player):
        return f"thief in {position[1]}" if player == 0 and position[3] == "heard" else None

    start = (0, 2, steps, "quiet")
    return TreeGame(start, player, moves, payoffs, lambda _: {"heard": 0.5, "quiet": 0.5}, observe=observe)
