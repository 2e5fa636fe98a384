"""Guards cover k of n targets, and a thief robs one: a structured game.

    bestplay solve examples/guards.py:guards values=9,7,6,4,2 k=2

With 100 targets and 20 guards the defender has 5 × 10^20 strategies, but a graph of only 3,300 moves.
"""

import bestplay


def guards(values, k):
    """The defender, who is the row player, loses the value of the target that is robbed, unless it is covered."""
    n = len(values)

    def place_guards(node):
        target, left = node
        if left > 0 and target < n:
            yield target, (target + 1, left - 1)  # cover it; the feature is the target's number
        if n - target > left:
            yield None, (target + 1, left)  # pass it by, while enough targets remain

    def rob(node):
        return dict.fromkeys(range(n), "robbed") if node == "outside" else {}

    payoffs = {}
    for target, value in enumerate(values):
        payoffs[None, target] = -value  # whatever the defender does, the robbery costs its value
        payoffs[target, target] = value  # but a guard there wins it back
    return bestplay.StructuredGame(
        payoffs, bestplay.DecisionDag((0, k), place_guards), bestplay.DecisionDag("outside", rob)
    )
