"""The calls and the statements of a function that is run on unknown heaps."""

import ast
import functools
import inspect
import types
from collections.abc import Mapping, Sequence
from typing import cast

from bestplay.compiled.compiler.values import Refused
from bestplay.impartial.proofs.reading.collections import Jump
from bestplay.impartial.proofs.reading.expressions import (
    OPERATORS,
    RESULT,
    Closure,
    Evaluator,
    Frame,
    at_line,
    spelt,
)
from bestplay.impartial.proofs.reading.library import Library
from bestplay.impartial.proofs.reading.paths import Item, NotLinear, Raises
from bestplay.impartial.proofs.reading.terms import term_of
from bestplay.impartial.proofs.reading.values import STALE, Number, Symbol, is_known

_DEEPEST_CALL, _MOST_TURNS = 24, 130


class Interpreter(Evaluator):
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
        given[RESULT] = self.lists.new() if closure.source.yields else None
        for name, value in given.items():
            self._set(name, value, frame)
        self._depth += 1
        try:
            self._block(closure.source.body, frame)
        finally:
            self._depth -= 1
        return self._read(RESULT, frame)

    def _block(self, statements: Sequence[ast.stmt], frame: Frame) -> Jump | None:
        for statement in statements:
            with at_line(statement, frame):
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
                self._assign(target, self._library.in_place(OPERATORS[type(op)], left, right), frame)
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
                    self._set(RESULT, self._value(given, frame), frame)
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
                raise NotLinear(f"has a statement that the prover does not read: {spelt(node)}")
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
