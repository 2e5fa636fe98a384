"""Open a game file of any format. The content decides which, not the name."""

import io
import os
import re
import sys
from typing import Any, BinaryIO

from bestplay.core import validate
from bestplay.core.errors import InputError, flag
from bestplay.core.files import PathLike, explained
from bestplay.formats import npy
from bestplay.formats.efg import read_efg
from bestplay.formats.gambit_tokens import START
from bestplay.formats.headings import LAYOUTS
from bestplay.formats.markov import read_markov
from bestplay.formats.nfg import read_nfg
from bestplay.formats.table import read_table
from bestplay.formats.text import decode, start_of
from bestplay.zerosum.games.tree import TreeGame

_JSON = re.compile(r'\s*\{\s*["}]')


def read_game(path: PathLike, labels: str | None = None) -> Any:
    """Read a file, or standard input for ``-``."""
    if labels is not None:
        validate.choice(flag("labels"), labels, LAYOUTS)
    if path == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed")
        with explained("read", "standard input"):
            return _read(io.BytesIO(sys.stdin.buffer.read()), "standard input", labels)
    with explained("read", path), open(path, "rb") as file:
        return _read(file if file.seekable() else io.BytesIO(file.read()), os.fspath(path), labels)


def _read(file: BinaryIO, name: str, labels: str | None) -> Any:
    start = file.read(len(npy.MAGIC))
    file.seek(0)
    if start == npy.MAGIC or name.lower().endswith(".npy"):
        if labels not in (None, "none"):
            raise InputError(f"{name}: a .npy file has no labels, so {flag('labels')} does not apply")
        return npy.read_npy(file, name)
    if start.startswith(b"PK\3\4"):
        raise InputError(f"{name} is a workbook or an archive; save the table as CSV or .npy")
    data = file.read()
    opening = start_of(data)
    if (gambit := START.match(opening)) or _JSON.match(opening) or name.lower().endswith((".efg", ".nfg")):
        if labels is not None:
            raise InputError(f"{name} is not a plain table, so {flag('labels')} does not apply")
        kind = gambit[1] if gambit else "JSON" if _JSON.match(opening) else name[-3:].upper()
        text = decode(data, name)
        if kind == "EFG":
            return TreeGame._of(read_efg(text, name))
        return read_nfg(text, name) if kind == "NFG" else read_markov(text, name)
    game = read_table(data, name, labels)
    game._options = {"labels": labels} if labels else {}
    return game
