"""The expressions and the variables of a function that is run on unknown heaps."""

import ast
import functools
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple, cast

from bestplay.compiled.compiler.source import Comprehension, Source, source_of
from bestplay.compiled.compiler.values import Refused
from bestplay.impartial.proofs.reading.collections import Collections
from bestplay.impartial.proofs.reading.library import Function, Library
from bestplay.impartial.proofs.reading.paths import UNSET, Either, Item, NotLinear, Paths, Raises, identity
from bestplay.impartial.proofs.reading.values import STALE, Collection, Kind, Opaque, Symbol, is_known

OPERATORS: dict[type[ast.AST], Function] = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
OPERATORS |= {ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod}
OPERATORS |= {ast.Pow: operator.pow, ast.LShift: operator.lshift, ast.RShift: operator.rshift}
OPERATORS |= {ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor}
OPERATORS |= {ast.USub: operator.neg, ast.UAdd: operator.pos, ast.Invert: operator.invert}
OPERATORS |= {ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le}
OPERATORS |= {ast.Gt: operator.gt, ast.GtE: operator.ge, ast.MatMult: operator.matmul}
RESULT = "the result"  # the slot of a frame that holds what it returns or yields


class Frame(NamedTuple):
    number: int
    source: Source
    outer: "Frame | None" = None
    is_a_comprehension: bool = False


@dataclass(frozen=True, eq=False)
class Closure(Opaque):
    """A function that is run by the interpreter, even when `sorted` or `map` calls it."""

    source: Source
    outer: Frame | None
    defaults: Mapping[str, object]
    interpreter: "Evaluator"

    def _identity(self) -> Hashable:
        return (
            self.source.node,
            self.source.function,
            self.outer and self.outer.number,
            identity((*self.defaults.values(),)),
        )

    def __call__(self, *arguments: object, **keywords: object) -> object:
        return self.interpreter.enter(self, arguments, keywords)


@contextmanager
def at_line(node: ast.expr | ast.stmt, frame: Frame) -> Iterator[None]:
    try:
        yield
    except NotLinear as error:
        error.line = error.line or (node.lineno if frame.source.is_users else 0)
        raise


class Evaluator(ABC):
    def __init__(self, paths: Paths) -> None:
        self._paths, self.lists, self._depth = paths, Collections(paths), 0
        self._library = Library(paths, self.lists)
        self._source_of = functools.cache(source_of)
        self._nested = functools.cache(Source)

    @abstractmethod
    def call(self, function: object, arguments: Sequence[object], keywords: Mapping[str, object]) -> object: ...

    @abstractmethod
    def enter(self, closure: Closure, arguments: Sequence[object], keywords: Mapping[str, object]) -> object: ...

    def _set(self, name: str, value: object, frame: Frame) -> None:
        self.lists.passed_on(value)
        self._paths.store[frame.number, name] = value

    def _read(self, name: str, frame: Frame) -> object:
        own: Frame | None = frame
        while own and (own.number, name) not in self._paths.store:
            own = own.outer
        try:
            value = self._paths.read((own.number, name)) if own else frame.source.outer(name)
        except Refused:
            raise Raises from None
        while isinstance(value, Either):
            value = self._paths.choose(value.cases)
        if value is UNSET:
            raise Raises
        if value is STALE or (isinstance(value, Iterator) and not own):
            raise NotLinear(STALE.reason if own else "uses an iterator that outlives the call")
        return self.lists.taken(value)

    def _assign(self, target: ast.expr, value: object, frame: Frame) -> None:
        match target:
            case ast.Name(name):
                self._set(name, value, frame)
            case ast.Tuple(targets) | ast.List(targets):
                members = self.lists.listed(value)
                for place, own in enumerate(targets):
                    if isinstance(own, ast.Starred):
                        rest = slice(place, len(members) - len(targets) + place + 1)
                        members[rest] = [self.lists.new(map(Item, members[rest]))]
                if len(members) != len(targets):
                    raise Raises
                for own, member in zip(targets, members, strict=True):
                    self._assign(own.value if isinstance(own, ast.Starred) else own, member, frame)
            case ast.Subscript(container, index):
                self._change(self._value(container, frame), "__setitem__", self._value(index, frame), value)
            case _:
                raise NotLinear("changes something that outlives the call")

    def _change(self, container: object, method: str, *arguments: object) -> None:
        if not isinstance(container, Collection):
            raise NotLinear("changes a collection that outlives the call")
        self._library.method(container, method, *arguments)

    def _holds(self, node: ast.expr, frame: Frame) -> bool:
        return self._library.is_true(self._value(node, frame))

    def _value(self, node: ast.expr, frame: Frame) -> object:
        with at_line(node, frame):
            return self._expression(node, frame)

    def _expression(self, node: ast.expr, frame: Frame) -> object:
        library, lists = self._library, self.lists
        value: Callable[[ast.expr], object] = functools.partial(self._value, frame=frame)
        match node:
            case ast.Constant(constant):
                return constant
            case ast.Name(name):
                return self._read(name, frame)
            case ast.Tuple(members):
                return library.call(tuple, [self._display(members, frame)], {})
            case ast.List(members) | ast.Set(members):
                return self._display(members, frame, "set" if isinstance(node, ast.Set) else "list")
            case ast.Dict(keys, values) if None not in keys:
                if is_known(pairs := list(zip(map(value, filter(None, keys)), map(value, values), strict=True))):
                    return dict(pairs)
            case ast.BinOp(left, op, right):
                return library.binary(OPERATORS[type(op)], value(left), value(right))
            case ast.UnaryOp(ast.Not(), operand):
                return not self._holds(operand, frame)
            case ast.UnaryOp(op, operand):
                return library.natively(OPERATORS[type(op)], value(operand))
            case ast.BoolOp(op, operands):
                for operand in operands[:-1]:
                    if library.is_true(found := value(operand)) == isinstance(op, ast.Or):
                        return found
                return value(operands[-1])
            case ast.Compare():
                return self._compare(node, frame)
            case ast.IfExp(test, body, otherwise):
                return value(body if self._holds(test, frame) else otherwise)
            case ast.Subscript(container, index):
                return lists.taken(library.natively(operator.getitem, value(container), value(index)))
            case ast.Slice(lower, upper, step):
                return slice(*(own and value(own) for own in (lower, upper, step)))
            case ast.Attribute(owner, name):
                found = value(owner)
                if isinstance(found, Collection):
                    return functools.partial(library.method, found, name)
                if isinstance(found, Symbol | Opaque) or not hasattr(found, name):
                    raise NotLinear(f"uses {name} of something that depends on the heaps")
                return getattr(found, name)
            case ast.Call(function, arguments, keywords) if all(own.arg for own in keywords):
                callee, given = value(function), lists.listed(self._display(arguments, frame))
                return self.call(callee, given, {str(own.arg): value(own.value) for own in keywords})
            case ast.Lambda():
                return self._closure(node, frame)
            case ast.ListComp() | ast.SetComp():
                return self._comprehension(node, frame)
            case ast.GeneratorExp():
                return lists.lazily(lambda: lists.items(self._comprehension(node, frame)))
            case ast.NamedExpr(target, assigned):
                found = value(assigned)
                while frame.is_a_comprehension and frame.outer:
                    frame = frame.outer
                self._assign(target, found, frame)
                return lists.taken(found)
            case ast.Yield(ast.expr() as given) | ast.YieldFrom(given):
                items = [Item(value(given))] if isinstance(node, ast.Yield) else lists.items(value(given))
                if any(isinstance(item.value, Collection) for item in items):
                    raise NotLinear("yields a list, which could change before it is used")
                lists.extend(cast(Collection, self._read(RESULT, frame)), items)
                return None
        raise NotLinear(f"has an expression that the prover does not read: {spelt(node)}")

    def _display(self, members: Sequence[ast.expr], frame: Frame, kind: Kind = "list") -> Collection:
        items: list[Item] = []
        for member in members:
            if isinstance(member, ast.Starred):
                items += self.lists.items(self._value(member.value, frame))
            else:
                items.append(Item(self._value(member, frame)))
        return self.lists.new(items, kind)

    def _compare(self, node: ast.Compare, frame: Frame) -> bool:
        left = self._value(node.left, frame)
        for op, operand in zip(node.ops, node.comparators, strict=True):
            right = self._value(operand, frame)
            if isinstance(op, ast.In | ast.NotIn):
                holds = self._library.contains(right, left) == isinstance(op, ast.In)
            elif isinstance(op, ast.Is | ast.IsNot):
                holds = (left is right) == isinstance(op, ast.Is)
            else:
                holds = bool(self._library.binary(OPERATORS[type(op)], left, right))
            if not holds:
                return False
            left = right
        return True

    def _comprehension(self, node: Comprehension, frame: Frame) -> Collection:
        found = self.lists.new(kind="set" if isinstance(node, ast.SetComp) else "list")
        self._comprehend(node, 0, found, Frame(self._paths.fresh(), frame.source, frame, is_a_comprehension=True))
        return found

    def _comprehend(self, node: Comprehension, depth: int, found: Collection, frame: Frame) -> None:
        assert not isinstance(node, ast.DictComp)
        if depth == len(node.generators):
            return self.lists.extend(found, [Item(self._value(node.elt, frame))])
        generator = node.generators[depth]

        def turn(value: object) -> None:
            self._assign(generator.target, value, frame)
            if all(self._holds(test, frame) for test in generator.ifs):
                self._comprehend(node, depth + 1, found, frame)

        self.lists.loop(self._value(generator.iter, frame), turn)
        return None

    def _closure(self, node: ast.FunctionDef | ast.Lambda, frame: Frame) -> Closure:
        declared = node.args
        pairs = [*zip(reversed(declared.posonlyargs + declared.args), reversed(declared.defaults), strict=False)]
        pairs += [
            (own, given) for own, given in zip(declared.kwonlyargs, declared.kw_defaults, strict=True) if given
        ]
        defaults = {own.arg: self._value(given, frame) for own, given in pairs}
        return Closure(self._nested(node, frame.source.function), frame, defaults, self)


def spelt(node: ast.AST) -> str:
    return ast.unparse(node).partition("\n")[0][:40]
