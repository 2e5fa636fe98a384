"""A progress bar on standard error, for runs long enough to need one."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from bestplay.core.budget import Progress

_QUIET_SECONDS = 0.5


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None] | None]:
    """A callback that draws the bar, or None if standard error is no terminal. The bar leaves no trace."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield None
        return
    bar: Any = None
    first_gap = 0.0

    def draw(state: Progress) -> None:
        nonlocal bar, first_gap
        known = 0 < state.gap < math.inf
        first_gap = max(first_gap, state.gap if known else 0.0)
        if state.seconds < _QUIET_SECONDS:
            return
        if bar is None:
            bar = stack.enter_context(_new_bar())
            bar.add_task("", total=1.0, note="")
        done = 0.0
        if known and 0 < state.eps < first_gap:  # the share of the digits gained
            done = min(0.99, math.log(first_gap / state.gap) / math.log(first_gap / state.eps))
        gap = f"gap {state.gap:.1e}, aim {state.eps:.1e}  " if known else ""
        note = f"{gap}{state.iterations:,} it  {state.seconds:.0f} s"
        bar.update(bar.task_ids[0], description=state.stage, completed=done, note=note, refresh=True)

    with ExitStack() as stack:
        yield draw


def _new_bar() -> Any:
    from rich import console, progress

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(bar_width=16),
        progress.TextColumn("{task.fields[note]}", markup=False),
        console=console.Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
    )
