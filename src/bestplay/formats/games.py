"""Open a game file of any format. The content decides which, not the name."""

import io
import os
import sys
from typing import BinaryIO

from bestplay.core import validate
from bestplay.core.errors import InputError, flag
from bestplay.core.files import PathLike, explained
from bestplay.formats import npy
from bestplay.formats.headings import LAYOUTS
from bestplay.formats.table import read_table
from bestplay.zerosum.games.matrix import MatrixGame


def read_game(path: PathLike, labels: str | None = None) -> MatrixGame:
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


def _read(file: BinaryIO, name: str, labels: str | None) -> MatrixGame:
    start = file.read(len(npy.MAGIC))
    file.seek(0)
    if start == npy.MAGIC or name.lower().endswith(".npy"):
        if labels not in (None, "none"):
            raise InputError(f"{name}: a .npy file has no labels, so {flag('labels')} does not apply")
        return npy.read_npy(file, name)
    if start.startswith(b"PK\3\4"):
        raise InputError(f"{name} is a workbook or an archive; save the table as CSV or .npy")
    game = read_table(file.read(), name, labels)
    game._options = {"labels": labels} if labels else {}
    return game
