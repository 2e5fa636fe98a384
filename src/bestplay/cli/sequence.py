"""``bestplay sequence``."""

from typing import Annotated, Any

from typer import Option

from bestplay import api
from bestplay.cli import common
from bestplay.core.files import require_apart
from bestplay.show.impartial import describe_sequence
from bestplay.show.progress import progress_bar


def sequence(
    game: common.Game,
    parameters: common.Parameters = None,
    upto: Annotated[
        str | None,
        Option(metavar="N", help="Give the values of heaps 0 to N. Default: 100, if nothing else is asked."),
    ] = None,
    prove: Annotated[bool, Option("--prove", help="Find and prove the least period and preperiod.")] = False,
    guess: Annotated[bool, Option("--guess", help="Look for patterns, which are only conjectures.")] = False,
    time_limit: common.TimeLimit = None,
    max_iterations: common.MaxIterations = None,
    checkpoint: common.Checkpoint = None,
    checkpoint_every: common.CheckpointEvery = None,
    json: common.Json = False,
    output: common.Output = None,
) -> None:
    """Tabulate the Grundy values of a heap game, and find their pattern."""
    numbers: dict[str, Any] = {"upto": upto, "time_limit": time_limit, "max_iterations": max_iterations}
    numbers |= {"checkpoint": checkpoint, "checkpoint_every": checkpoint_every}
    with common.reporting():
        require_apart(output, checkpoint)
        common.try_output(output, game, parameters)
        with common.users_code(), progress_bar() as progress:
            loaded = common.open_game(game, parameters, bare_rule=True)
            result = api.sequence(loaded, prove=prove, guess=guess, progress=progress, **numbers)
        common.deliver(result, output, result.to_json if json else lambda: describe_sequence(result))
    common.exit_as(result)
