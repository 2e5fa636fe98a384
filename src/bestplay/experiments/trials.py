"""Run independent solves wherever the workers are, and sum up their counts."""

import statistics
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from bestplay import api
from bestplay.api.sources import kind_of, solved_as
from bestplay.core.checkpoint import Checkpoint
from bestplay.core.errors import InputError, LimitWarning, warn
from bestplay.core.workers import Workers
from bestplay.experiments.jobs import run_jobs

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
    workers: Workers,
    progress: Callable[[int, int], object] | None = None,
    checkpoint: Checkpoint | None = None,
    stage: str = "compare",
) -> Comparison:
    """The counts depend on the seeds alone, not on the number of workers."""
    outcomes = run_jobs(stage, _trial, list(product(settings, seeds)), workers, checkpoint, progress)
    finished = (
        list(filter(None, outcomes[start : start + len(seeds)])) for start in range(0, len(outcomes), len(seeds))
    )
    lines = tuple(_line(setting, runs) for setting, runs in zip(settings, finished, strict=True) if runs)
    if unsolved := sum(line["runs"] - line["solved"] for line in lines):
        warn(f"{unsolved} of the runs stopped at a limit, so their counts are too low", LimitWarning)
    return Comparison(tuple(varied), lines, None in outcomes)


def _trial(setting: Setting, seed: int) -> tuple[Any, ...]:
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
