"""``bestplay games``."""

from typing import Annotated

import typer

from bestplay.catalog import CATALOG, look_up
from bestplay.cli.common import reporting
from bestplay.show.catalog import describe_catalog, describe_entry


def games(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="A game of the catalog.")] = None,
) -> None:
    """List the named games, or give one's rules and parameters."""
    with reporting():
        print(describe_catalog(CATALOG.values()) if name is None else describe_entry(look_up(name)))
