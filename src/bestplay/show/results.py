"""Any result as text."""

from collections.abc import Mapping
from typing import Any

from bestplay.core.result import Result
from bestplay.impartial.result import ImpartialResult
from bestplay.show import zerosum
from bestplay.show.impartial import describe_impartial
from bestplay.show.pirates import describe_pirates
from bestplay.show.turnbased import describe_turn_based
from bestplay.turnbased.games.interval import IntervalCut
from bestplay.turnbased.result import PiratesResult, TurnBasedResult
from bestplay.verify.report import CheckReport
from bestplay.zerosum.games.tree import TreeGame
from bestplay.zerosum.result import ZeroSumResult


def describe(result: Result, game: Any, everything: bool) -> str:
    if isinstance(result, ImpartialResult):
        return describe_impartial(result, game, everything)
    if isinstance(result, PiratesResult):
        return describe_pirates(result, game)
    if isinstance(result, TurnBasedResult):
        return describe_turn_based(
            result, game._tree.players if isinstance(game, TreeGame) else game._names, isinstance(game, IntervalCut)
        )
    assert isinstance(result, ZeroSumResult)
    return zerosum.describe(result, game)


def verdict(record: Mapping[str, Any], report: CheckReport) -> str:
    """The first line of a passed check."""
    if record["kind"] == "zero-sum":
        return "The result holds." if record["status"] == "solved" else "The unfinished result's bounds hold."
    if not report.confirmed:
        return "Nothing in the result could be checked."
    return "The result holds as far as it was checked." if report.unconfirmed else "The result holds."
