"""``bestplay reproduce``."""

import os
from contextlib import ExitStack
from typing import Annotated, Any

import typer
from typer import Option

from bestplay.cli import common
from bestplay.cli.common import INTERRUPTED, reporting
from bestplay.core import validate
from bestplay.core.files import explained
from bestplay.core.kernel import cores
from bestplay.core.workers import hire
from bestplay.experiments.jobs import open_checkpoint
from bestplay.experiments.paper import EXPERIMENTS
from bestplay.show.comparison import describe_comparison, require_picture, write_csv, write_plot
from bestplay.show.progress import counting_bar


def reproduce(
    experiment: Annotated[
        str | None, typer.Argument(metavar="EXPERIMENT", help=f"One of {', '.join(EXPERIMENTS)}. Default: all.")
    ] = None,
    full: Annotated[
        bool, Option("--full/--quick", help="The paper's sizes, or small ones that take seconds.")
    ] = False,
    output: Annotated[
        str | None, Option(metavar="FOLDER", help="Write a CSV file and a plot of each there.")
    ] = None,
    workers: common.Workers = None,
    scheduler: common.Scheduler = None,
    checkpoint: common.Checkpoint = None,
) -> None:
    """Rerun the experiments of "Perturbing Best Responses in Zero-Sum Games"."""
    typed: Any = workers
    with reporting(), ExitStack() as stack:
        names = (
            list(EXPERIMENTS) if experiment is None else [validate.choice("experiment", experiment, EXPERIMENTS)]
        )
        if output is not None:
            with explained("make the folder", output):
                os.makedirs(output, exist_ok=True)
            require_picture(os.path.join(output, f"{names[0]}.png"))
        saved = open_checkpoint(checkpoint, f"reproduce {'full' if full else 'quick'}")
        hired = stack.enter_context(hire(scheduler, typed, cores()))
        for name in names:
            with counting_bar() as progress:
                comparison = EXPERIMENTS[name].run(full, hired, progress, saved)
            print(f"{name}: {EXPERIMENTS[name].title}\n{describe_comparison(comparison)}\n", flush=True)
            if comparison.interrupted:
                raise typer.Exit(INTERRUPTED)
            if output is not None:
                write_csv(comparison.lines, os.path.join(output, f"{name}.csv"))
                write_plot(comparison, os.path.join(output, f"{name}.png"), EXPERIMENTS[name].title)
