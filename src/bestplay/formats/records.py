"""Write the lines of a sweep as CSV."""

import csv
import io
import numbers
from collections.abc import Mapping, Sequence
from typing import Any

from bestplay.core.files import PathLike, write_atomically
from bestplay.core.numbers import as_typed
from bestplay.formats.text import inert


def write_csv(lines: Sequence[Mapping[str, Any]], path: PathLike) -> None:
    def cell(value: object) -> str:
        return "" if value is None else as_typed(value) if isinstance(value, numbers.Number) else inert(str(value))

    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    for line in lines[:1]:
        writer.writerow(map(cell, line))
    writer.writerows(map(cell, line.values()) for line in lines)
    write_atomically(path, buffer.getvalue().encode(errors="backslashreplace"))
