"""What a translated rule calls: arithmetic that raises where Python's would differ. Importing this loads numba.

Every number stays below `LARGEST` in size, so that nothing wraps or rounds before it is tested.
"""

import math
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.extending import overload, register_jitable

from bestplay.impartial.heaps.translate import LARGEST, SAFE, Program

_MOST_STEPS = 10**8  # of the loops in one call
_NUMBER = (numba.types.Integer, numba.types.Float, numba.types.Boolean)
_CALLS: dict[str, Any] = {function.__name__: function for function in SAFE}


def _callable(function: Callable[..., Any]) -> Any:
    """Those that allocate nothing do without reference counts, which would cost more than their work."""
    name = function.__name__.strip("_")
    _CALLS[name] = jitable = register_jitable(forceinline=True, _nrt=name in ("any", "all", "sum", "xor"))(function)
    return jitable


def _only(*kinds: Any) -> Any:
    """A function that gives its argument back, and compiles only for these types."""

    def same(value: Any) -> Any:
        return value

    overload(same, strict=False)(lambda value: (lambda value: value) if isinstance(value, kinds) else None)
    return same


_number = _CALLS["number"] = _only(*_NUMBER)
_integer = _only(numba.types.Integer)


@_callable
def _small(number: Any) -> Any:
    if not -LARGEST < number < LARGEST:
        raise OverflowError
    return number


@_callable
def _add(a: Any, b: Any) -> Any:
    return _small(_number(a) + _number(b))


@_callable
def _sub(a: Any, b: Any) -> Any:
    return _small(_number(a) - _number(b))


@_callable
def _mul(a: Any, b: Any) -> Any:
    if not (-(2**26) < _number(a) < 2**26 and -(2**26) < _number(b) < 2**26):
        _small(2.0 * a * b)
    return a * b


@_callable
def _divide(a: Any, b: Any) -> Any:
    return _small(_number(a) / _number(b))


@_callable
def _step(steps: int) -> int:
    if steps > _MOST_STEPS:
        raise OverflowError
    return steps + 1


@_callable
def _power(a: Any, b: Any) -> Any:
    if _number(b) == 2 and abs(_number(a)) < 2**26:
        return a**b
    _small(2 * abs(float(a)) ** float(b))
    if b < 0 or (a < 0 and b != math.floor(b)):  # Python would give a float, or a complex number
        raise OverflowError
    return a**b


@_callable
def _left(a: Any, b: Any) -> Any:
    if not 0 <= b < 53:
        raise OverflowError
    return _mul(_integer(a), 1 << b)


@_callable
def _right(a: Any, b: Any) -> Any:
    if b < 0:
        raise OverflowError
    return _integer(a) >> min(b, 63)


@_callable
def _whole(number: Any) -> int:
    return int(_small(_number(number)))


@_callable
def _floor(number: Any) -> int:
    return math.floor(_small(_number(number)))  # type: ignore[no-any-return]


@_callable
def _isqrt(number: Any) -> int:
    if _integer(number) < 0:
        raise OverflowError
    root = int(math.sqrt(number)) + 1
    while root * root > number:
        root -= 1
    return root


@_callable
def _bit_length(number: Any) -> int:
    length = 0
    while abs(_integer(number)) >> length:
        length += 1
    return length


@_callable
def _bit_count(number: Any) -> int:
    count, rest = 0, abs(_integer(number))
    while rest:
        count, rest = count + 1, rest & rest - 1
    return count


@_callable
def _sum(numbers: Any) -> Any:
    total = 0
    for number in numbers:
        total = _add(total, number)
    return total


@_callable
def _any(claims: Any) -> bool:
    return _sum([bool(claim) for claim in claims]) > 0  # type: ignore[no-any-return]


@_callable
def _all(claims: Any) -> bool:
    return _sum([not claim for claim in claims]) == 0  # type: ignore[no-any-return]


@_callable
def _value(option: Any, heap: int, values: Any) -> Any:
    if np.uint64(_integer(option)) < np.uint64(heap):
        return np.int64(values[np.uint64(option)])
    if option > -LARGEST:
        raise IndexError
    return -LARGEST - option


@_callable
def _dress(value: int) -> int:
    return -LARGEST - value


@_callable
def _xor(options: Any, heap: int, values: Any) -> int:
    total = 0
    for option in options:
        total ^= _value(option, heap, values)
    return total


@_callable
def _mark(option: Any, heap: int, values: Any, marks: Any) -> None:
    marks[np.uint64(_value(option, heap, values))] = heap


def kernel_of(program: Program) -> Any:
    names = {f"_bp_{name}": value for name, value in _CALLS.items()} | program.constants
    for source in program.functions:
        name = source[len("def ") : source.index("(")]
        exec(source, names)
        names[name] = numba.njit(boundscheck=True, forceinline=True)(names[name])
    rule = names["_bp_rule"]

    def fill(values: Any, start: int, stop: int, marks: Any) -> int:
        for heap in range(start, stop):
            if not rule(heap, values, marks):
                raise TypeError
            value = 0
            while marks[value] == heap:
                value += 1
            if 2 * value >= len(marks):
                return heap
            values[heap] = value
        return stop

    return numba.njit(nogil=True)(fill)
