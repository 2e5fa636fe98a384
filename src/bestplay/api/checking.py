"""`check`."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bestplay.api.sources import as_game, as_heap_game, kind_of, solved_as
from bestplay.catalog import CATALOG
from bestplay.core.errors import CheckError, InputError, brief
from bestplay.core.files import PathLike
from bestplay.core.result import Result
from bestplay.formats.pairings import OF_RESULTS
from bestplay.formats.reading import Reading, using
from bestplay.formats.results import migrated, read_result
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
from bestplay.zerosum.games.shards import is_dask_array
from bestplay.zerosum.games.structured import StructuredGame
from bestplay.zerosum.games.tree import TreeGame
from bestplay.zerosum.minimising import as_gains, negated


def check(result: Result | Mapping[str, Any] | PathLike, game: object, **reading: Any) -> CheckReport:
    """Recompute a result's claims from its evidence and the game's own payoffs or rules. No solver runs.

    Args:
        result: A result, its JSON form as a dict, or the path of a file that holds one.
        game: The game, in any form that `solve` takes.
        reading: The options of `load`. By default those that the result was solved with.

    Returns:
        What was confirmed, and what the evidence cannot show.

    Raises:
        CheckError: If the result belongs to another game, or a claim is false.
        InputError: If the game cannot be read, or the result is not one.
    """
    if isinstance(result, str | os.PathLike):
        record = read_result(result)
    else:
        record = migrated(
            result._record(storable=False) if isinstance(result, Result) else result, "the first argument"
        )
    if record["kind"] == "sequence" and (callable(game) or (isinstance(game, str) and game in CATALOG)):
        game = as_heap_game(game)
    with using(stored_reading(record, game, reading)):
        loaded = as_game(game)
    return check_loaded(record, loaded)


def check_loaded(record: Mapping[str, Any], loaded: Any) -> CheckReport:
    require(record.get("status") in ("solved", "limit"), "the result's status is neither solved nor limit")
    loaded = as_game(loaded) if is_dask_array(loaded) else loaded
    if record["kind"] == "sequence" and callable(loaded):
        loaded = as_heap_game(loaded)
    if record["kind"] == "zero-sum" and record.get("options", {}).get("minimize"):
        require(isinstance(loaded, MatrixGame), "the result is for a table of costs, and this game is not a matrix")
        report = check_matrix(as_gains(record), negated(loaded))
        return replace(report, confirmed=tuple(f"with the costs negated, {claim}" for claim in report.confirmed))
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


def stored_reading(record: Mapping[str, Any], source: object, given: Mapping[str, Any]) -> Reading:
    """How a result's game was read, as far as that still applies, with the options that are ``given`` now."""
    options = record.get("options", {}) if record["kind"] == "zero-sum" else {}
    try:
        stored = Reading.of(**{name: value for name, value in options.items() if name != "minimize"}).given()
    except (InputError, AttributeError):
        raise CheckError(f"the result has options that this game does not take: {brief(options)}") from None
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    if getattr(source, "_options", None):  # they have been applied
        stored = {}
    elif name is None or name.lower().endswith(".npy") or name in CATALOG or names_rules(name):
        stored = {key: value for key, value in stored.items() if key in OF_RESULTS}
    return Reading.of(
        **stored | {key: value for key, value in given.items() if value is not None and value is not False}
    )
