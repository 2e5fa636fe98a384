"""``bestplay solve``."""

from typing import Annotated, Any

import typer
from typer import Option

from bestplay import api
from bestplay.cli.common import AT_LIMIT, INTERRUPTED, Game, Labels, Parameters, reporting
from bestplay.core.files import require_distinct, require_writable
from bestplay.formats.values import split_arguments
from bestplay.show.progress import progress_bar
from bestplay.show.zerosum import describe
from bestplay.zerosum.options import METHODS


def solve(
    game: Game,
    parameters: Parameters = None,
    method: Annotated[str, Option(metavar="M", help=f"One of {', '.join(METHODS)}.")] = "auto",
    eps: Annotated[
        str | None,
        Option(metavar="E", help="The gap to reach, in the game's units. Default: 1e-9 of their range."),
    ] = None,
    seed: Annotated[str | None, Option(metavar="S", help="Repeat the run of a randomised method.")] = None,
    exact: Annotated[bool, Option("--exact", help="Give fractions, verified in exact arithmetic.")] = False,
    max_entropy: Annotated[
        bool, Option("--max-entropy", help="Give the equilibrium of greatest entropy: clones share evenly.")
    ] = False,
    time_limit: Annotated[
        str | None, Option(metavar="SECONDS", help="Stop then, with the best answer so far.")
    ] = None,
    max_iterations: Annotated[str | None, Option(metavar="N", help="Likewise, after N iterations.")] = None,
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
            require_distinct(output, game)
            require_writable(output)
        loaded = api.named_game(game, split_arguments(parameters or []), labels)
        with progress_bar() as progress:
            result = api.solve(
                loaded, method=method, exact=exact, max_entropy=max_entropy, progress=progress, **numbers
            )
        try:
            if output is not None:
                result.save(output)
        finally:  # neither a full disk nor a closed pipe costs the other copy
            print(result.to_json() if json else describe(result, loaded))
    if result.stopped_by:
        raise typer.Exit(INTERRUPTED if result.stopped_by == "interrupt" else AT_LIMIT)
