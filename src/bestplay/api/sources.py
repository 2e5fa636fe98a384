"""From whatever names a game to the game: `game`, `games`, `load`, and the forms of the command line."""

import inspect
import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from bestplay.catalog import CATALOG, look_up
from bestplay.catalog.entry import CatalogEntry
from bestplay.core.errors import InputError, brief, unknown
from bestplay.core.files import PathLike
from bestplay.formats.games import read_game
from bestplay.formats.openspiel import PREFIX, from_openspiel, is_openspiel, load_openspiel, to_policy
from bestplay.formats.pairings import OF_RESULTS, of_results
from bestplay.formats.reading import Reading, current, using
from bestplay.formats.rules import call_rules, load_rules, names_rules
from bestplay.formats.trees import in_turns
from bestplay.formats.writing import write_game
from bestplay.impartial.games.game import Impartial
from bestplay.turnbased.games.game import TurnBased
from bestplay.turnbased.games.pirates import Pirates
from bestplay.zerosum.games.markov import MarkovGame
from bestplay.zerosum.games.matrix import MatrixGame
from bestplay.zerosum.games.oracle import OracleGame
from bestplay.zerosum.games.shards import ShardedGame, is_dask_array
from bestplay.zerosum.games.structured import StructuredGame
from bestplay.zerosum.games.tree import TreeGame
from bestplay.zerosum.result import ZeroSumResult

_GAMES = (MatrixGame, OracleGame, StructuredGame, Impartial, TurnBased, Pirates, TreeGame, MarkovGame)


def game(name: str, /, **parameters: object) -> Any:
    """Build a game of the catalog: ``game("random", rows=100, cols=100, seed=1)``."""
    return look_up(name)._game(parameters)


def games() -> dict[str, CatalogEntry]:
    """The catalog by name, with each game's ``summary``, ``rules``, ``parameters`` and ``example``."""
    return dict(CATALOG)


def load(path: PathLike, **reading: Any) -> Any:
    """Read a game from a table, a workbook, a list of matches, or a NumPy, Gambit or JSON file.

    ``"-"`` is standard input, and ``"openspiel:kuhn_poker"`` is that game of OpenSpiel. No file's code is run.

    Keyword Args:
        labels: Which strategies have labels: ``"both"``, ``"rows"``, ``"cols"`` or ``"none"``.
        sheet: The name, or the number from 1, of a workbook's sheet or of an array in a ``.npz`` file.
        encoding: The text's encoding, if it is not recognised.
        decimal: ``"point"`` or ``"comma"``, where the numbers leave it open.
        matches: The file lists results, a line for each. That is seen anyway if the entrants have names.
        antisymmetric: Replace the scores ``A`` by ``(A - A') / 2``, and take a missing one from its mirror image.
        diagonal: The score of an even match, which fills a blank diagonal.
        fill: For pairs that never met: ``"rating"``, ``"drop"``, ``"draw"`` or a number.
        max_cells: Raises the limits on a file's size.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"load needs the path of a file, not {brief(path)}")
    with using(Reading.of(**reading)):
        return _open(path)


def _open(path: PathLike) -> Any:
    if isinstance(path, str) and path in CATALOG and not os.path.exists(path):
        raise InputError(f"there is no file {path}; for the catalog's game use bestplay.game({path!r}, ...)")
    return as_game(load_openspiel(path)) if isinstance(path, str) and path.startswith(PREFIX) else read_game(path)


def save(game: object, path: PathLike) -> None:
    """Write a game as ``.csv``, ``.tsv``, ``.npy``, ``.nfg`` or ``.efg``, or a Markov game as ``.json``."""
    write_game(as_game(game), path)


def openspiel_policy(result: Any, game: Any) -> Any:
    """A result's strategies as an ``open_spiel.python.policy.TabularPolicy`` for the ``pyspiel`` game.

    If that has simultaneous moves, the policy is for ``pyspiel.convert_to_turn_based(game)``.
    """
    strategies = (
        [result.row, result.col] if isinstance(result, ZeroSumResult) else getattr(result, "strategy", None)
    )
    if not is_openspiel(game) or strategies is None or len(strategies) != game.num_players():
        raise InputError("openspiel_policy needs the result of solving a pyspiel game, and that game")
    return to_policy(strategies, game)


def solved_as(game: Any, zero_sum: bool) -> Any:
    """A tree goes to backward induction if it hides nothing, unless ``zero_sum`` asks for those solvers."""
    if not isinstance(game, TreeGame):
        return game
    plain = game._from_rules or zero_sum or game._tree.hidden() is not None
    return game._form if plain else in_turns(game._tree)


def as_game(source: object, client: Any = None) -> Any:
    """The game object for anything that `solve` takes, by the reading options in force."""
    if isinstance(source, str) and source in CATALOG:
        return as_game(game(source))
    if isinstance(source, str | os.PathLike):
        return _open(source)
    current().refuse(OF_RESULTS, "the game is not read from a text file")
    if is_dask_array(source):
        current().refuse((), "a Dask array is not rewritten")
        return ShardedGame(source, client)
    if is_openspiel(source):
        return from_openspiel(source)
    if inspect.isfunction(source):
        raise InputError("a function is not yet a game: for an impartial one, give Impartial(moves, start)")
    if isinstance(source, _GAMES) and not isinstance(source, MatrixGame):
        current().refuse((), "the game is not a table")
        return source
    return of_results(source)


def kind_of(game: object) -> str:
    if isinstance(game, Impartial):
        return "impartial"
    return "turn-based" if isinstance(game, TurnBased | Pirates) else "zero-sum"


def as_heap_game(source: Any) -> Impartial:
    """The game for anything that `sequence` takes."""
    if isinstance(source, str):
        source = game(source)
    if not isinstance(source, Impartial) and not callable(source):
        raise InputError(f"a sequence needs an impartial game on heaps, or its rule, not {brief(source)}")
    return source if isinstance(source, Impartial) else Impartial(source)


def is_bare_rule(source: object, parameters: Mapping[str, object]) -> bool:
    """Whether a function from ``rules.py:name`` must be the moves of a heap: it lacks just one argument."""
    if parameters or not callable(source):
        return False
    arguments = inspect.signature(source).parameters.values()
    return sum(own.default is own.empty and own.kind <= own.POSITIONAL_OR_KEYWORD for own in arguments) == 1


def named_source(spec: str) -> Any:
    """What a command line's GAME stands for: a catalog name, a function from ``rules.py:name``, or a game."""
    if spec in CATALOG or names_rules(spec):
        source = spec if spec in CATALOG else load_rules(spec)
        return source if spec in CATALOG or callable(source) or is_dask_array(source) else as_game(source)
    if spec.startswith(PREFIX):
        return partial(load_openspiel, spec)
    if spec.endswith(".py"):
        raise InputError(f"name the game inside {spec}, as in {spec}:game")
    if spec != "-" and not os.path.exists(spec) and spec.replace("-", "_").isidentifier():
        raise unknown("game or file", spec, CATALOG)
    return as_game(spec)


def build_game(source: Any, parameters: Mapping[str, object], seed: int | None = None) -> Any:
    """The game for a catalog name, a function or a game. ``seed`` goes to one that has such a parameter free."""
    named = isinstance(source, str) and source in CATALOG
    if not named and not callable(source):
        if parameters:
            raise InputError(f"this game takes no parameters, but {', '.join(parameters)} was given")
        return source if isinstance(source, _GAMES) or is_dask_array(source) else as_game(source)
    if getattr(source, "func", None) is load_openspiel:
        return source(**parameters)
    if inspect.isgeneratorfunction(source):
        raise InputError(
            f"{source.__name__} yields moves; name a game, as in game = Impartial({source.__name__}, start)"
        )
    known = [p.name for p in CATALOG[source].parameters] if named else inspect.signature(source).parameters
    values = {"seed": seed, **parameters} if seed is not None and "seed" in known else parameters
    built = game(source, **values) if named else call_rules(source, getattr(source, "__name__", "the game"), values)
    # The options for any file have served those that the parameters name.
    with using(replace(current(), sheet=None, encoding=None, decimal=None)):
        return built if is_dask_array(built) else as_game(built)  # that waits for its cluster
