"""Rewrite a user's rule on heap sizes as source for numba, where that cannot change any answer.

numba alone would let integers wrap, and takes neither generator expressions nor `Sum`. So the rule must keep to a
small part of Python: numbers, loops, comprehensions, a few built-in functions, constant numbers and lists of them,
and other functions of that kind. Its arithmetic becomes calls of `checked.py`, and each option marks its value at
once. Every name that is added begins with ``_bp_``.
"""

import ast
import builtins
import inspect
import math
import types
from typing import Any

import numpy as np

from bestplay.impartial.games.rules import Sum
from bestplay.impartial.heaps.source import Refused, definition, require_bound

_CHECKED = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "divide",
    ast.Pow: "power",
    ast.LShift: "left",
    ast.RShift: "right",
}
_PLAIN = (
    *(ast.Assign, ast.If, ast.Break, ast.Continue, ast.Pass, ast.Return, ast.Expr),
    *(ast.BoolOp, ast.IfExp, ast.Compare, ast.Subscript, ast.Slice, ast.Tuple, ast.List, ast.ListComp),
    *(ast.comprehension, ast.boolop, ast.unaryop, ast.operator, ast.expr_context),
    *(ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
)
#: Functions that numba computes just as Python does.
SAFE = (range, min, max, abs, len, divmod, bool, enumerate, zip, list, math.sqrt, math.gcd)
_REPLACED: dict[Any, str] = {
    int: "whole",
    math.isqrt: "isqrt",
    math.floor: "floor",
    sum: "sum",
    any: "any",
    all: "all",
}
#: No number in compiled code gets this large, so an integer is the same if numba takes it for a float.
LARGEST = 2**53


class Program:
    """The rule as the function ``_bp_rule``, and whatever that needs. Raises `Refused`."""

    def __init__(self, moves: Any) -> None:
        self.functions: list[str] = []
        self.constants: dict[str, Any] = {}
        self._names: dict[Any, str] = {}
        self.add(moves, "_bp_rule")

    def add(self, function: Any, name: str | None = None) -> str:
        """Translate the rule itself, given its new name, or else a function that it calls."""
        if not isinstance(function, types.FunctionType):
            raise Refused
        if function not in self._names:
            node, is_rule = definition(function), name is not None
            self._names[function] = name = name or f"_bp_helper{len(self._names)}"
            parameters = list(inspect.signature(function, follow_wrapped=False).parameters.values())
            if not parameters or any(p.kind is not p.POSITIONAL_OR_KEYWORD for p in parameters):
                raise Refused
            body = [ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body
            rewriter = _Rewriter(self, function, node, is_rule)
            require_bound(body, [p.name for p in parameters])
            lines = [new for old in body for new in rewriter.statements(old)]
            names = [p.name for p in parameters]
            if is_rule:
                given = [ast.Name("_bp_heap"), *(rewriter.constant(p.default) for p in parameters[1:])]
                lines[:0] = [ast.Assign([ast.Name(own)], value) for own, value in zip(names, given, strict=True)]
                # Else it has given None.
                lines.append(ast.Return(ast.Constant(inspect.isgeneratorfunction(function))))
                names = ["_bp_heap", "_bp_values", "_bp_marks"]
            self.define(name, names, lines)
        return self._names[function]

    def define(self, name: str, parameters: list[str], body: list[ast.stmt]) -> None:
        text = "\n".join(["_bp_steps = 0", *(ast.unparse(ast.fix_missing_locations(line)) for line in body)])
        self.functions.append(f"def {name}({', '.join(parameters)}):\n    " + text.replace("\n", "\n    "))


def _call(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(f"_bp_{name}"), list(arguments), [])


class _Rewriter(ast.NodeTransformer):
    def __init__(self, program: Program, function: Any, node: ast.AST, is_rule: bool) -> None:
        code = function.__code__
        self._program, self._is_rule, self._yields = program, is_rule, inspect.isgeneratorfunction(function)
        self._local = {
            name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)
        }
        self._local |= set(code.co_varnames[: code.co_argcount])
        cells = dict(
            zip(code.co_freevars, (cell.cell_contents for cell in function.__closure__ or ()), strict=True)
        )
        self._outer = vars(builtins) | function.__globals__ | cells
        self._fresh = 0
        self._iterated = [loop.iter for loop in ast.walk(node) if isinstance(loop, ast.For | ast.comprehension)]

    def statements(self, node: ast.stmt) -> list[ast.stmt]:
        new = self.visit(node)
        return new if isinstance(new, list) else [new]

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if not isinstance(node, _PLAIN):
            raise Refused
        return super().generic_visit(node)

    def constant(self, value: Any) -> ast.expr:
        if type(value) is bool or (type(value) in (int, float) and abs(value) < LARGEST):
            return ast.parse(f"({value!r})", mode="eval").body if value < 0 else ast.Constant(value)
        few = type(value) in (set, frozenset, range) and len(value) <= 64  # `in` is slow on an array
        if (
            (few or type(value) in (list, tuple))
            and value
            and all(isinstance(x, int) and abs(x) < LARGEST for x in value)
        ):
            name = f"_bp_constant{len(self._program.constants)}"
            self._program.constants[name] = np.array(list(value), np.int64)
            return ast.Name(name)
        raise Refused

    def _meaning(self, node: ast.expr) -> Any:
        """What a name from outside the function stands for."""
        if isinstance(node, ast.Name) and node.id not in self._local and node.id in self._outer:
            return self._outer[node.id]
        if isinstance(node, ast.Attribute) and isinstance(owner := self._meaning(node.value), types.ModuleType):
            return getattr(owner, node.attr, Refused)
        return Refused

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return self.constant(node.value)

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return node if node.id in self._local else self.constant(self._meaning(node))

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        return self.constant(self._meaning(node))

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        left, right = self.visit(node.left), self.visit(node.right)
        name = _CHECKED.get(type(node.op))
        if name:
            return _call(name, left, right)
        return ast.BinOp(_call("number", left), node.op, _call("number", right))

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        if not isinstance(node.target, ast.Name):
            raise Refused
        return ast.Assign([node.target], self.visit(ast.BinOp(node.target, node.op, node.value)))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        operand = self.visit(node.operand)
        return ast.UnaryOp(
            node.op, operand if isinstance(node.op, ast.Not) else _call("add", operand, ast.Constant(0))
        )

    def visit_While(self, node: ast.While) -> Any:
        return self._counted(ast.NodeTransformer.generic_visit(self, node))

    def visit_For(self, node: ast.For) -> Any:
        return self._counted(ast.NodeTransformer.generic_visit(self, node))

    def _counted(self, loop: Any) -> Any:
        """Nothing can interrupt a kernel, so it gives up on a heap that takes too many steps."""
        loop.body.insert(0, ast.parse("_bp_steps = _bp_step(_bp_steps)").body[0])
        return loop

    def _first(self, wanted: bool, claims: ast.GeneratorExp) -> ast.expr:
        """``any`` or ``all`` as a function of its own, so that it stops at the first answer as Python does."""
        own = {
            name.id for loop in claims.generators for name in ast.walk(loop.target) if isinstance(name, ast.Name)
        }
        used = sorted({name.id for name in ast.walk(claims) if isinstance(name, ast.Name)} & self._local - own)
        test = self.visit(claims.elt if wanted else ast.UnaryOp(ast.Not(), claims.elt))
        body = self._loops(claims, [ast.If(test, [ast.Return(ast.Constant(wanted))], [])])
        name = f"_bp_first{len(self._program.functions)}"
        self._program.define(name, used, [*body, ast.Return(ast.Constant(not wanted))])
        return ast.Call(ast.Name(name), list(map(ast.Name, used)), [])

    def _loops(self, comprehension: Any, body: list[ast.stmt]) -> list[ast.stmt]:
        for loop in reversed(comprehension.generators):
            for condition in reversed(loop.ifs):
                body = [ast.If(self.visit(condition), body, [])]
            body = [self._counted(ast.For(self.visit(loop.target), self.visit(loop.iter), body, []))]
        return body

    def _eager(self, node: ast.expr) -> Any:
        """A generator is a list only where it is used up at once."""
        return self.visit(ast.ListComp(node.elt, node.generators) if isinstance(node, ast.GeneratorExp) else node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        function = self._meaning(node.func)
        if node.keywords or (function is Sum and not self._is_rule):
            raise Refused
        if function is Sum:
            return self._sum(node.args)
        if (
            (function is any or function is all)
            and len(node.args) == 1
            and isinstance(node.args[0], ast.GeneratorExp)
        ):
            return self._first(function is any, node.args[0])
        uses_up = any(function is known for known in (sum, min, max, list))
        arguments = [self._eager(argument) if uses_up else self.visit(argument) for argument in node.args]
        if function is Refused and isinstance(node.func, ast.Attribute):
            if node.func.attr in ("bit_length", "bit_count"):
                return _call(node.func.attr, self.visit(node.func.value))
            if node.func.attr == "append":
                return ast.Call(ast.Attribute(self.visit(node.func.value), "append"), arguments, [])
        for known, name in _REPLACED.items():
            if function is known:
                return _call(name, *arguments)
        if function is enumerate or function is zip:  # numba's can be run through twice, and Python's cannot
            if not any(node is loop for loop in self._iterated):
                raise Refused
            return _call(function.__name__, *arguments)
        if any(function is known for known in SAFE):
            return _call(function.__name__, *arguments)
        return ast.Call(ast.Name(self._program.add(function)), arguments, [])

    def _sum(self, parts: list[ast.expr]) -> ast.expr:
        """A sum is the XOR of its values, dressed as an integer that no arithmetic yields."""
        total: ast.expr = ast.Constant(0)
        for part in parts:
            many = isinstance(part, ast.Starred)
            heaps = self._listed(part.value) if isinstance(part, ast.Starred) else self.visit(part)
            value = _call("xor" if many else "value", heaps, ast.Name("_bp_heap"), ast.Name("_bp_values"))
            total = ast.BinOp(total, ast.BitXor(), value)
        return _call("dress", total)

    def _listed(self, node: ast.expr) -> Any:
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and isinstance(node.left, ast.List):
            return ast.BinOp(self.visit(node.left), node.op, self.visit(node.right))
        return self._eager(node)

    def visit_Expr(self, node: ast.Expr) -> Any:
        value = node.value
        if isinstance(value, ast.Constant):
            return ast.Pass()
        if self._is_rule and isinstance(value, ast.Yield) and value.value:
            return self._mark(value.value)
        if self._is_rule and isinstance(value, ast.YieldFrom):
            return self._mark_all(value.value)
        return self.generic_visit(node)

    def visit_Return(self, node: ast.Return) -> Any:
        if not self._is_rule:
            return self.generic_visit(node)
        if self._yields == bool(node.value):
            raise Refused
        return [*(self._mark_all(node.value) if node.value else []), ast.Return(ast.Constant(True))]

    def _mark(self, option: ast.expr) -> list[ast.stmt]:
        if isinstance(option, ast.Starred):
            return self._mark_all(option.value)
        names = map(ast.Name, ("_bp_heap", "_bp_values", "_bp_marks"))
        return [ast.Expr(_call("mark", self.visit(option), *names))]

    def _mark_all(self, options: ast.expr) -> list[ast.stmt]:
        """Loops in place of the collection, where it is written out."""
        if isinstance(options, ast.List | ast.Tuple | ast.Set):
            return [line for option in options.elts for line in self._mark(option)] or [ast.Pass()]
        if isinstance(options, ast.IfExp):
            return [ast.If(self.visit(options.test), self._mark_all(options.body), self._mark_all(options.orelse))]
        if isinstance(options, ast.BinOp) and isinstance(options.op, ast.Add):
            return self._mark_all(options.left) + self._mark_all(options.right)
        if isinstance(options, ast.ListComp | ast.SetComp | ast.GeneratorExp):
            return self._loops(options, self._mark(options.elt))
        self._fresh += 1
        self._local.add(name := f"_bp_option{self._fresh}")
        return [self._counted(ast.For(ast.Name(name), self.visit(options), self._mark(ast.Name(name)), []))]
