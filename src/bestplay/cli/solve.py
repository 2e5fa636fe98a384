"""``bestplay solve``."""

from typing import Any

from bestplay.api import solving
from bestplay.cli import common, options
from bestplay.cli.options import in_turns, running, zero_sum
from bestplay.show.progress import progress_bar
from bestplay.turnbased.induction import TIES
from bestplay.zerosum.options import METHODS


@options.command()
@options.game
@options.result
@zero_sum("--method M", f"One of {', '.join(METHODS)}. Default: auto.", words=METHODS, default="auto")
@zero_sum("--exact", "Give fractions, verified in exact arithmetic.")
@zero_sum("--max-entropy", "Give the equilibrium of greatest entropy: clones share evenly.")
@options.minimize
@options.steering
@zero_sum("--seed S", "Repeat the run of a randomised method.")
@zero_sum("--responses N", "Add N perturbed responses in a round of sdo.")
@options.misere
@in_turns("--winner-only", "Stop once the winner is known.")
@in_turns("--each", "Solve each heap alone, or each size of the pirates' crew.")
@in_turns("--all", "List all winning moves, or the outcomes of all ways to break ties.")
@in_turns("--ties RULE", "In a turn-based game: first, last, generous or spiteful.", words=TIES)
@options.limits
@options.checkpoints
@running("--workers N", "Find an oracle game's payoffs in N processes.")
@options.scheduler
@options.reading
def solve(game: str, parameters: list[str], json: bool, output: str | None, plot: str | None, **given: Any) -> None:
    """Solve a game. In a zero-sum game, the row player maximises.

    GAME is a name from bestplay games, a file, - for standard input, rules.py:name, or openspiel:name.
    """
    with common.reporting():
        common.try_outputs([game, *parameters, given["clusters"]], output, plot, given["checkpoint"])
        with common.users_code(), progress_bar() as progress:
            with common.reading(given):
                loaded = common.open_game(game, parameters)
            result = solving.solve(loaded, progress=progress, **given)
        common.deliver(result, output, plot, json, given["all"])
    common.exit_as(result)
