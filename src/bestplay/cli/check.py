"""``bestplay check``."""

from typing import Annotated

import typer

from bestplay import api
from bestplay.cli.common import AT_LIMIT, Game, Labels, Parameters, open_game, reporting, users_code
from bestplay.formats.results import read_result
from bestplay.show.results import verdict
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
            labels = labels or api.stored_labels(record, game)
            report = api.check(record, open_game(game, parameters, labels, bare_rule=record["kind"] == "sequence"))
        print(verdict(record, report))
        for heading, claims in (("Confirmed", report.confirmed), ("Not checked", report.unconfirmed)):
            for claim in claims:
                print(f"  {heading}: {printable(claim)}")
    if not report.confirmed:
        raise typer.Exit(AT_LIMIT)
