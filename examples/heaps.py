"""Impartial games from their rules alone. Try:

bestplay sequence examples/heaps.py:powers --guess
bestplay solve examples/heaps.py:row pins=20
"""

from bestplay import Impartial, Sum


def take_a_power_of_two(heap):
    take = 1
    while take <= heap:
        yield heap - take
        take *= 2


powers = Impartial(take_a_power_of_two, start=10**18)


def row(pins):
    """Knock down three pins that stand together. What is left on either side are two separate games."""
    return Impartial(lambda n: [Sum(left, n - 3 - left) for left in range((n - 1) // 2)], pins)
