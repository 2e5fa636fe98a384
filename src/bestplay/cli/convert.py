"""``bestplay convert``."""

from typing import Annotated

import typer

from bestplay import api
from bestplay.cli import common
from bestplay.formats.writing import ENDINGS, ending_of


def convert(
    game: common.Game,
    out: Annotated[str, typer.Argument(metavar="OUT", help=f"The file to write: {', '.join(ENDINGS)}.")],
    parameters: common.Parameters = None,
    labels: common.Labels = None,
) -> None:
    """Write a game in another format."""
    with common.reporting(), common.users_code():
        ending_of(out)
        common.try_output(out, game, parameters)
        api.save(common.open_game(game, parameters, labels), out)
