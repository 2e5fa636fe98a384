"""What every run begins and ends with: its limits, its warning if it is unfinished, and its files."""

import dataclasses
import warnings
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np

from bestplay.core import validate
from bestplay.core.budget import Budget, Progress
from bestplay.core.checkpoint import EVERY, Checkpoint
from bestplay.core.errors import InputError, LimitWarning, flag, warn
from bestplay.core.files import PathLike, require_outputs
from bestplay.core.result import Result

R = TypeVar("R", bound=Result)


class Run:
    """Validates the limits and tries the paths, before any work."""

    def __init__(
        self,
        game: object,
        json: bool,
        output: PathLike | None,
        plot: PathLike | None,
        time_limit: float | None,
        max_iterations: int | None,
        progress: Callable[[Progress], object] | None,
        checkpoint: PathLike | None,
        every: float | None,
    ) -> None:
        if time_limit is not None:
            time_limit = validate.amount(flag("time_limit"), time_limit)
        if max_iterations is not None:
            max_iterations = validate.whole(flag("max_iterations"), max_iterations)
        require_outputs([game], output, plot, checkpoint)
        self._limits = (time_limit, max_iterations, progress)
        self._json = validate.switch(flag("json"), json)
        self._output = output
        self._plot = plot
        self._path = checkpoint
        self._every = EVERY if every is None else validate.amount(flag("checkpoint_every"), every)
        self._checkpoint: Checkpoint | None = None

    def start(
        self, fingerprint: Callable[[], str], steering: Mapping[str, Any] = {}, seed: int | None = None
    ) -> Budget:
        """Start the clock."""
        if self._path is not None:
            self._checkpoint = Checkpoint(self._path, {"game": fingerprint(), **steering}, seed, self._every)
        return Budget(*self._limits, self._checkpoint)

    def conclude(self, result: R, game: object, advice: str = "") -> R:
        result = dataclasses.replace(result, _game=game)
        if result.stopped_by:
            warn(
                _open_gap(result) if result.kind == "zero-sum" else why_stopped(result) + advice,
                LimitWarning,
            )
            if self._checkpoint and not self._checkpoint.used:
                warn(
                    "no checkpoint was saved: only iterative methods and tables of heaps can be resumed",
                    LimitWarning,
                )
        for write, path in ((result.save, self._output), (result.plot, self._plot)):
            try:
                if path is not None:
                    write(path)
            except InputError as error:  # raising would lose the answer
                warn(str(error), RuntimeWarning)
        if self._json:
            print(result.to_json())
        return result


def why_stopped(result: Any) -> str:
    """For a result that counts positions."""
    positions = f"{result.positions:,} positions"
    if result.stopped_by == "max_iterations" and not result.positions:
        return f"the game has more positions than the limit, which {flag('max_iterations')} sets; nothing was done"
    return {
        "interrupt": f"interrupted after {positions}",
        "time_limit": f"stopped at the time limit after {positions}; raise {flag('time_limit')} to go on",
        "max_iterations": f"stopped at the limit of {positions}; raise {flag('max_iterations')} to go on",
        "memory": f"stopped after {positions}, before the memory ran out; raising {flag('max_iterations')} lets a "
        "search take more of what is free",
        "no_proof": "no period is proved",
    }[result.stopped_by]


def _open_gap(result: Any) -> str:
    gap = result.upper - result.lower
    if result.values:  # a Markov game is solved only when its worst state is
        gap = float(np.subtract(result.evidence["upper"], result.evidence["lower"]).max())
    state = f"with a gap of {gap:.3g}" + (f", above eps = {result.eps:.3g}" if gap > result.eps else "")
    if result.stopped_by == "interrupt":
        return f"interrupted {state}"
    if result.stopped_by == "stalled":
        return f"the noise has long hidden every new strategy, {state}; lower {flag('noise')}, or make it adaptive"
    if result.stopped_by != "precision":
        return f"stopped at a limit {state}; raise {flag(str(result.stopped_by))} to finish"
    if gap <= result.eps:
        return "floating point cannot tell which strategies are optimal, so the entropy is not the greatest"
    return f"floating point gets no closer, {state}; raise {flag('eps')}" + f", or use {flag('exact')}" * (
        not result.values
    )


def unwarned() -> Any:
    """For runs whose caller looks at their status."""
    return warnings.catch_warnings(action="ignore", category=LimitWarning)
