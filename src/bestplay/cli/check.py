"""``bestplay check``."""

import sys
from typing import Any

import click

from bestplay.api.checking import check_loaded, stored_reading
from bestplay.cli import common, completion, options
from bestplay.formats.reading import using
from bestplay.formats.results import read_result
from bestplay.show.results import describe_check


@options.command()
@click.argument("result", metavar="RESULT.json", shell_complete=completion.files)
@options.game
@options.reading
def check(result: str, game: str, parameters: list[str], **reading: Any) -> None:
    """Recompute a result's claims on the game, with no solver.

    RESULT.json is what --output wrote.
    """
    with common.reporting():
        record = read_result(result)
        with common.users_code():
            with using(stored_reading(record, game, reading)):
                loaded = common.open_game(game, parameters, bare_rule=record["kind"] == "sequence")
            report = check_loaded(record, loaded)
        print(describe_check(record, report))
    if not report.confirmed:
        sys.exit(common.AT_LIMIT)
