"""The linear moves of a rule, and the linear positions of a family."""

from collections.abc import Callable

from bestplay.core.budget import Stop
from bestplay.impartial.proofs.linear import Move, Relation, Unprovable, essential, may_hold
from bestplay.impartial.proofs.reading.interpreter import Interpreter
from bestplay.impartial.proofs.reading.paths import Item, NotLinear, Paths, joined_items
from bestplay.impartial.proofs.reading.terms import lowered, term_of
from bestplay.impartial.proofs.reading.values import Symbol, as_term, parts_in

#: The variables of one move, heaps and choices together. An automaton has a letter for each set of them.
MOST_VARIABLES = 12


def read_rule(rule: object, heaps: int, on_numbers: bool, check: Callable[[], object]) -> Relation:
    """For positions that are numbers, or tuples of so many heaps. Raises `Unprovable`."""
    relation = _read(rule, heaps, on_numbers, check, gives_one=False)
    shapes = {len(part) for move in relation.moves for part in move.to}
    if shapes and (shapes, relation.gives_numbers) != ({heaps}, on_numbers):
        raise Unprovable("a move changes the number of heaps; keep an empty heap as 0")
    return Relation(heaps, on_numbers, relation.moves, relation.faults)


def read_family(position: object, heaps: int, on_numbers: bool, check: Callable[[], object]) -> Relation:
    """A move from each index to its position, if it has one."""
    return _read(position, heaps, on_numbers, check, gives_one=True)


def _read(function: object, heaps: int, on_numbers: bool, check: Callable[[], object], gives_one: bool) -> Relation:
    paths = Paths(heaps, check)
    interpreter, symbols = Interpreter(paths), tuple(Symbol(term_of(heap), paths) for heap in range(heaps))
    who = "the family's function" if gives_one else "the rule"

    def run() -> tuple[Item, ...]:
        given = interpreter.call(function, [symbols[0] if on_numbers else symbols], {})
        return (() if given is None else (Item(given),)) if gives_one else interpreter.lists.items(given)

    moves: dict[Move, None] = {}
    kinds = set[bool]()
    try:
        endings = paths.explore(run)
        for item in joined_items([(ending.forks, ending.result) for ending in endings]) if endings else ():
            parts = parts_in(item.value)
            kinds |= {type(part) is not tuple for part in parts}
            terms = [list(map(as_term, part if type(part) is tuple else [part])) for part in parts]
            move = lowered(heaps, item.guard, terms)
            check()
            if may_hold(heaps + move.choices, move.where):
                moves[move._replace(where=essential(heaps + move.choices, move.where))] = None
    except NotLinear as error:
        raise Unprovable(f"{who} {error}" + (f" (line {error.line})" if error.line else "")) from None
    except (Stop, MemoryError):
        raise
    except Exception as error:  # from a function of Python's or the user's that was given something unknown
        raise Unprovable(f"{who} cannot be run on unknown heaps ({type(error).__name__})") from None
    faults = dict.fromkeys(lowered(heaps, tests) for tests in paths.faults)
    if len(kinds) > 1:
        raise Unprovable(f"{who} gives both numbers and tuples")
    if any(heaps + move.choices > MOST_VARIABLES for move in [*moves, *faults]):
        raise Unprovable(f"{who} has more than {MOST_VARIABLES} heaps, choices and quotients in one move")
    return Relation(heaps, kinds != {False}, tuple(moves), tuple(faults))
