"""Any result as text. Only the family that is needed is imported."""

from collections.abc import Mapping
from typing import Any

from bestplay.show.text import printable


def describe(result: Any, everything: bool = False) -> str:
    """With ``everything``, all the winning moves that the result lists."""
    if result.kind == "comparison":
        from bestplay.show.comparison import describe_comparison

        return describe_comparison(result)
    if (game := result._game) is None:
        return repr(result)
    if result.kind == "zero-sum":
        from bestplay.show.zerosum import describe_zero_sum

        return describe_zero_sum(result, game)
    if result.kind == "turn-based":
        from bestplay.show.pirates import describe_pirates
        from bestplay.show.turnbased import describe_turn_based

        return (describe_pirates if hasattr(result, "keeps") else describe_turn_based)(result, game)
    from bestplay.show.impartial import describe_impartial, describe_sequence

    return describe_sequence(result) if result.kind == "sequence" else describe_impartial(result, game, everything)


def describe_check(record: Mapping[str, Any], report: Any) -> str:
    if record["kind"] == "zero-sum":
        verdict = "The result holds." if record["status"] == "solved" else "The unfinished result's bounds hold."
    elif not report.confirmed:
        verdict = "Nothing in the result could be checked."
    else:
        verdict = "The result holds as far as it was checked." if report.unconfirmed else "The result holds."
    groups = ("Confirmed", report.confirmed), ("Not checked", report.unconfirmed)
    return "\n".join([verdict, *(f"  {title}: {printable(claim)}" for title, claims in groups for claim in claims)])
