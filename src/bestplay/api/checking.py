"""`check`."""

import os
from collections.abc import Mapping
from typing import Any

from bestplay.api.sources import as_game, as_heap_game, kind_of, solved_as
from bestplay.catalog import CATALOG
from bestplay.core.errors import brief
from bestplay.core.files import PathLike
from bestplay.core.result import Result
from bestplay.formats.headings import LAYOUTS
from bestplay.formats.results import current, read_result
from bestplay.formats.rules import names_rules
from bestplay.impartial.games.game import Impartial
from bestplay.turnbased.games.pirates import Pirates
from bestplay.verify.impartial import check_impartial
from bestplay.verify.implicit import check_oracle_game, check_structured
from bestplay.verify.markov import check_markov
from bestplay.verify.matrix import check_matrix
from bestplay.verify.pirates import check_pirates
from bestplay.verify.report import CheckReport, require
from bestplay.verify.sequence import check_sequence
from bestplay.verify.trees import check_tree
from bestplay.verify.turnbased import check_turn_based
from bestplay.zerosum.games.markov import MarkovGame
from bestplay.zerosum.games.matrix import MatrixGame
from bestplay.zerosum.games.sequences import require_solvable
from bestplay.zerosum.games.structured import StructuredGame
from bestplay.zerosum.games.tree import TreeGame


def check(result: Result | Mapping[str, Any] | PathLike, game: object, *, labels: str | None = None) -> CheckReport:
    """Recompute a result's claims from its evidence and the game's own payoffs or rules. No solver runs.

    Args:
        result: A result, its JSON form as a dict, or the path of a file that holds one.
        game: The game, in any form that `solve` takes.
        labels: As for `solve`. By default what the result was solved with.

    Returns:
        What was confirmed, and what the evidence cannot show.

    Raises:
        CheckError: If the result belongs to another game, or a claim is false.
        InputError: If the game cannot be read, or the result is not one.
    """
    if isinstance(result, str | os.PathLike):
        record = read_result(result)
    else:
        record = current(
            result._record(storable=False) if isinstance(result, Result) else result, "the first argument"
        )
    require(record.get("status") in ("solved", "limit"), "the result's status is neither solved nor limit")
    if record["kind"] == "sequence" and (callable(game) or (isinstance(game, str) and game in CATALOG)):
        game = as_heap_game(game)
    loaded = as_game(game, stored_labels(record, game) if labels is None else labels)
    if isinstance(loaded, TreeGame) and record["kind"] == "zero-sum":
        require_solvable(loaded._tree)
        return check_tree(record, loaded._tree)
    loaded = solved_as(loaded, zero_sum=False)
    kind = kind_of(loaded)
    if (kind, record["kind"]) == ("impartial", "sequence"):
        return check_sequence(record, loaded)
    require(record["kind"] == kind, f"the result is of kind {brief(record['kind'])}, the game {kind}")
    if kind != "zero-sum":
        require(
            record.get("game") == loaded._fingerprint(), "the result is for another game: the fingerprints differ"
        )
        if isinstance(loaded, Impartial):
            return check_impartial(record, loaded)
        require(not record.get("options"), "the result has options that this game does not take")
        return check_pirates(record, loaded) if isinstance(loaded, Pirates) else check_turn_based(record, loaded)
    if isinstance(loaded, MarkovGame):
        return check_markov(record, loaded)
    if isinstance(loaded, MatrixGame):
        return check_matrix(record, loaded)
    return (
        check_structured(record, loaded)
        if isinstance(loaded, StructuredGame)
        else check_oracle_game(record, loaded)
    )


def stored_labels(record: Mapping[str, Any], source: object) -> str | None:
    """How a result's game was read, if it is to be read from a text file again."""
    options = record.get("options", {}) if record["kind"] == "zero-sum" else {}
    known = (
        isinstance(options, Mapping) and set(options) <= {"labels"} and options.get("labels", "none") in [*LAYOUTS]
    )
    require(known, f"the result has options that this game does not take: {brief(options)}")
    text = isinstance(source, str | os.PathLike) and not os.fspath(source).lower().endswith(".npy")
    return options.get("labels") if text and source not in CATALOG and not names_rules(str(source)) else None
