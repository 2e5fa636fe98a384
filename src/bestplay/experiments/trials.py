"""Run independent solves on all cores, and sum up their counts."""

import signal
import statistics
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from bestplay import api
from bestplay.api.sources import kind_of, solved_as
from bestplay.core import validate
from bestplay.core.errors import InputError, LimitWarning, flag, on_command_line, warn
from bestplay.core.kernel import cores
from bestplay.formats.rules import RULES_MODULE

MEASURES = ("iterations", "oracle_calls", "seconds")
_WARM_UP_SECONDS = 10


@dataclass(frozen=True)
class Setting:
    """One line of a comparison. ``build(seed)`` gives the game of a repeat, and ``options`` go to `solve`."""

    values: Mapping[str, Any]
    method: str
    build: Callable[[int], Any]
    options: Mapping[str, Any]


@dataclass(frozen=True)
class Comparison:
    """A table with a line for each method at each setting of what was varied.

    Attributes:
        varied: The names of what was varied. The first is the horizontal axis of a plot.
        lines: Dicts with those names, ``method``, ``runs``, ``solved``, and the ``_mean`` and ``_sd`` (the sample
            deviation) of ``iterations``, ``oracle_calls`` and ``seconds``. A run that stopped at a limit counts
            with what it had used. ``pandas.DataFrame(lines)`` takes them as they are.
        interrupted: Whether Ctrl-C cut the runs short. The lines then hold those that had finished.
    """

    varied: tuple[str, ...]
    lines: tuple[dict[str, Any], ...]
    interrupted: bool = False


def run_trials(
    varied: Sequence[str],
    settings: Sequence[Setting],
    seeds: Sequence[int],
    workers: int | None,
    progress: Callable[[int, int], object] | None = None,
) -> Comparison:
    """The counts depend on the seeds alone, not on the number of workers."""
    workers = cores() if workers is None else validate.whole(flag("workers"), workers, 1, 1024)
    jobs = [(index, seed) for index in range(len(settings)) for seed in seeds]
    outcomes: list[list[tuple[Any, ...]]] = [[] for _ in settings]
    interrupted = False
    try:
        for done, (index, outcome) in enumerate(_outcomes(settings, jobs, min(workers, len(jobs))), 1):
            outcomes[index].append(outcome)
            if progress:
                progress(done, len(jobs))
    except KeyboardInterrupt:
        interrupted = True
    lines = tuple(_line(setting, runs) for setting, runs in zip(settings, outcomes, strict=True) if runs)
    if interrupted:
        warn(f"interrupted after {sum(map(len, outcomes))} of {len(jobs)} runs", LimitWarning)
    if unsolved := sum(line["runs"] - line["solved"] for line in lines):
        warn(f"{unsolved} of the runs stopped at a limit, so their counts are too low", LimitWarning)
    return Comparison(tuple(varied), lines, interrupted)


def _outcomes(
    settings: Sequence[Setting], jobs: Sequence[tuple[int, int]], workers: int
) -> Iterator[tuple[int, Any]]:
    spelling = on_command_line.get()
    if workers <= 1:
        yield from ((index, _trial(settings[index], seed, spelling)) for index, seed in jobs)
        return
    with _pool(workers) as pool:
        futures = {pool.submit(_trial, settings[index], seed, spelling): index for index, seed in jobs}
        yield from ((futures[future], future.result()) for future in as_completed(futures))


@contextmanager
def _pool(workers: int) -> Iterator[Executor]:
    """Processes with one thread each. Unlike the standard pool, loky's takes lambdas and needs no main guard."""
    import cloudpickle
    import loky

    if RULES_MODULE in sys.modules:  # a worker could not import it
        cloudpickle.register_pickle_by_value(sys.modules[RULES_MODULE])
    one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    pool = loky.ProcessPoolExecutor(workers, env=one_thread, initializer=_leave_ctrl_c_to_the_parent)
    try:
        yield pool
    except loky.BrokenProcessPool:
        raise MemoryError("a worker process died, most likely for want of memory") from None
    finally:
        pool.shutdown(kill_workers=True)


def _leave_ctrl_c_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _trial(setting: Setting, seed: int, spelling: bool) -> tuple[Any, ...]:
    on_command_line.set(spelling)
    with warnings.catch_warnings(action="ignore", category=LimitWarning):
        game, modules = setting.build(seed), len(sys.modules)
        if kind_of(game) != "zero-sum":
            raise InputError("compare is for zero-sum games, which have several methods")
        game = solved_as(game, zero_sum=True)
        result = api.solve(game, seed=seed, **setting.options)
        if len(sys.modules) > modules and result.seconds < _WARM_UP_SECONDS and result.status == "solved":
            result = api.solve(
                solved_as(setting.build(seed), True), seed=seed, **setting.options
            )  # timed without the imports
    if result.stopped_by == "interrupt":
        raise KeyboardInterrupt
    return result.status == "solved", *(getattr(result, measure) for measure in MEASURES)


def _line(setting: Setting, runs: Sequence[tuple[Any, ...]]) -> dict[str, Any]:
    solved, *columns = zip(*runs, strict=True)
    line = {**setting.values, "method": setting.method, "runs": len(runs), "solved": sum(solved)}
    for measure, values in zip(MEASURES, columns, strict=True):
        line[f"{measure}_mean"] = statistics.fmean(values)
        line[f"{measure}_sd"] = statistics.stdev(values) if len(values) > 1 else 0.0
    return line
