"""Solve games: state the rules, and get who wins, how to play, and evidence that can be checked.

>>> import bestplay
>>> solution = bestplay.solve([[3, -1], [-2, 4]], exact=True)
>>> solution.exact_value, solution.row
(1, {0: 0.6, 1: 0.4})
"""

from bestplay.api import check, equivalent, game, games, load, openspiel_policy, save, sequence, solve
from bestplay.core.budget import Progress
from bestplay.core.errors import CheckError, InputError, InputWarning, LimitWarning
from bestplay.core.tree import CHANCE
from bestplay.experiments.compare import compare
from bestplay.experiments.survey import survey
from bestplay.experiments.trials import Comparison
from bestplay.impartial.games.game import Impartial
from bestplay.impartial.games.rules import Sum
from bestplay.impartial.nimber import Nimber
from bestplay.impartial.result import ImpartialResult, SequenceResult
from bestplay.turnbased.games.game import TurnBased
from bestplay.turnbased.result import PiratesResult, TurnBasedResult
from bestplay.verify.report import CheckReport
from bestplay.zerosum.games.markov import MarkovGame
from bestplay.zerosum.games.matrix import MatrixGame
from bestplay.zerosum.games.oracle import OracleGame
from bestplay.zerosum.games.plans import DecisionDag
from bestplay.zerosum.games.structured import StructuredGame
from bestplay.zerosum.games.tree import BOTH, TreeGame
from bestplay.zerosum.result import Mixture, ZeroSumResult

__all__ = [
    "BOTH",
    "CHANCE",
    "CheckError",
    "CheckReport",
    "Comparison",
    "DecisionDag",
    "Impartial",
    "ImpartialResult",
    "InputError",
    "InputWarning",
    "LimitWarning",
    "MarkovGame",
    "MatrixGame",
    "Mixture",
    "Nimber",
    "OracleGame",
    "PiratesResult",
    "Progress",
    "SequenceResult",
    "StructuredGame",
    "Sum",
    "TreeGame",
    "TurnBased",
    "TurnBasedResult",
    "ZeroSumResult",
    "check",
    "compare",
    "equivalent",
    "game",
    "games",
    "load",
    "openspiel_policy",
    "save",
    "sequence",
    "solve",
    "survey",
]
