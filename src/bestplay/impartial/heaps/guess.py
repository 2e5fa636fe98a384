"""Patterns in a table of values. Each is fitted on the first half, and offered only if the second agrees."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.int64]

#: A pattern's kind, its statement, its numbers, and what it says of one heap.
Pattern = tuple[str, str, dict[str, Any], Callable[[int], dict[str, Any]]]

_LATEST_START = 32  # of a recurrence
_MOST_CASES = 8  # in a recurrence that is a table
_SHOWN = 40


def conjectures(table: NDArray[Any], heaps: Sequence[int]) -> list[dict[str, Any]]:
    """The patterns, and what each predicts for the sum of these heaps."""
    values, half = table.astype(np.int64), len(table) // 2
    found = [*(list(_periods(values, half)) or _recurrences(values, half)), *_losing_residues(values, half)]
    ranges = {"fitted": [0, half - 1], "tested": [half, len(values) - 1]}
    return [
        {"kind": kind, "statement": statement, **numbers, **ranges}
        | {"predictions": [{"heap": heap, **predict(heap)} for heap in heaps]}
        for kind, statement, numbers, predict in found
    ]


def _valued(value: int) -> dict[str, Any]:
    return {"grundy": value, "winner": "first" if value else "second"}


def _repeats(values: NDArray[Any], half: int) -> tuple[int, int] | None:
    """A period and preperiod that fill the later half of the fitted range, show twice there, and hold beyond it."""
    fitted = values[:half]
    data, width, tail = fitted[::-1].tobytes(), fitted.itemsize, half // 2
    at = data.find(data[: tail * width], 1)
    while at > 0 and at % width:
        at = data.find(data[: tail * width], at + 1)
    if at <= 0 or tail < 4:
        return None
    period = at // width
    differ = (values[period:] != values[:-period]).nonzero()[0]
    preperiod = int(differ[-1]) + 1 if len(differ) else 0
    return (period, preperiod) if preperiod + 2 * period <= half and preperiod <= half - tail else None


def _from(start: int) -> str:
    return f" for n ≥ {start:,}" if start else ""


def _periods(values: Array, half: int) -> Iterator[Pattern]:
    found = _repeats(np.diff(values), half - 1)
    if found is None:
        return
    period, preperiod = found
    saltus, block = int(values[preperiod + period] - values[preperiod]), values[preperiod:][:period].tolist()

    def predict(heap: int) -> dict[str, Any]:
        turns, place = divmod(heap - preperiod, period)
        return _valued(int(values[heap]) if turns < 0 else block[place] + turns * saltus)

    if saltus == 0 and preperiod == 0 and period > 1 and block == list(range(period)):
        statement = f"g(n) = n mod {period:,}"
    elif (saltus, period, preperiod) == (1, 1, 0) and block == [0]:
        statement = "g(n) = n"
    else:
        statement = f"g(n + {period:,}) = g(n){f' + {saltus:,}' * bool(saltus)}{_from(preperiod)}"
        if period <= _SHOWN:
            statement += f", starting with {', '.join(map(str, block))}"
    numbers = {"period": period, "preperiod": preperiod} | ({"saltus": saltus} if saltus else {})
    if saltus >= 0:
        yield "arithmetic-period" if saltus else "period", statement, numbers, predict


def _losing_residues(values: Array, half: int) -> Iterator[Pattern]:
    lost = values == 0
    found = _repeats(lost, half)
    if found is None or lost[half:].all() or not lost[half:].any():  # one outcome for all is no pattern of residues
        return
    modulus, start = found
    residues = sorted(((start + lost[start:][:modulus].nonzero()[0]) % modulus).tolist())

    def predict(heap: int) -> dict[str, Any]:
        loses = lost[heap] if heap < start else heap % modulus in residues
        return {"winner": "second" if loses else "first"}

    which = ", ".join(map(str, residues[:_SHOWN])) + ", ..." * (len(residues) > _SHOWN)
    statement = f"a heap of n loses exactly when n mod {modulus:,} is {'one of ' * (len(residues) > 1)}{which}"
    yield (
        "losing-residues",
        statement + _from(start),
        {"modulus": modulus, "residues": residues, "start": start},
        predict,
    )


def _recurrences(values: Array, half: int) -> Iterator[Pattern]:
    """For each residue of n, g(n) is linear in n/2, or follows from g(n/2)."""
    for modulus in (1, 2, 4):
        for start in range(1, min(_LATEST_START, half // 8)):
            heaps = [np.arange(start + (residue - start) % modulus, half, modulus) for residue in range(modulus)]
            cases = [_case(own // 2, values[own // 2], values[own]) for own in heaps]
            if None in cases or not any("g(" in case[0] for case in cases if case):
                continue
            rules = [case[1] for case in cases if case]
            later = enumerate(values[half:].tolist(), half)
            if not all(rules[n % modulus](n // 2, int(values[n // 2])) == value for n, value in later):
                break

            def predict(heap: int, rules: Any = rules, start: int = start) -> dict[str, Any]:
                value: Any = None
                for shift in range(heap.bit_length(), -1, -1):
                    n = heap >> shift
                    value = (
                        int(values[n])
                        if n < start
                        else None
                        if value is None
                        else rules[n % len(rules)](n // 2, value)
                    )
                return {} if value is None else _valued(value)

            lines = [
                f"if n mod {modulus} = {r}, " * (modulus > 1) + case[0] for r, case in enumerate(cases) if case
            ]
            statement = f"with h = n // 2{_from(start)}: {'; '.join(lines)}"
            yield "recurrence", statement, {"modulus": modulus, "start": start}, predict
            return


def _case(halves: Array, before: Array, after: Array) -> tuple[str, Callable[[int, int], int | None]] | None:
    """A formula for ``after``, as text and as a function of h and g(h)."""
    if line := _line(halves, after):
        return f"g(n) = {_linear(*line, 'h')}", lambda half, value: line[0] * half + line[1]
    keys, first = np.unique(before, return_index=True)
    if len(keys) > 3 and (line := _line(before, after)):
        return f"g(n) = {_linear(*line, 'g(h)')}", lambda half, value: line[0] * value + line[1]
    if len(keys) <= _MOST_CASES and (after[first][keys.searchsorted(before)] == after).all():
        table = dict(zip(keys.tolist(), after[first].tolist(), strict=True))
        words = ", ".join(f"{result} where g(h) = {key}" for key, result in table.items())
        return f"g(n) = {words}", lambda half, value: table.get(value)
    return None


def _line(x: Array, y: Array) -> tuple[int, int] | None:
    low, high = x.argmin(), x.argmax()
    slope = int(y[high] - y[low]) // max(1, int(x[high] - x[low]))
    offset = int(y[low] - slope * x[low])
    return (slope, offset) if slope >= 0 and (slope * x + offset == y).all() else None


def _linear(slope: int, offset: int, name: str) -> str:
    term = f"{slope} {name}" if slope > 1 else name
    return str(offset) if not slope else f"{term} {'+-'[offset < 0]} {abs(offset)}" if offset else term
