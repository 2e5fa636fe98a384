"""Luogu P2148: throw one heap of a pair away, and split the other into two that are not empty. Try:

bestplay sequence examples/pairs.py:moves --upto 8,8 --prove
bestplay solve examples/pairs.py:game
"""

from bestplay import Impartial, Sum


def moves(pair):
    return [(part, heap - part) for heap in pair for part in range(1, heap)]


game = Impartial(moves, Sum((10**18, 10**18 - 1), (2**40, 5), (7, 2**59)))
