"""The named impartial games. Each has its plain rules, and most have a shortcut."""

from bestplay.catalog.impartial import boards, breaking, coins, graphs, nim, taking, tied, trees

ENTRIES = tuple(
    entry for module in (nim, taking, breaking, tied, coins, boards, trees, graphs) for entry in module.ENTRIES
)
