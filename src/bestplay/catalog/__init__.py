"""The named games."""

from bestplay.catalog import matrices
from bestplay.catalog.entry import CatalogEntry
from bestplay.core.errors import unknown

CATALOG: dict[str, CatalogEntry] = {entry.name: entry for entry in matrices.ENTRIES}


def look_up(name: str) -> CatalogEntry:
    if not isinstance(name, str) or name not in CATALOG:
        raise unknown("game", name, CATALOG)
    return CATALOG[name]
