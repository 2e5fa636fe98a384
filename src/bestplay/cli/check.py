"""``bestplay check``."""

from typing import Annotated, Any

import typer

from bestplay import api
from bestplay.cli.common import AT_LIMIT, Game, Parameters, open_game, reporting, users_code
from bestplay.cli.reading import reads_files
from bestplay.formats.reading import using
from bestplay.formats.results import read_result
from bestplay.show.results import verdict
from bestplay.show.text import printable


@reads_files
def check(
    result: Annotated[str, typer.Argument(metavar="RESULT.json", help="What solve --output wrote.")],
    game: Game,
    parameters: Parameters = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Recompute a result's claims on the game, with no solver."""
    with reporting():
        record = read_result(result)
        with users_code():
            with using(api.stored_reading(record, game, reading)):
                loaded = open_game(game, parameters, bare_rule=record["kind"] == "sequence")
            report = api.check_loaded(record, loaded)
        print(verdict(record, report))
        for heading, claims in (("Confirmed", report.confirmed), ("Not checked", report.unconfirmed)):
            for claim in claims:
                print(f"  {heading}: {printable(claim)}")
    if not report.confirmed:
        raise typer.Exit(AT_LIMIT)
