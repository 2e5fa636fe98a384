"""``bestplay solve``."""

from typing import Annotated, Any

from typer import Option

from bestplay import api
from bestplay.cli import common
from bestplay.cli.common import Game, Parameters, reporting
from bestplay.cli.reading import reads_files
from bestplay.core.files import require_apart
from bestplay.formats.reading import Reading, using
from bestplay.formats.values import parse_strategy
from bestplay.show.progress import progress_bar
from bestplay.show.results import describe
from bestplay.zerosum.options import METHODS


@reads_files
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
    misere: Annotated[bool, Option("--misere", help="In an impartial game, whoever moves last loses.")] = False,
    winner_only: Annotated[bool, Option("--winner-only", help="Stop once the winner is known.")] = False,
    each: Annotated[
        bool, Option("--each", help="Solve each heap alone, or each size of the pirates' crew.")
    ] = False,
    every: Annotated[
        bool, Option("--all", help="List all winning moves, or the outcomes of all ways to break ties.")
    ] = False,
    ties: Annotated[
        str | None, Option(metavar="RULE", help="In a turn-based game: first, last, generous or spiteful.")
    ] = None,
    time_limit: common.TimeLimit = None,
    max_iterations: common.MaxIterations = None,
    minimize: Annotated[
        bool, Option("--minimize", help="The table holds costs: the row player minimises.")
    ] = False,
    responses: Annotated[
        str | None, Option(metavar="N", help="Add N perturbed responses in a round of sdo.")
    ] = None,
    workers: Annotated[
        str | None, Option(metavar="N", help="Find an oracle game's payoffs in N processes.")
    ] = None,
    scheduler: common.Scheduler = None,
    checkpoint: common.Checkpoint = None,
    checkpoint_every: common.CheckpointEvery = None,
    json: common.Json = False,
    output: common.Output = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Solve a game. In a zero-sum game, the row player maximises."""
    # Numbers go on as typed, so that 10^6 and 1/3 mean what they do in parameters.
    numbers: dict[str, Any] = {
        "eps": eps,
        "seed": seed,
        "responses": responses,
        "workers": workers,
        "checkpoint_every": checkpoint_every,
        "time_limit": time_limit,
        "max_iterations": max_iterations,
    }
    with reporting():
        require_apart(output, checkpoint)
        common.try_output(output, game, parameters, clusters)
        with common.users_code(), progress_bar() as progress:
            with using(Reading.of(**reading)):
                loaded = common.open_game(game, parameters)
            result = api.solve(
                loaded,
                method=method,
                noise=noise,
                start=start and tuple(map(parse_strategy, start)),
                restart=restart,
                clusters=clusters,
                exact=exact,
                max_entropy=max_entropy,
                misere=misere,
                winner_only=winner_only,
                each=each,
                all=every,
                ties=ties,
                minimize=minimize,
                scheduler=scheduler,
                checkpoint=checkpoint,
                progress=progress,
                **numbers,
            )
        common.deliver(result, output, result.to_json if json else lambda: describe(result, loaded, every))
    common.exit_as(result)
