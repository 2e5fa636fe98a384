"""Solve a game, and set up the match that suits it."""

import random
from typing import Any

from bestplay.api.runs import unwarned
from bestplay.api.solving import solve
from bestplay.api.sources import as_game
from bestplay.core import validate
from bestplay.core.errors import InputError
from bestplay.play.impartial import ImpartialMatch
from bestplay.play.markov import MarkovMatch
from bestplay.play.match import Match
from bestplay.play.pirates import PiratesMatch
from bestplay.play.simultaneous import SimultaneousMatch
from bestplay.play.tree import TreeMatch
from bestplay.play.turnbased import TurnBasedMatch
from bestplay.turnbased.result import PiratesResult
from bestplay.zerosum.games.markov import MarkovGame
from bestplay.zerosum.games.tree import TreeGame


def start(game: Any, player: str, seed: str | None, **options: Any) -> Match:
    rng = random.Random(None if seed is None else validate.whole("--seed", seed))
    game = as_game(game)
    result = solved(game, **options)
    if result.kind == "impartial":
        return ImpartialMatch(game, result, player, rng, solved)
    if result.kind == "turn-based":
        return (PiratesMatch if isinstance(result, PiratesResult) else TurnBasedMatch)(game, result, player, rng)
    kind = (
        TreeMatch
        if isinstance(game, TreeGame)
        else MarkovMatch
        if isinstance(game, MarkovGame)
        else SimultaneousMatch
    )
    return kind(game, result, player, rng)


def solved(game: Any, **options: Any) -> Any:
    """An unfinished answer is not best play."""
    with unwarned():
        result = solve(game, **options)
    if result.stopped_by == "interrupt":
        raise KeyboardInterrupt
    if result.stopped_by:
        raise InputError("only a solved game can be played, and this one stopped at a limit; solve says which")
    return result
