"""Entries that stay the same over long runs of heaps."""

import time
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from bestplay.impartial.games.rules import mex
from bestplay.impartial.patterns.grid import HOLE, Grid
from bestplay.impartial.patterns.laws import Law, fitted_terms, law_of
from bestplay.impartial.patterns.pattern import Pattern, listing
from bestplay.impartial.patterns.periods import Repetition, repetition
from bestplay.impartial.proofs.linear import Heaps

_MOST_SKIPPED, _MOST_RUNS, _FEW_RUNS = 3, 20_000, 24
_MOST_COUNTED = 10**6  # runs
_FURTHEST, _SECONDS_A_HEAP, _SECONDS = 2**64, 0.4, 3.0  # of the processor


class Runs(Pattern):
    """After the runs that start at ``first``, run k starts at the k-th term of a law. ``entries`` go by the run."""

    def __init__(self, first: Sequence[int], law: Law, entries: Repetition, grid: Grid, fitted: int) -> None:
        self._first, self._law, self._entries = first, law, entries
        self.gives_values, self.fitted = grid.has_values, fitted
        self.kind = "runs" if self.gives_values else "losing-runs"
        self.counts = law.kind == "recurrence" or entries.saltus > 0
        shown = [entries(run) for run in range(len(entries.terms) + 2 * entries.period)]
        what = listing(shown if self.gives_values else ("won" if own else "lost" for own in shown))
        self.statement = (
            f"{'g(n) is' if self.gives_values else 'the heaps are'} {what}, and so on, in runs that start at "
            f"{''.join(f'{own}, ' for own in first)}a(0), a(1), ..., where {law.text('a')}"
        )

    def _run(self, heap: int) -> int:
        return bisect_right(self._first, heap) + self._law.rank(heap) - 1

    def _start(self, run: int) -> int:
        return self._first[run] if run < len(self._first) else self._law(run - len(self._first))

    def at(self, index: Heaps) -> int:
        return self._entries(self._run(index[0]))

    def count(self, upto: Heaps) -> int | None:
        runs = self._run(upto[0]) + 1
        runs = min(runs, len(self._entries.terms)) if self._entries.saltus else runs
        if runs > _MOST_COUNTED:
            return None
        lost = (run for run in range(runs) if not self._entries(run))
        return sum(min(self._start(run + 1), upto[0] + 1) - self._start(run) for run in lost)

    def source(self) -> str:
        run = "count_a(n) - 1" + "".join(f" + (n >= {own})" for own in self._first)
        body = f"run = {run}\n{self.returning(self._entries.expression('run', 'TABLE'))}"
        return self.function(body, f"TABLE = {self._entries.terms}", *self._law.functions("a"))


class FewRuns(Pattern):
    """The runs that start at these heaps, as far as ``last``."""

    kind, gives_values, is_partial, counts = "few-runs", True, True, False

    def __init__(self, starts: Sequence[int], entries: Sequence[int], last: int, fitted: int) -> None:
        self._starts, self._entries, self.last, self.fitted = tuple(starts), tuple(entries), last, fitted
        runs = ", ".join(f"{entry} from {start:,}" for start, entry in zip(starts, entries, strict=True))
        self.statement = f"g(n) is {runs}, as far as n = {last:,}"

    def numbers(self) -> dict[str, object]:
        return {"starts": list(self._starts), "values": list(self._entries), "last": self.last}

    def at(self, index: Heaps) -> int | None:
        return self._entries[bisect_right(self._starts, index[0]) - 1] if index[0] <= self.last else None

    def frequencies(self, most: int) -> Counter[int] | None:
        found = Counter[int]()
        for start, stop, entry in zip(self._starts, [*self._starts[1:], self.last + 1], self._entries, strict=True):
            found[entry] += max(min(stop, most + 1) - start, 0)
        return found if most <= self.last else None

    def source(self) -> str:
        ends = [*(start - 1 for start in self._starts[1:]), self.last]
        lines = [f"if n <= {end}:\n    return {entry}" for end, entry in zip(ends, self._entries, strict=True)]
        return self.function("\n".join([*lines, "return -1"]))


def _starts(grid: Grid) -> list[int]:
    return [0, *(np.flatnonzero(np.diff(grid.entries))[:_MOST_RUNS] + 1).tolist()]


def runs(grid: Grid) -> Iterator[Runs]:
    starts = _starts(grid)
    entries = (
        repetition(grid.entries[starts], fitted_terms(len(starts)))
        if 6 <= len(starts) <= min(_MOST_RUNS, grid.side // 3)
        else None
    )
    if entries is None or HOLE in entries.terms[entries.preperiod :] or (entries.saltus and not grid.has_values):
        return
    for skipped in range(_MOST_SKIPPED + 1):
        if (law := law_of(starts[skipped:])) and law(len(starts) - skipped) >= grid.side:
            yield Runs(starts[:skipped], law, entries, grid, starts[skipped + fitted_terms(len(starts) - skipped)])
            return


def few_runs(
    grid: Grid, options: Callable[[int], Iterable[object]], check: Callable[[], object]
) -> Iterator[FewRuns]:
    """Where moves lead far down, the rule itself gives the value of any heap from the runs that are known.

    So go up in large steps, and find by bisection where a run ends. A short run between two steps would be missed.
    """
    starts, last, deadline = _starts(grid), grid.side - 1, time.process_time() + _SECONDS
    entries = grid.entries[starts].tolist()

    def value(heap: int) -> int | None:
        """None unless all its options lie in the known runs."""
        check()
        given = options(heap)
        if isinstance(given, range) and abs(given.step) == 1:
            ends = [min(given[0], given[-1]), max(given[0], given[-1])] if given else []
            heaps = ends + [start for start in starts if start in given]
        else:
            heaps = list(given)  # type: ignore[arg-type]
        if not set(map(type, heaps)) <= {int} or not 0 <= min(heaps, default=0) <= max(heaps, default=0) <= last:
            return None
        reached = np.unique(np.searchsorted(np.array(starts, np.uint64), np.array(heaps, np.uint64), "right"))
        return mex({entries[run - 1] for run in reached.tolist()})

    is_quick = True
    while len(starts) <= _FEW_RUNS and last < _FURTHEST // 2 and (began := time.process_time()) < deadline:
        heap = last + 1 + (last // 8 if is_quick else last)
        found, seconds = value(heap), time.process_time() - began
        if found is None:
            break
        low, is_quick = last, seconds < 0.002
        while found != entries[-1] and heap - low > 1:
            middle = (low + heap) // 2
            if (own := value(middle)) is None:
                return
            low, heap, found = (middle, heap, found) if own == entries[-1] else (low, middle, own)
        if found != entries[-1]:
            starts.append(heap)
            entries.append(found)
        last = heap
        if seconds > _SECONDS_A_HEAP:
            break
    if len(starts) <= _FEW_RUNS and last >= 4 * grid.side:
        yield FewRuns(starts, entries, last, grid.side)
