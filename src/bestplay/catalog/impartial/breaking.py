"""The take-and-break games, by their octal codes (Guy and Smith, 1956)."""

from functools import partial

from bestplay.catalog.entry import Parameter
from bestplay.catalog.impartial.heaps import heap_game
from bestplay.core.keyboard import narrow
from bestplay.formats.reading import Reading
from bestplay.impartial.games.codes import parse_code
from bestplay.impartial.heaps.families import Tabulated


def _code(name: str, code: object, reading: Reading) -> dict[int, list[int]]:
    return parse_code(narrow(code) if isinstance(code, str) else code)


ENTRIES = (
    heap_game(
        "octal",
        "any take-and-break game, by its code",
        "In the code d0.d1d2..., bit k of digit i allows taking i stones from a heap and leaving the rest as "
        "exactly k non-empty heaps. Digits from 8 to F allow three heaps, and a larger one is written as in [16].",
        lambda code: Tabulated(code),
        "code=0.07 heaps=10^18",
        Parameter("code", "the code, such as 0.77", _code),
    ),
    heap_game(
        "kayles",
        "knock down one pin, or two that stand together",
        "A move removes one pin from a row, or two neighbours. It is the octal game 0.77.",
        partial(Tabulated, parse_code("0.77")),
        "heaps=5,9,12",
    ),
    heap_game(
        "dawsons-chess",
        "take a square of a row, with its neighbours",
        "A move removes one square of a row, together with its neighbours. It is the octal game 0.137.",
        partial(Tabulated, parse_code("0.137")),
        "heaps=20,31",
    ),
    heap_game(
        "grundys-game",
        "split a heap into two unequal ones",
        "A move splits a heap into two heaps of different sizes.",
        partial(Tabulated, {2: [0]}, unequal=True),
        "heaps=100",
    ),
)
