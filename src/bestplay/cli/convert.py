"""``bestplay convert``."""

from typing import Annotated, Any

import typer

from bestplay import api
from bestplay.cli import common
from bestplay.cli.reading import reads_files
from bestplay.formats.reading import Reading, using
from bestplay.formats.writing import ENDINGS, ending_of


@reads_files
def convert(
    game: common.Game,
    out: Annotated[str, typer.Argument(metavar="OUT", help=f"The file to write: {', '.join(ENDINGS)}.")],
    parameters: common.Parameters = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Write a game in another format."""
    with common.reporting(), common.users_code():
        ending_of(out)
        common.try_output(out, game, parameters)
        with using(Reading.of(**reading)):
            loaded = common.open_game(game, parameters)
        api.save(loaded, out)
