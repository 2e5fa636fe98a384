"""The front door: `solve`, `check`, `game`, `games` and `load`."""

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from bestplay.catalog import CATALOG, look_up
from bestplay.catalog.entry import CatalogEntry
from bestplay.core import validate
from bestplay.core.budget import Budget, Progress
from bestplay.core.errors import InputError, LimitWarning, brief, flag, unknown, warn
from bestplay.core.files import PathLike, require_distinct, require_writable
from bestplay.core.result import Result
from bestplay.formats.games import read_game
from bestplay.formats.headings import LAYOUTS
from bestplay.formats.results import current, read_result
from bestplay.formats.rules import call_rules, load_rules, names_rules
from bestplay.verify.implicit import check_oracle_game, check_structured
from bestplay.verify.matrix import check_matrix
from bestplay.verify.report import CheckReport, require
from bestplay.zerosum.games.matrix import MatrixGame
from bestplay.zerosum.games.oracle import OracleGame
from bestplay.zerosum.games.structured import StructuredGame
from bestplay.zerosum.options import Options
from bestplay.zerosum.result import ZeroSumResult
from bestplay.zerosum.solve_implicit import solve_implicit
from bestplay.zerosum.solve_matrix import solve_matrix


def solve(
    game: object,
    *,
    method: str = "auto",
    eps: float | None = None,
    noise: str | None = None,
    seed: int | None = None,
    start: Sequence[Any] | None = None,
    restart: bool = False,
    clusters: object = None,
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
            is regret matching alone. ``"fp"``, ``"afp"`` and ``"do"`` are fictitious play, anticipatory fictitious
            play and double oracle; ``"sfp"``, ``"safp"`` and ``"sdo"`` are the same with perturbed best responses
            (Dziwoki and Horcik, 2025).
        eps: The gap to reach, in the game's own units. By default a share of the range of the payoffs: 1e-2
            for fictitious play, 1e-9 for matrices and for structured games that are solved directly, and
            otherwise 1e-4. Without it, a direct method goes on to machine precision.
        noise: ``"uniform:0.01"``, ``"gumbel:5"``, ``"normal:0.1"``, one of those without its scale, or
            ``"adaptive"``. By default adaptive for ``"sdo"``, and otherwise Gumbel of the theorem's scale.
        seed: Repeats the run of a perturbed method. Without it one is drawn, and the result records it.
        start: The row and the column that an oracle method starts from. By default the first of each.
        restart: Start ``"sfp"`` or ``"safp"`` again whenever the theorem's number of steps has passed.
        clusters: For a matrix, a matrix of cluster numbers, or its file. Noise is then drawn for each cluster.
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
    options = Options(
        method=method,
        eps=eps,
        noise=noise,
        seed=seed,
        start=start,
        restart=restart,
        clusters=None if clusters is None else _clusters(clusters),
        exact=exact,
        max_entropy=max_entropy,
    )
    if time_limit is not None:
        time_limit = validate.amount(flag("time_limit"), time_limit)
    if max_iterations is not None:
        max_iterations = validate.whole(flag("max_iterations"), max_iterations)
    if output is not None:
        require_distinct(output, game)
        require_writable(output)
    loaded = as_game(game, labels)
    driver = solve_matrix if isinstance(loaded, MatrixGame) else solve_implicit
    result = driver(loaded, options, Budget(time_limit, max_iterations, progress))
    if result.stopped_by:
        warn(_unfinished(result), LimitWarning)
    if output is not None:
        try:
            result.save(output)
        except InputError as error:  # raising would lose the answer
            warn(str(error), RuntimeWarning)
    return result


def _clusters(source: object) -> MatrixGame:
    try:
        return read_game(source) if isinstance(source, str | os.PathLike) else MatrixGame(source)
    except InputError as error:
        raise InputError(f"{flag('clusters')}: {error}") from None


def _unfinished(result: ZeroSumResult) -> str:
    gap = result.upper - result.lower
    state = f"with a gap of {gap:.3g}" + (f", above eps = {result.eps:.3g}" if gap > result.eps else "")
    if result.stopped_by == "interrupt":
        return f"interrupted {state}"
    if result.stopped_by == "stalled":
        return f"the noise has long hidden every new strategy, {state}; lower {flag('noise')}, or make it adaptive"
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
    loaded = as_game(game, stored_labels(record, game) if labels is None else labels)
    require(record["kind"] == "zero-sum", f"the result is of kind {brief(record['kind'])}, the game zero-sum")
    require(record.get("status") in ("solved", "limit"), "the result's status is neither solved nor limit")
    if isinstance(loaded, MatrixGame):
        return check_matrix(record, loaded)
    return (
        check_structured(record, loaded)
        if isinstance(loaded, StructuredGame)
        else check_oracle_game(record, loaded)
    )


def stored_labels(record: Mapping[str, Any], source: object) -> str | None:
    """How a result's game was read, if it is to be read from a text file again."""
    options = record.get("options", {})
    known = (
        isinstance(options, Mapping) and set(options) <= {"labels"} and options.get("labels", "none") in [*LAYOUTS]
    )
    require(known, f"the result has options that this game does not take: {brief(options)}")
    text = isinstance(source, str | os.PathLike) and not os.fspath(source).lower().endswith(".npy")
    return options.get("labels") if text and source not in CATALOG and not names_rules(str(source)) else None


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


def _refuse_labels(labels: str | None) -> None:
    if labels is not None:
        raise InputError(f"{flag('labels')} applies only to a game that is read from a text file")


def as_game(source: object, labels: str | None = None) -> Any:
    """The game object for anything that `solve` takes."""
    if isinstance(source, str | os.PathLike):
        return load(source, labels=labels)
    _refuse_labels(labels)
    return source if isinstance(source, MatrixGame | OracleGame | StructuredGame) else MatrixGame(source)


def named_source(spec: str, labels: str | None = None) -> Any:
    """What a command line's GAME stands for: a catalog name, a function from ``rules.py:name``, or a game."""
    if spec in CATALOG or names_rules(spec):
        source = spec if spec in CATALOG else load_rules(spec)
        _refuse_labels(labels)
        return source if spec in CATALOG or callable(source) else as_game(source)
    if spec.endswith(".py"):
        raise InputError(f"name the game inside {spec}, as in {spec}:game")
    if spec != "-" and not os.path.exists(spec) and spec.replace("-", "_").isidentifier():
        raise unknown("game or file", spec, CATALOG)
    return load(spec, labels=labels)


def build_game(source: Any, parameters: Mapping[str, object], seed: int | None = None) -> Any:
    """The game for a catalog name, a function or a game. ``seed`` goes to one that has such a parameter free."""
    named = isinstance(source, str) and source in CATALOG
    if not named and not callable(source):
        if parameters:
            raise InputError(f"this game takes no parameters, but {', '.join(parameters)} was given")
        return as_game(source)
    known = [p.name for p in CATALOG[source].parameters] if named else inspect.signature(source).parameters
    values = {"seed": seed, **parameters} if seed is not None and "seed" in known else parameters
    return (
        game(source, **values)
        if named
        else as_game(call_rules(source, getattr(source, "__name__", "the game"), values))
    )
