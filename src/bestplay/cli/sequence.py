"""``bestplay sequence``."""

from typing import Any

from bestplay.api import impartial
from bestplay.cli import common, options
from bestplay.cli.options import option
from bestplay.show.progress import progress_bar


@options.command()
@options.game
@option("--upto N", "Give the values of heaps 0 to N. Default: 100, if nothing else is asked.")
@option("--prove", "Find and prove the least period and preperiod.")
@option("--guess", "Look for patterns, which are only conjectures.")
@options.result
@options.limits
@options.checkpoints
def sequence(
    game: str, parameters: list[str], json: bool, output: str | None, plot: str | None, **given: Any
) -> None:
    """Tabulate the Grundy values of a heap game, and find their pattern."""
    with common.reporting():
        common.try_outputs([game, *parameters], output, plot, given["checkpoint"])
        with common.users_code(), progress_bar() as progress:
            result = impartial.sequence(
                common.open_game(game, parameters, bare_rule=True), progress=progress, **given
            )
        common.deliver(result, output, plot, json)
    common.exit_as(result)
