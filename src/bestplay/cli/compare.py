"""``bestplay compare``."""

from typing import Annotated, Any

import typer
from typer import Option

from bestplay import api
from bestplay.cli import common
from bestplay.cli.common import AT_LIMIT, INTERRUPTED, reporting
from bestplay.cli.reading import reads_files
from bestplay.core.files import require_apart, require_distinct, require_writable
from bestplay.experiments.compare import compare as run_comparison
from bestplay.formats.reading import Reading, using
from bestplay.formats.values import parse_strategy, parse_value, split_arguments
from bestplay.show.comparison import describe_comparison, require_picture, write_csv, write_plot
from bestplay.show.progress import counting_bar


@reads_files
def compare(
    game: common.Game,
    parameters: common.Parameters = None,
    methods: Annotated[str, Option(metavar="M,M,...", help="The methods to compare.")] = "do,sdo",
    vary: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=VALUES", help="A parameter, eps or noise to vary, as in n=100..1000:100. May be repeated."
        ),
    ] = None,
    repeats: Annotated[str, Option(metavar="N", help="The runs of each, with a new seed and random game.")] = "10",
    seed: Annotated[str, Option(metavar="S", help="The first seed.")] = "0",
    eps: common.Eps = None,
    noise: common.Noise = None,
    start: common.Start = None,
    restart: common.Restart = False,
    clusters: common.Clusters = None,
    time_limit: common.TimeLimit = None,
    max_iterations: common.MaxIterations = None,
    workers: common.Workers = None,
    scheduler: common.Scheduler = None,
    checkpoint: common.Checkpoint = None,
    output: Annotated[str | None, Option(metavar="FILE", help="Write the table as CSV.")] = None,
    plot: Annotated[str | None, Option(metavar="FILE", help="Draw it, as .png, .svg or .pdf.")] = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Compare methods: iterations, oracle calls and seconds, as mean ± deviation."""
    typed: dict[str, Any] = {"repeats": repeats, "seed": seed, "eps": eps, "workers": workers}
    typed |= {
        "time_limit": time_limit,
        "max_iterations": max_iterations,
        "scheduler": scheduler,
        "checkpoint": checkpoint,
    }
    with reporting():
        require_apart(output, checkpoint)
        if output is not None:
            require_distinct(output, game)
            require_writable(output)
        if plot is not None:
            require_picture(plot)
        ranges: dict[str, Any] = {name: parse_value(text) for name, text in split_arguments(vary or []).items()}
        with common.users_code(), using(Reading.of(**reading)):
            source = api.named_source(game)
        with common.users_code(), counting_bar() as progress:
            comparison = run_comparison(
                source,
                methods,
                parameters=split_arguments(parameters or []),
                vary=ranges,
                noise=noise,
                start=start and tuple(map(parse_strategy, start)),
                restart=restart,
                clusters=clusters,
                progress=progress,
                **typed,
            )
        print(describe_comparison(comparison))
        if output is not None:
            write_csv(comparison.lines, output)
        if plot is not None:
            write_plot(comparison, plot, " ".join([game, *(parameters or [])]))
    if comparison.interrupted or any(line["solved"] < line["runs"] for line in comparison.lines):
        raise typer.Exit(INTERRUPTED if comparison.interrupted else AT_LIMIT)
