"""Open a game file of any format. The content decides which, not the name."""

import gc
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from bestplay.core.errors import InputError
from bestplay.core.files import PathLike, explained
from bestplay.formats import npy
from bestplay.formats.decoding import decode, read_within_limits, start_of
from bestplay.formats.efg import read_efg
from bestplay.formats.gambit_tokens import START
from bestplay.formats.markov import read_markov
from bestplay.formats.nfg import read_nfg
from bestplay.formats.npz import read_npz
from bestplay.formats.pairings import OF_RESULTS
from bestplay.formats.reading import current
from bestplay.formats.table import read_table
from bestplay.formats.text import read_grid
from bestplay.zerosum.games.matrix import MatrixGame
from bestplay.zerosum.games.tree import TreeGame

_MARKOV = re.compile(r'\s*\{.*"(rewards|transitions|moves|format|kind)"\s*:', re.DOTALL)


def read_game(path: PathLike) -> Any:
    """Read a file, or standard input for ``-``, with the options in force."""
    if path == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed")
        with explained("read", "standard input"):
            game = _read(io.BytesIO(read_within_limits(sys.stdin.buffer, "standard input")), "standard input")
    else:
        with explained("read", path), open(path, "rb") as file:
            name = os.fspath(path)
            game = _read(file if os.path.isfile(path) else io.BytesIO(read_within_limits(file, name)), name)
    if isinstance(game, MatrixGame):
        game._options = current().given()
    return game


def _read(file: BinaryIO, name: str) -> Any:
    start, reading = file.read(len(npy.MAGIC)), current()
    file.seek(0)
    if start == npy.MAGIC or name.lower().endswith(".npy"):
        reading.refuse(
            (*OF_RESULTS, *["labels"] * (reading.labels == "none")), f"{name} is a .npy file, which has no labels"
        )
        return npy.read_npy(file, name)
    data = read_within_limits(file, name)
    if data.startswith(b"PK\3\4") and (matrix := read_npz(data, name)):
        reading.refuse(("sheet", *OF_RESULTS), f"{name} is a .npz file")
        return matrix
    opening = start_of(data)
    if (gambit := START.match(opening)) or _MARKOV.match(opening) or name.lower().endswith((".efg", ".nfg")):
        reading.refuse(("encoding",), f"{name} is not a plain table")
        kind = gambit[1] if gambit else "JSON" if _MARKOV.match(opening) else name[-3:].upper()
        text = decode(data, name)
        with _no_collections():
            if kind == "EFG":
                return TreeGame._of(read_efg(text, name))
            return read_nfg(text, name) if kind == "NFG" else read_markov(text, name)
    return read_table(read_grid(data, name))


@contextmanager
def _no_collections() -> Iterator[None]:
    """These readers make many objects and no garbage, and Python would search them all again and again."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
