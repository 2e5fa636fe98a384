"""``bestplay play``."""

import contextlib
import sys
from typing import Any

from bestplay.cli import common, options
from bestplay.cli.options import option
from bestplay.core.errors import InputError
from bestplay.show.progress import progress_bar


@options.command()
@options.game
@option("--player WHO", "Your side: a number from 0, first, second, row, col, or a name. Default: 0.", default="0")
@option("--seed S", "Repeat the draws of chance and of mixed strategies.")
@options.eps
@options.minimize
@options.misere
@options.reading
def play(game: str, parameters: list[str], **given: Any) -> None:
    """Play a game against best play, with hints and undo."""
    from bestplay.play.session import converse
    from bestplay.play.start import start

    with common.reporting():
        if game == "-":
            raise InputError("play reads your moves from standard input, so the game cannot come from there")
        if sys.stdin is not None and sys.stdin.isatty():
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401  it gives input() its line editing
        with common.users_code(), progress_bar() as progress:
            with common.reading(given):
                loaded = common.open_game(game, parameters)
            match = start(loaded, progress=progress, **given)
        converse(match)
