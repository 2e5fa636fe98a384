"""``bestplay check``."""

from typing import Annotated

import typer

from bestplay import api
from bestplay.cli.common import Game, Labels, Parameters, open_game, reporting, users_code
from bestplay.formats.results import read_result
from bestplay.show.text import printable


def check(
    result: Annotated[str, typer.Argument(metavar="RESULT.json", help="What solve --output wrote.")],
    game: Game,
    parameters: Parameters = None,
    labels: Labels = None,
) -> None:
    """Recompute a result's claims on the game, with no solver."""
    with reporting():
        record = read_result(result)
        with users_code():
            report = api.check(record, open_game(game, parameters, labels or api.stored_labels(record, game)))
        print("The result holds." if record["status"] == "solved" else "The unfinished result's bounds hold.")
        for heading, claims in (("Confirmed", report.confirmed), ("Not checked", report.unconfirmed)):
            for claim in claims:
                print(f"  {heading}: {printable(claim)}")
