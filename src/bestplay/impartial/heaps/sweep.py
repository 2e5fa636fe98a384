"""The loop of the sparse-space method. `sparse.py` says how it is used.

Indices are unsigned, which spares a test for negative ones and lets the loops vectorise.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bestplay.core.kernel import Kernel

Array = NDArray[Any]
U: Any = np.uint64

#: How many heaps are marked together, and how many words of 32 values.
TILE, GROUP = 16, 4
_RUN = 256  # splits that are searched at once
_PLACES = np.argsort([0x077CB531 << bit >> 27 & 31 for bit in range(32)])  # of a single bit, by de Bruijn's product


def mark_tile(values: Array, low: int, pairs: Array, first: int, word: int, marks: Array) -> None:
    """Set bit b of ``marks[w, i]`` if a pair from ``first`` on gives heap ``low + i`` the value ``32 w + b``.

    This rewrites a group of rows, from ``word`` on. The kernel calls its twin in `vectors.py`.
    """
    options = values[low - pairs[0, first:, None] + np.arange(TILE)] ^ pairs[1, first:, None]
    for row in range(word, word + GROUP):
        marks[row] = np.bitwise_or.reduce((options >> 5 == row) << (options & 31), initial=0)


@partial(Kernel, helpers="bestplay.impartial.heaps.vectors")
def sweep(
    values: Array,
    start: int,
    stop: int,
    pairs: Array,
    granted: Array,
    common: Array,
    splits: Array,
    unequal: bool,
    confirming: bool,
) -> int:
    """Find the values of some heaps, and give the first heap that is left.

    ``pairs`` has a row of rising offsets and a row of values. Each is an option ``value ^ values[heap - offset]``.
    The bits in ``granted[heap % 2]`` count as options too. The heap's value is the first other one that is either
    ``common[heap % 2]``, or that no split in two gives.

    The loop ends before a value that does not fit, and after a rare one. If ``confirming``, it writes nothing, and
    ends before a heap that has a smaller value than it holds.
    """
    width, kind = common.shape[1], values.dtype.type
    offsets, others, sparse, words = pairs[0], pairs[1], common.any(), granted.shape[1]
    marks = np.zeros(((words + GROUP - 1) // GROUP * GROUP, TILE), np.uint32)
    near = int(np.searchsorted(offsets, TILE))
    for low in range(start, stop, TILE):
        # The higher words are marked only when a heap gets to them. The lower offsets wait for their heaps.
        marked = 0
        for heap in range(low, min(low + TILE, stop)):
            lane, here = U(heap - low), U(heap)
            value, top, found, word, gaps = U(0), U(values[heap]) if confirming else U(width), True, -1, U(0)
            while found:
                if not gaps:
                    word += 1
                    value = U(32 * word)
                    if value >= top:
                        break
                    if word == marked:
                        mark_tile(values, low, pairs, near, word, marks)
                        marked += GROUP
                    seen = U(marks[U(word), lane] | granted[U(heap & 1), U(word)])
                    for k in range(U(near)):
                        bit = U(values[here - U(offsets[k])] ^ others[k] ^ 32 * word)
                        seen |= U(bit < U(32)) << (bit & U(31))
                    gaps = ~seen & U(0xFFFFFFFF)
                    continue
                value = U(32 * word) + U(_PLACES[((gaps & (U(0) - gaps)) * U(0x077CB531) >> U(27)) & U(31)])
                gaps &= gaps - U(1)
                if value >= top or common[U(heap & 1), value]:
                    break
                # The smallest parts are mostly among the pairs, so the search starts past them and wraps round.
                wanted, found, half = kind(value), False, heap // 2 + _RUN
                part = skipped = min(len(offsets) // max(1, len(splits)), heap // 2) // _RUN * _RUN
                while not found:
                    for take in splits:
                        length = U(max(0, min(_RUN, (heap - take - unequal) // 2 - part)))
                        small, large, hits = U(part + 1), U(heap - take - part - 1), kind(0)
                        for i in range(length):
                            hits = kind(hits | kind(kind(values[small + i] ^ values[large - i]) == wanted))
                        found |= hits != 0
                    part = part + _RUN if part + _RUN < half else 0
                    if part == skipped:
                        break
            if value < top if confirming else value >= top:
                return heap
            if not confirming:
                values[heap] = value
                if sparse and not found:
                    return heap + 1
    return stop
