"""The front door: `solve`, `check`, `game`, `games` and `load`."""

import os
from collections.abc import Callable, Mapping
from typing import Any

from bestplay.catalog import CATALOG, look_up
from bestplay.catalog.entry import CatalogEntry
from bestplay.core import validate
from bestplay.core.budget import Budget, Progress
from bestplay.core.errors import InputError, LimitWarning, brief, flag, unknown, warn
from bestplay.core.files import PathLike, require_distinct, require_writable
from bestplay.core.result import Result
from bestplay.formats.games import read_game
from bestplay.formats.results import current, read_result
from bestplay.formats.rules import load_rules, names_rules
from bestplay.verify.matrix import check_matrix
from bestplay.verify.report import CheckReport, require
from bestplay.zerosum.games.matrix import MatrixGame
from bestplay.zerosum.matrix.driver import solve_matrix
from bestplay.zerosum.options import Options
from bestplay.zerosum.result import ZeroSumResult


def solve(
    game: object,
    *,
    method: str = "auto",
    eps: float | None = None,
    seed: int | None = None,
    exact: bool = False,
    max_entropy: bool = False,
    time_limit: float | None = None,
    max_iterations: int | None = None,
    labels: str | None = None,
    output: PathLike | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> ZeroSumResult:
    """Solve a game.

    For an m × n matrix ``A``, find mixed strategies ``x`` and ``y`` with ``max(A y) - min(x'A) <= eps``. The row
    player maximises, and the value lies between those two numbers (von Neumann, 1928).

    Args:
        game: Nested lists, an array, a DataFrame, a sparse matrix, the path of a file, or a game object.
        method: ``"auto"`` chooses by size and shape, ``"lp"`` solves the whole linear programme, and ``"cfr"``
            is regret matching alone.
        eps: The gap to reach, in the game's own units. By default 1e-9 of the range of the payoffs, and then
            every method but ``"cfr"`` goes on to machine precision.
        seed: Repeats the run of a method that draws random numbers. The matrix methods draw none.
        exact: Also give the value and the probabilities as fractions, verified in exact arithmetic.
            Decimals are read as typed: 0.1 is 1/10.
        max_entropy: Of all equilibria, give the one of greatest entropy.
        time_limit: Stop after this many seconds.
        max_iterations: Stop after this many iterations.
        labels: For a text file, which strategies have labels: ``"both"``, ``"rows"``, ``"cols"`` or
            ``"none"``. By default the cells tell.
        output: Also write the result to this file, as JSON. The path is tried before the work starts.
        progress: Called with a `Progress` about ten times a second.

    Returns:
        The result. A run that meets a limit or Ctrl-C returns its best strategies so far, with true bounds and
        ``status == "limit"``, and gives a `LimitWarning`.

    Raises:
        InputError: If the game or an option is not valid.
    """
    options = Options(method, eps, seed, exact, max_entropy)
    if time_limit is not None:
        time_limit = validate.amount(flag("time_limit"), time_limit)
    if max_iterations is not None:
        max_iterations = validate.whole(flag("max_iterations"), max_iterations)
    if output is not None:
        require_distinct(output, game)
        require_writable(output)
    matrix = as_game(game, labels)
    result = solve_matrix(matrix, options, Budget(time_limit, max_iterations, progress))
    if result.stopped_by:
        warn(_unfinished(result), LimitWarning)
    if output is not None:
        try:
            result.save(output)
        except InputError as error:  # raising would lose the answer
            warn(str(error), RuntimeWarning)
    return result


def _unfinished(result: ZeroSumResult) -> str:
    gap = result.upper - result.lower
    state = f"with a gap of {gap:.3g}" + (f", above eps = {result.eps:.3g}" if gap > result.eps else "")
    if result.stopped_by == "interrupt":
        return f"interrupted {state}"
    if result.stopped_by != "precision":
        return f"stopped at a limit {state}; raise {flag(str(result.stopped_by))} to finish"
    if gap <= result.eps:
        return "floating point cannot tell which strategies are optimal, so the entropy is not the greatest"
    return f"floating point gets no closer, {state}; raise {flag('eps')}, or use {flag('exact')}"


def check(result: Result | Mapping[str, Any] | PathLike, game: object, *, labels: str | None = None) -> CheckReport:
    """Recompute a result's claims from its stored strategies and the game's own payoffs. No solver runs.

    Args:
        result: A result, its JSON form as a dict, or the path of a file that holds one.
        game: The game, in any form that `solve` takes.
        labels: As for `solve`.

    Returns:
        What was confirmed, and what the evidence cannot show.

    Raises:
        CheckError: If the result belongs to another game, or a claim is false.
        InputError: If the game cannot be read, or the result is not one.
    """
    if isinstance(result, str | os.PathLike):
        record = read_result(result)
    else:
        record = current(result.to_dict() if isinstance(result, Result) else result, "the first argument")
    matrix = as_game(game, labels)
    require(record["kind"] == "zero-sum", f"the result is of kind {brief(record['kind'])}, the game zero-sum")
    require(record.get("status") in ("solved", "limit"), "the result's status is neither solved nor limit")
    return check_matrix(record, matrix)


def game(name: str, /, **parameters: object) -> Any:
    """Build a game of the catalog: ``game("random", rows=100, cols=100, seed=1)``."""
    return look_up(name)._game(parameters)


def games() -> dict[str, CatalogEntry]:
    """The catalog by name, with each game's ``summary``, ``rules``, ``parameters`` and ``example``."""
    return dict(CATALOG)


def load(path: PathLike, *, labels: str | None = None) -> Any:
    """Read a game from a text table or a ``.npy`` file; ``"-"`` is standard input. No file's code is run."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"load needs the path of a file, not {brief(path)}")
    if isinstance(path, str) and path in CATALOG and not os.path.exists(path):
        raise InputError(f"there is no file {path}; for the catalog's game use bestplay.game({path!r}, ...)")
    return read_game(path, labels)


def as_game(source: object, labels: str | None = None) -> Any:
    """The game object for anything that `solve` takes."""
    if isinstance(source, str | os.PathLike):
        return load(source, labels=labels)
    if labels is not None:
        raise InputError(f"{flag('labels')} applies only to a game that is read from a text file")
    return source if isinstance(source, MatrixGame) else MatrixGame(source)


def named_game(spec: str, parameters: Mapping[str, object], labels: str | None = None) -> Any:
    """The game that a command line names: one of the catalog, ``rules.py:name``, or a file."""
    if spec in CATALOG:
        return as_game(game(spec, **parameters), labels)
    if names_rules(spec):
        return as_game(load_rules(spec, parameters), labels)
    if spec.endswith(".py"):
        raise InputError(f"name the game inside {spec}, as in {spec}:game")
    if spec != "-" and not os.path.exists(spec) and spec.replace("-", "_").isidentifier():
        raise unknown("game or file", spec, CATALOG)
    if parameters:
        raise InputError(f"a game in a file takes no parameters, but {', '.join(parameters)} was given")
    return load(spec, labels=labels)
