"""Run a function's syntax tree on heaps that are unknown."""

import ast
import functools
import inspect
import operator
import types
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple, cast

from bestplay.compiled.compiler.source import Comprehension, Source, source_of
from bestplay.compiled.compiler.values import Refused
from bestplay.impartial.proofs.reading.collections import Collections, Jump
from bestplay.impartial.proofs.reading.library import Function, Library
from bestplay.impartial.proofs.reading.paths import UNSET, Either, Item, NotLinear, Paths, Raises, identity
from bestplay.impartial.proofs.reading.terms import term_of
from bestplay.impartial.proofs.reading.values import STALE, Collection, Kind, Number, Opaque, Symbol, is_known

_OPERATORS: dict[type[ast.AST], Function] = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
_OPERATORS |= {ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod}
_OPERATORS |= {ast.Pow: operator.pow, ast.LShift: operator.lshift, ast.RShift: operator.rshift}
_OPERATORS |= {ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor}
_OPERATORS |= {ast.USub: operator.neg, ast.UAdd: operator.pos, ast.Invert: operator.invert}
_OPERATORS |= {ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le}
_OPERATORS |= {ast.Gt: operator.gt, ast.GtE: operator.ge, ast.MatMult: operator.matmul}
_DEEPEST_CALL, _MOST_TURNS = 24, 130
_RESULT = "the result"  # the slot of a frame that holds what it returns or yields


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
    interpreter: "Interpreter"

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
def _at(node: ast.expr | ast.stmt, frame: Frame) -> Iterator[None]:
    try:
        yield
    except NotLinear as error:
        error.line = error.line or (node.lineno if frame.source.is_users else 0)
        raise


class Interpreter:
    def __init__(self, paths: Paths) -> None:
        self._paths, self.lists, self._depth = paths, Collections(paths), 0
        self._library = Library(paths, self.lists)
        self._source_of = functools.cache(source_of)
        self._nested = functools.cache(Source)

    def call(self, function: object, arguments: Sequence[object], keywords: Mapping[str, object]) -> object:
        if isinstance(function, Closure):
            return self.enter(function, arguments, keywords)
        if isinstance(function, functools.partial):
            return self.call(function.func, [*function.args, *arguments], {**function.keywords, **keywords})
        if isinstance(function, types.MethodType):
            if isinstance(function.__self__, Library):
                return function(*arguments, **keywords)
            return self.call(function.__func__, [function.__self__, *arguments], keywords)
        if isinstance(function, functools._lru_cache_wrapper):
            if inspect.isgeneratorfunction(function.__wrapped__):
                raise NotLinear("uses an iterator twice")
            return self.call(function.__wrapped__, arguments, keywords)
        if isinstance(method := vars(type(function)).get("__call__"), types.FunctionType):
            return self.call(method, [function, *arguments], keywords)
        if isinstance(function, types.FunctionType) and not is_known([*arguments, *keywords.values()]):
            return self.enter(self._closure_of(function), arguments, keywords)
        if not callable(function):
            raise NotLinear(STALE.reason if function is STALE else "calls something that is no function")
        keywords = {name: self._callable(own) for name, own in keywords.items()}
        return self._library.call(function, list(map(self._callable, arguments)), keywords)

    def _callable(self, value: object) -> object:
        """The user's function that one of Python's is to call."""
        return self._closure_of(value) if isinstance(value, types.FunctionType) else value

    def _closure_of(self, function: types.FunctionType) -> Closure:
        try:
            source = self._source_of(function)
        except Refused as error:
            raise NotLinear(f"cannot be read: {error}") from None
        parameters = inspect.signature(function, follow_wrapped=False).parameters.values()
        defaults = {own.name: own.default for own in parameters if own.default is not own.empty}
        return Closure(source, None, defaults, self)

    def enter(self, closure: Closure, arguments: Sequence[object], keywords: Mapping[str, object]) -> object:
        if not closure.source.yields:
            return self._run(closure, arguments, keywords)
        return self.lists.lazily(lambda: self.lists.items(self._run(closure, arguments, keywords)))

    def _run(self, closure: Closure, arguments: Sequence[object], keywords: Mapping[str, object]) -> object:
        """A generator is run to its end, and gives a list."""
        paths, declared = self._paths, closure.source.node.args
        frame = Frame(paths.fresh(), closure.source, closure.outer)
        names = [own.arg for own in declared.posonlyargs + declared.args]
        given = {**closure.defaults, **dict(zip(names, arguments, strict=False)), **keywords}
        if declared.vararg:
            given[declared.vararg.arg] = tuple(arguments[len(names) :])
        if declared.kwarg or set(names) - set(given) or (len(arguments) > len(names) and not declared.vararg):
            raise NotLinear("calls a function with arguments that the prover does not read")
        if self._depth == _DEEPEST_CALL:
            raise NotLinear("calls itself for as long as a heap lasts")
        given[_RESULT] = self.lists.new() if closure.source.yields else None
        for name, value in given.items():
            self._set(name, value, frame)
        self._depth += 1
        try:
            self._block(closure.source.body, frame)
        finally:
            self._depth -= 1
        return self._read(_RESULT, frame)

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

    def _block(self, statements: Sequence[ast.stmt], frame: Frame) -> Jump | None:
        for statement in statements:
            with _at(statement, frame):
                if jump := self._statement(statement, frame):
                    return jump
        return None

    def _statement(self, node: ast.stmt, frame: Frame) -> Jump | None:
        paths = self._paths
        match node:
            case ast.Expr(value):
                paths.branch(lambda: self._value(value, frame) is NotImplemented)
            case ast.Assign(targets, value):
                found = self._value(value, frame)
                for target in targets:
                    self._assign(target, found, frame)
            case ast.AnnAssign(target, _, assigned) if assigned:
                self._assign(target, self._value(assigned, frame), frame)
            case ast.AugAssign(target, op, value):
                left, right = self._value(target, frame), self._value(value, frame)
                self._assign(target, self._library.in_place(_OPERATORS[type(op)], left, right), frame)
            case ast.Delete([ast.Subscript(container, index)]):
                self._change(self._value(container, frame), "__delitem__", self._value(index, frame))
            case ast.If(test, body, otherwise):
                return paths.branch(lambda: self._block(body if self._holds(test, frame) else otherwise, frame))
            case ast.For(target, iterable, body, []):

                def turn(value: object) -> Jump | None:
                    self._assign(target, value, frame)
                    return self._block(body, frame)

                jump = self.lists.loop(self._value(iterable, frame), turn)
                return jump if jump is Jump.RETURN else None
            case ast.While(orelse=[]):
                return self._while(node, frame)
            case ast.Return(given):
                if given is not None and not frame.source.yields:
                    self._set(_RESULT, self._value(given, frame), frame)
                return Jump.RETURN
            case ast.Break() | ast.Continue():
                return Jump.BREAK if isinstance(node, ast.Break) else Jump.CONTINUE
            case ast.FunctionDef(decorator_list=[]):
                self._set(node.name, self._closure(node, frame), frame)
            case ast.Raise() | ast.Assert():
                if isinstance(node, ast.Raise) or not self._holds(node.test, frame):
                    raise Raises
            case ast.Pass():
                pass
            case _:
                raise NotLinear(f"has a statement that the prover does not read: {_spelt(node)}")
        return None

    def _while(self, node: ast.While, frame: Frame) -> Jump | None:
        """A loop that only counts up or down is run once for all its turns. Any other must end soon."""

        def turn() -> Jump | None:
            return self._block(node.body, frame) if self._holds(node.test, frame) else Jump.BREAK

        if counters := self._counters(node, frame):
            number = self._paths.fresh()

            def counted(turns: object) -> Jump | None:
                for name, (first, step) in counters.items():
                    self._paths.store[frame.number, name] = first + cast(Symbol, turns) * step
                return turn()

            try:
                member = Item(Symbol(term_of(number), self._paths), (), (number,))
                self.lists.all_turns(member, counted, is_ordered=True)
            except NotLinear:
                pass
            else:
                return None
        for _ in range(_MOST_TURNS):
            if (jump := turn()) in (Jump.BREAK, Jump.RETURN):
                return jump if jump is Jump.RETURN else None
        raise NotLinear("has a while loop that does more than count, for as long as a heap lasts")

    def _counters(self, node: ast.While, frame: Frame) -> dict[str, tuple[Number, int]]:
        """The variables to which every turn adds one constant, with their first values and those steps."""
        inside = list(ast.walk(node))
        written = [own.id for own in inside if isinstance(own, ast.Name) and isinstance(own.ctx, ast.Store)]
        counters = {}
        for statement in () if any(isinstance(own, ast.Continue) for own in inside) else node.body:
            match statement:
                case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub() as op, ast.Constant() | ast.Name() as by):
                    if written.count(name) == 1 and getattr(by, "id", None) not in written:
                        first, step = self._read(name, frame), self._value(by, frame)
                        if isinstance(first, Symbol | int) and isinstance(step, int):
                            counters[name] = first, step if isinstance(op, ast.Add) else -step
        return counters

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
        with _at(node, frame):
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
                return library.binary(_OPERATORS[type(op)], value(left), value(right))
            case ast.UnaryOp(ast.Not(), operand):
                return not self._holds(operand, frame)
            case ast.UnaryOp(op, operand):
                return library.natively(_OPERATORS[type(op)], value(operand))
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
                lists.extend(cast(Collection, self._read(_RESULT, frame)), items)
                return None
        raise NotLinear(f"has an expression that the prover does not read: {_spelt(node)}")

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
                holds = bool(self._library.binary(_OPERATORS[type(op)], left, right))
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


def _spelt(node: ast.AST) -> str:
    return ast.unparse(node).partition("\n")[0][:40]
