"""``bestplay solve``."""

from typing import Annotated, Any

import typer
from typer import Option

from bestplay import api
from bestplay.cli import common
from bestplay.cli.common import AT_LIMIT, INTERRUPTED, Game, Labels, Parameters, reporting
from bestplay.core.files import require_distinct, require_writable
from bestplay.formats.values import parse_strategy
from bestplay.show.progress import progress_bar
from bestplay.show.zerosum import describe
from bestplay.zerosum.options import METHODS


def solve(
    game: Game,
    parameters: Parameters = None,
    method: Annotated[str, Option(metavar="M", help=f"One of {', '.join(METHODS)}.")] = "auto",
    eps: common.Eps = None,
    noise: common.Noise = None,
    seed: Annotated[str | None, Option(metavar="S", help="Repeat the run of a randomised method.")] = None,
    start: common.Start = None,
    restart: common.Restart = False,
    clusters: common.Clusters = None,
    exact: Annotated[bool, Option("--exact", help="Give fractions, verified in exact arithmetic.")] = False,
    max_entropy: Annotated[
        bool, Option("--max-entropy", help="Give the equilibrium of greatest entropy: clones share evenly.")
    ] = False,
    time_limit: common.TimeLimit = None,
    max_iterations: common.MaxIterations = None,
    labels: Labels = None,
    json: Annotated[bool, Option("--json", help="Print the whole result as JSON.")] = False,
    output: Annotated[str | None, Option(metavar="FILE", help="Write that JSON to a file.")] = None,
) -> None:
    """Solve a game. The row player maximises."""
    # Numbers go on as typed, so that 10^6 and 1/3 mean what they do in parameters.
    numbers: dict[str, Any] = {
        "eps": eps,
        "seed": seed,
        "time_limit": time_limit,
        "max_iterations": max_iterations,
    }
    with reporting():
        if output is not None:
            for source in (game, clusters, *(parameter.partition("=")[2] for parameter in parameters or [])):
                require_distinct(output, source)
            require_writable(output)
        with common.users_code(), progress_bar() as progress:
            loaded = common.open_game(game, parameters, labels)
            result = api.solve(
                loaded,
                method=method,
                noise=noise,
                start=start and tuple(map(parse_strategy, start)),
                restart=restart,
                clusters=clusters,
                exact=exact,
                max_entropy=max_entropy,
                progress=progress,
                **numbers,
            )
        try:
            if output is not None:
                result.save(output)
        finally:  # neither a full disk nor a closed pipe costs the other copy
            print(result.to_json() if json else describe(result, loaded))
    if result.stopped_by:
        raise typer.Exit(INTERRUPTED if result.stopped_by == "interrupt" else AT_LIMIT)
