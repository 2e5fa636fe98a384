"""From bytes to rows of cells: the one reading layer under every text table."""

import codecs
import csv
import re
from dataclasses import dataclass

from bestplay.core.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_QUOTED = re.compile(r'"[^"]*"')
_LABELLED = re.compile(r"\s*#\S*[,;\s]+[-+.\d]")


def _encoding(data: bytes) -> str:
    return next((encoding for mark, encoding in _MARKS if data.startswith(mark)), "utf-8-sig")


def start_of(data: bytes) -> str:
    """Enough of the text to tell its format."""
    return data[:4096].decode(_encoding(data), "ignore")


def decode(data: bytes, name: str) -> str:
    """UTF-8, or whichever Unicode encoding a byte-order mark names."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{name}, line {line}: this is not UTF-8 text; save it as UTF-8, and a table as CSV"
        ) from None
    if "\0" in text:
        raise InputError(f"{name} is not UTF-8 text; save it as UTF-8, and a table as CSV")
    return text


@dataclass(frozen=True)
class Grid:
    """The lines of a table that hold cells. They are split only on demand, since cells take far more memory."""

    name: str
    lines: list[str]
    numbers: list[int]  #: where each line stands in the file, from 1
    separator: str | None  #: None for white space

    def cells(self, index: int) -> list[str]:
        """The cells of a line, without empty ones at its end. They may have spaces around them."""
        line = self.lines[index]
        if '"' in line:
            text = line if self.separator else line.replace("\t", " ").strip()
            try:
                cells = next(csv.reader([text], delimiter=self.separator or " ", skipinitialspace=True))
            except csv.Error as error:
                raise InputError(f"{self.place(index)}: {error}") from None
        else:
            cells = line.split(self.separator)
        while cells and not cells[-1].strip():
            cells.pop()
        return cells

    def place(self, index: int, cell: int | None = None) -> str:
        column = "" if cell is None else f", column {cell + 1}"
        return f"{self.name}, line {self.numbers[index]}{column}"


def read_grid(data: bytes, name: str) -> Grid:
    """Drop blank lines and comments, and find the separator."""
    text = decode(data, name)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    kept = [(number, line) for number, line in enumerate(text.split("\n"), 1) if _holds_cells(line)]
    plain = [line for _, line in kept if not line.lstrip().startswith("#")]
    if not plain and not any(_LABELLED.match(line) for _, line in kept):
        raise InputError(f"{name} is empty: it has no rows")
    grid = Grid(name, [line for _, line in kept], [number for number, _ in kept], _separator(plain or [kept[0][1]]))
    if 0 < len(plain) < len(kept):
        # A line such as "#1,3,4" is a row with a label if it is as wide as the others, and else a comment.
        width = len(grid.cells(grid.lines.index(plain[-1])))
        rows = [k for k, line in enumerate(grid.lines) if line.lstrip()[0] != "#" or len(grid.cells(k)) == width]
        return Grid(name, [grid.lines[k] for k in rows], [grid.numbers[k] for k in rows], grid.separator)
    return grid


def _holds_cells(line: str) -> bool:
    start = line.lstrip()
    return start[:2].rstrip(" ") not in ("#", "##") and bool(start.lstrip(',;" \t'))


def _separator(lines: list[str]) -> str | None:
    """The first of tab, semicolon and comma that at least half of some lines have, or else white space."""
    sample = [_QUOTED.sub("x", line[:10_000]).strip() for line in lines[:3] + lines[-3:]]
    for separator, pattern in (("\t", r"[^,;\s] *\t"), (";", r";."), (",", ",")):
        if 2 * sum(bool(re.search(pattern, line)) for line in sample) >= len(sample):
            # Tabs that only line up numbers, or stand beside spaces, are plain white space.
            aligned = separator == "\t" and any(re.search(r"\t[\d.+-]+ +[\d.+-]+(\s|$)", "\t" + s) for s in sample)
            return None if aligned else separator
    return None


def inert(text: str) -> str:
    """A cell for a CSV file. Text that a spreadsheet would run as a formula gets an apostrophe."""
    return "'" + text if text.startswith((*"=+-@\t\r",)) else text
