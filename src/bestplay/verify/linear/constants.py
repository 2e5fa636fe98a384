"""The heap sizes at which a rule may change its behaviour: the numbers that it and its linear moves mention."""

import math
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import islice
from numbers import Integral
from types import CodeType, FunctionType, MethodType, ModuleType

from bestplay.verify.linear.forms import MOST_BITS
from bestplay.verify.linear.relation import Relation

_MOST_OBJECTS = 20_000
_MOST_ITEMS = 5000  # of one container


def constants_of_moves(relation: Relation) -> set[int]:
    """Each constant, and the value at which one variable alone would cancel it."""
    forms = [form for _, form in relation.domain]
    for move in relation.moves:
        forms += [form for _, form in move.where] + [form for part in move.to for form in part]
    return {abs(form[-1]) // abs(factor) for form in forms for factor in (1, *form[:-1]) if factor}


def constants_of_rule(rule: object) -> set[int]:
    """The numbers in its code, its closure and the globals that it names, and in what those lead to."""
    constants, things, seen = set(), [rule], {id(rule)}
    for thing in things:
        if isinstance(thing, Integral) or (isinstance(thing, float) and math.isfinite(thing)):
            constants.add(abs(int(thing)))
        for inner in islice(_referred_to_by(thing), _MOST_ITEMS):
            if id(inner) not in seen and len(things) < _MOST_OBJECTS:
                seen.add(id(inner))
                things.append(inner)
    return {constant for constant in constants if constant.bit_length() <= MOST_BITS}


def _referred_to_by(thing: object) -> Iterable[object]:
    match thing:
        case FunctionType():
            return _referred_to_by_function(thing)
        case CodeType():
            return thing.co_consts
        case MethodType():
            return thing.__func__, thing.__self__
        case partial():
            return thing.func, thing.args, thing.keywords
        case range():
            return thing.start, thing.stop, thing.step
        case Mapping():
            return (own for pair in thing.items() for own in pair)
        case tuple() | list() | set() | frozenset():
            return thing
        case ModuleType():  # only the attributes that a function names count
            return ()
    attributes = list(getattr(thing, "__dict__", {}).values())
    return [*attributes, type(thing)] if attributes and not isinstance(thing, type) else attributes


def _referred_to_by_function(function: FunctionType) -> list[object]:
    found: list[object] = [function.__code__, function.__defaults__, function.__kwdefaults__]
    for cell in function.__closure__ or ():
        try:
            found.append(cell.cell_contents)
        except ValueError:  # a variable that has no value yet
            continue
    names = sorted(_names_in(function.__code__))
    found += [function.__globals__.get(name) for name in names]
    modules = [own for own in found if isinstance(own, ModuleType)]
    attributes = [vars(module).get(name) for module in modules for name in names]
    return found + [own for own in attributes if not isinstance(own, type)]


def _names_in(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names_in(own) for own in code.co_consts if isinstance(own, CodeType)))
