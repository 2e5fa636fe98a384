"""Read a table over a box of indices: the position that each index stands for, and what is claimed of it."""

import math
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import product

from bestplay.core.errors import CheckError, InputError, brief
from bestplay.core.names import from_json
from bestplay.verify.fields import Record, entries, field, require
from bestplay.verify.linear.proof import Value

#: A position, as the parts of a sum.
Parts = tuple[Hashable, ...]

_MOST_AXES = 64


class Box:
    """The indices from 0 to ``upto``. A cell is an index's number in row-major order."""

    def __init__(self, upto: object) -> None:
        self.bare = type(upto) is int
        self.sides = [last + 1 for last in self._numbers(upto) or ()]
        require(
            0 < len(self.sides) <= _MOST_AXES and max(self.sides) < 2**64,
            f"'upto' must be a natural number or a short list of them, not {brief(upto)}",
        )
        self.size = math.prod(self.sides)

    def _numbers(self, index: object) -> Sequence[int] | None:
        numbers = (index,) if self.bare else index
        if isinstance(numbers, list | tuple) and all(type(own) is int and own >= 0 for own in numbers):
            return numbers
        return None

    def cell(self, index: object) -> int | None:
        """None for anything but an index of the box."""
        numbers, cell = self._numbers(index), 0
        if numbers is None or len(numbers) != len(self.sides):
            return None
        for number, side in zip(numbers, self.sides, strict=True):
            if number >= side:
                return None
            cell = cell * side + number
        return cell

    def numbers(self, cell: int) -> tuple[int, ...]:
        numbers = []
        for side in reversed(self.sides):
            cell, number = divmod(cell, side)
            numbers.append(number)
        return tuple(reversed(numbers))

    def name(self, cell: int) -> str:
        return f"the index {brief(cell if self.bare else list(self.numbers(cell)))}"

    def smallest_first(self) -> Iterator[int]:
        """The cells by the largest number of their index, and then by the first axis that has it."""
        strides = [math.prod(self.sides[axis + 1 :]) for axis in range(len(self.sides))]
        for largest in range(max(self.sides)):
            for axis in (axis for axis, side in enumerate(self.sides) if largest < side):
                ranges = [range(min(side, largest + (own > axis))) for own, side in enumerate(self.sides)]
                ranges[axis] = range(largest, largest + 1)
                offsets = [[stride * number for number in own] for own, stride in zip(ranges, strides, strict=True)]
                yield from map(sum, product(*offsets))


class Table:
    """A result's ``values`` and ``losing``, which have been held against each other and against the box.

    Attributes:
        has_positions: False if the result could not store what its indices stand for.
    """

    def __init__(self, record: Record, evidence: Record) -> None:
        self.box = Box(field(record, "upto"))
        layout = evidence.get("layout")
        require(layout in (None, "sum"), f"the table has the unknown layout {brief(layout)}")
        self._is_sum = layout == "sum"
        self.has_positions = evidence.get("family", ()) is not None
        self._family = self._read_family(evidence) if evidence.get("family") is not None else None
        self.values = None if record.get("values") is None else self._read_values(record["values"])
        self._lost = set() if record.get("losing") is None else self._read_losing(record)

    def parts(self, cell: int) -> Parts | None:
        """None where the index has no position."""
        if self._family is not None:
            return self._family[cell]
        numbers = self.box.numbers(cell)
        return numbers if self.box.bare or self._is_sum else (numbers,)

    def claim(self, cell: int) -> Value:
        """What is claimed of a cell that has a position."""
        if self.values is not None:
            return Value(self.values[cell] or 0)
        return Value(0) if cell in self._lost else Value(1, exact=False)

    def look_up(self, parts: Parts) -> Value | None:
        """What is claimed of a position, if it is in the table."""
        if not self.has_positions:
            return None
        if self._family is not None:
            cell = self._cells.get(parts)
        elif self._is_sum and not self.box.bare:
            cell = self.box.cell(parts)
        else:
            cell = self.box.cell(parts[0]) if len(parts) == 1 else None
        return None if cell is None else self.claim(cell)

    @cached_property
    def _cells(self) -> dict[Parts | None, int]:
        return {parts: cell for cell, parts in enumerate(self._family or ())}

    def _read_family(self, evidence: Record) -> list[Parts | None]:
        family = entries(evidence, "family", "the evidence")
        require(len(family) == self.box.size, "the family does not have one entry for each index")
        require(
            all(parts is None or isinstance(parts, list | tuple) for parts in family),
            "each entry of the family must be null or a list of parts",
        )
        try:
            return [None if parts is None else tuple(map(from_json, parts)) for parts in family]
        except (InputError, RecursionError):
            raise CheckError("the family has an entry that is not a position") from None

    def _read_values(self, stored: object) -> list[int | None]:
        level = [stored]
        for side in self.box.sides:
            rows = [row for row in level if isinstance(row, list | tuple) and len(row) == side]
            require(len(rows) == len(level), "the values do not have the shape that 'upto' gives")
            level = [entry for row in rows for entry in row]
        values: list[int | None] = []
        for cell, value in enumerate(level):
            if not (value is None or (type(value) is int and value >= 0)):
                raise CheckError(f"{self.box.name(cell)} has {brief(value)} for a Grundy value")
            if self.has_positions and (value is None) != (self._family is not None and self._family[cell] is None):
                raise CheckError(f"{self.box.name(cell)} must have both a position and a value, or neither")
            values.append(value)
        return values

    def _read_losing(self, record: Record) -> set[int]:
        cells: list[int] = []
        for index in entries(record, "losing"):
            cell = self.box.cell(index)
            if cell is None or (self._family is not None and self._family[cell] is None):
                raise CheckError(f"the losing index {brief(index)} is not a position of the table")
            require(not cells or cells[-1] < cell, "the losing indices are not in order, or one is listed twice")
            cells.append(cell)
        zeros = {cell for cell, value in enumerate(self.values or ()) if value == 0}
        if self.values is not None and (wrong := zeros ^ set(cells)):
            raise CheckError(f"the losing indices and the values disagree at {self.box.name(min(wrong))}")
        return set(cells)
