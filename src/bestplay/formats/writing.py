"""Write a game in the format that a file's name ends with."""

import io
import os
from typing import Any

import numpy as np

from bestplay.core.errors import InputError, InputWarning, unknown, warn
from bestplay.core.files import PathLike, write_atomically
from bestplay.core.numbers import exact_text
from bestplay.formats.efg import write_efg
from bestplay.formats.markov import write_markov
from bestplay.formats.nfg import write_nfg
from bestplay.formats.text import inert
from bestplay.formats.trees import matrix_of, tree_of_matrix, unfold
from bestplay.turnbased.games.game import TurnBased
from bestplay.zerosum.games.markov import MarkovGame
from bestplay.zerosum.games.matrix import MatrixGame
from bestplay.zerosum.games.structured import StructuredGame
from bestplay.zerosum.games.tree import TreeGame

ENDINGS = (".csv", ".tsv", ".npy", ".nfg", ".efg", ".json")


def ending_of(path: PathLike) -> str:
    ending = os.path.splitext(path)[1].lower()
    if ending not in ENDINGS:
        raise unknown("file ending", ending, ENDINGS)
    return ending


def write_game(game: Any, path: PathLike) -> None:
    write_atomically(path, _content(game, ending_of(path)))


def _content(game: Any, ending: str) -> bytes:
    if isinstance(game, MarkovGame) != (ending == ".json"):
        raise InputError("a Markov game is written as .json, and no other game is")
    if isinstance(game, MarkovGame):
        return write_markov(game).encode()
    if isinstance(game, TurnBased):
        game = TreeGame._of(unfold(game))
    if isinstance(game, TreeGame):
        if ending == ".efg":
            return write_efg(game._tree).encode()
        game = game._form
    if isinstance(game, StructuredGame):
        game = matrix_of(game)
    if not isinstance(game, MatrixGame):
        raise InputError("no file format holds this game: it is not a matrix, a tree or a Markov game")
    if ending in (".nfg", ".efg"):
        return (write_nfg(game) if ending == ".nfg" else write_efg(tree_of_matrix(game))).encode()
    return _npy(game) if ending == ".npy" else _table(game, "," if ending == ".csv" else "\t")


def _npy(game: MatrixGame) -> bytes:
    if game._rounded or not (isinstance(game.rows, range) and isinstance(game.cols, range)):
        warn("a .npy file holds no labels, and rounds fractions to floats", InputWarning)
    file = io.BytesIO()
    np.save(file, game.payoffs if isinstance(game.payoffs, np.ndarray) else game.payoffs.toarray())
    return file.getvalue()


def _table(game: MatrixGame, separator: str) -> bytes:
    def name(label: object) -> str:
        return '"' + inert(" ".join(str(label).split())).replace('"', '""') + '"'

    labelled = not (isinstance(game.rows, range) and isinstance(game.cols, range))
    plain = isinstance(game.payoffs, np.ndarray) and game.payoffs.dtype != bool and not game._rounded
    lines = [["", *map(name, game.cols)]] * labelled
    for row, label in enumerate(game.rows):
        cells = game.payoffs[row].astype(str) if plain else map(exact_text, game._exact(row, range(game.shape[1])))
        lines.append([*[name(label)] * labelled, *cells])
    return "".join(separator.join(line) + "\n" for line in lines).encode()
