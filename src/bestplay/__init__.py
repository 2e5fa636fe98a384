"""Solve games: state the rules, and get who wins, how to play, and evidence that can be checked.

>>> import bestplay
>>> solution = bestplay.solve([[3, -1], [-2, 4]], exact=True)
>>> solution.exact_value, solution.row
(1, {0: 0.6, 1: 0.4})
"""

from bestplay.api import check, game, games, load, solve
from bestplay.core.budget import Progress
from bestplay.core.errors import CheckError, InputError, InputWarning, LimitWarning
from bestplay.verify.report import CheckReport
from bestplay.zerosum.games.matrix import MatrixGame
from bestplay.zerosum.result import Mixture, ZeroSumResult

__all__ = [
    "CheckError",
    "CheckReport",
    "InputError",
    "InputWarning",
    "LimitWarning",
    "MatrixGame",
    "Mixture",
    "Progress",
    "ZeroSumResult",
    "check",
    "game",
    "games",
    "load",
    "solve",
]
