"""Whether a start is within the reach of a search."""

import heapq
import math
from collections.abc import Callable, Iterable
from itertools import islice

from bestplay.impartial.proofs.linear import Heaps

_POSITIONS, _OPTIONS = 200, 3000


def search_size(start: Heaps, options: Callable[[Heaps], Iterable[Iterable[Heaps]]]) -> tuple[float, float]:
    """About how many positions and moves a search would meet.

    The positions with the most stones are visited first. How far down the first few reach tells how dense all are.
    """
    stones, cells = sum(start), min(math.prod(heap + 1 for heap in start), 10**60)
    waiting, seen, moves, visited = [(-stones, start)], {start}, 0, 0
    while waiting and visited < _POSITIONS and moves < 10 * _OPTIONS:
        found = list(islice(options(heapq.heappop(waiting)[1]), _OPTIONS))
        if len(found) == _OPTIONS:
            return cells, cells * max(start)
        moves, visited = moves + len(found), visited + 1
        for part in {part for option in found for part in option} - seen:
            seen.add(part)
            heapq.heappush(waiting, (-sum(part), part))
    if not waiting:
        return visited, moves
    positions = min(cells, visited * min(stones // max(stones + waiting[0][0], 1), 10**30) ** len(start), 10**60)
    return positions, positions * moves / visited
