"""The ``bestplay`` command."""

from typing import Annotated

import typer

from bestplay.cli.check import check
from bestplay.cli.compare import compare
from bestplay.cli.convert import convert
from bestplay.cli.games import games
from bestplay.cli.reproduce import reproduce
from bestplay.cli.sequence import sequence
from bestplay.cli.solve import solve
from bestplay.cli.survey import survey

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for command in (solve, sequence, check, games, convert, compare, reproduce, survey):
    app.command()(command)


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"bestplay {version('bestplay')}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"]})
def _bestplay(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Show the version.")] = False,
) -> None:
    """Solve games: who wins, how to play, and evidence that can be checked.

    Exit status: 0 solved, 1 a check failed, 2 bad input, 3 stopped at a limit, 130 interrupted.
    """


def main() -> None:
    app(prog_name="bestplay")
