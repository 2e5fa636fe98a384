"""`sequence` and `equivalent`."""

from collections.abc import Callable

from bestplay.api.runs import Run, why_stopped
from bestplay.api.sources import as_heap_game
from bestplay.core import validate
from bestplay.core.budget import Budget, Progress
from bestplay.core.errors import InputError, brief, flag
from bestplay.core.files import PathLike
from bestplay.core.names import fingerprint
from bestplay.impartial.games.game import Impartial
from bestplay.impartial.result import SequenceResult
from bestplay.impartial.sequence import tabulate
from bestplay.impartial.solve import Question, solve_impartial


def sequence(
    rule: object,
    upto: int | None = None,
    *,
    prove: bool = False,
    guess: bool = False,
    time_limit: float | None = None,
    max_iterations: int | None = None,
    checkpoint: PathLike | None = None,
    checkpoint_every: float | None = None,
    json: bool = False,
    output: PathLike | None = None,
    plot: PathLike | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> SequenceResult:
    """Tabulate the Grundy values of a heap game by heap size, and find their pattern.

    Args:
        rule: A heap game of the catalog or its name, an `Impartial` on the heap sizes 0, 1, ..., or its function.
        upto: Give the values of heaps 0 to this. By default 100, if nothing else is asked for.
        prove: Find the least period and preperiod, and prove them (Guy and Smith, 1956). With ``upto``, only that
            many heaps are searched for it, or 20,000 if that is more.
        guess: Look for patterns in the values. For a game that starts from a tuple of heaps, look for an XOR over
            some of them. What is found is a conjecture.
        time_limit: As for `solve`.
        max_iterations: The limit on heaps. By default 300 million. A search for a period gives up after 30 million,
            or sooner if the values come slowly.
        checkpoint: As for `solve`. A later run may ask for more heaps.
        checkpoint_every: Likewise.
        json: Likewise.
        output: Likewise.
        plot: Likewise.
        progress: Likewise.

    Returns:
        The result. If a limit was met, or a proof was asked for and not found, its ``status`` is ``"limit"``.
    """
    prove, guess = validate.switch(flag("prove"), prove), validate.switch(flag("guess"), guess)
    upto = validate.whole(flag("upto"), upto) if upto is not None else None if prove or guess else 100
    run = Run(rule, json, output, plot, time_limit, max_iterations, progress, checkpoint, checkpoint_every)
    game = as_heap_game(rule)
    result = tabulate(game, upto, prove, guess, run.start(lambda: fingerprint("sequence", *game._rules.identity)))
    advice = ""
    if result.stopped_by == "no_proof" and game._rules.window(1, 1) is None:
        advice = (
            f", since that takes a finite subtraction set or a take-and-break code; {flag('guess')} needs neither"
        )
    elif result.stopped_by == "no_proof":
        advice = f" by the first {result.positions:,} heaps; raise {flag('upto')}, or leave it out"
    return run.conclude(result, game, advice)


def equivalent(first: Impartial, second: Impartial) -> bool:
    """Whether either of two impartial games can stand for the other in any sum, in normal play.

    That is so exactly when their Grundy values are equal, and the second player wins ``first + second``.

    Raises:
        InputError: If their sum is a draw, or too large to solve.
    """
    for game in (first, second):
        if not isinstance(game, Impartial):
            raise InputError(f"equivalent needs two impartial games, not {brief(game)}")
    result = solve_impartial(first + second, Question(), Budget())
    if result.stopped_by == "interrupt":
        raise KeyboardInterrupt
    if result.winner is None:
        raise InputError(f"solve(first + second) {why_stopped(result)}")
    if result.winner == "draw":
        raise InputError("the sum of these games is a draw, so they have no Grundy values to compare")
    return result.winner == "second"
