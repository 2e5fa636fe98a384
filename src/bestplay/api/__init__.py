"""The front door."""

from bestplay.api.checking import check, check_loaded, stored_reading
from bestplay.api.impartial import equivalent, sequence
from bestplay.api.solving import solve
from bestplay.api.sources import build_game, game, games, is_bare_rule, load, named_source, openspiel_policy, save

__all__ = [
    "build_game",
    "check",
    "check_loaded",
    "equivalent",
    "game",
    "games",
    "is_bare_rule",
    "load",
    "named_source",
    "openspiel_policy",
    "save",
    "sequence",
    "solve",
    "stored_reading",
]
