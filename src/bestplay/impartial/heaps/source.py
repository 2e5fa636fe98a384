"""The syntax tree of a running function."""

import ast
import linecache
import types
import warnings
from collections.abc import Iterator, Sequence


class Refused(Exception):
    """This function is left to Python."""


def definition(function: types.FunctionType) -> ast.FunctionDef | ast.Lambda:
    """Its source must still compile to the code that runs. Comprehensions get variables of their own."""
    code = function.__code__
    linecache.checkcache(code.co_filename)
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse("".join(linecache.getlines(code.co_filename, function.__globals__)))
        same = code in _codes(compile(tree, code.co_filename, "exec", dont_inherit=True))
    spans = [(line, column) for line, _, column, end in code.co_positions() if line and column is not None and end]
    nodes = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and (node.lineno, getattr(node, "name", "<lambda>")) == (code.co_firstlineno, code.co_name)
        and all((node.lineno, node.col_offset) <= span <= (node.end_lineno, node.end_col_offset) for span in spans)
    ]
    if not same or len(nodes) != 1 or "_bp_" in ast.dump(nodes[0]):
        raise Refused
    _separate_scopes(nodes[0])
    return nodes[0]


def _codes(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _codes(constant)


def _separate_scopes(tree: ast.AST) -> None:
    scopes = [node for node in ast.walk(tree) if isinstance(node, ast.ListComp | ast.SetComp | ast.GeneratorExp)]
    for number, scope in enumerate(reversed(scopes)):  # inner ones first
        own = {name.id for loop in scope.generators for name in _names(loop.target)}
        outside = _names(scope.generators[0].iter)
        for name in _names(scope):
            if name.id in own and name not in outside:
                name.id = f"_bp_{number}_{name.id}"


def _names(tree: ast.AST) -> list[ast.Name]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.Name)]


def require_bound(body: Sequence[ast.stmt], parameters: Sequence[str]) -> None:
    """Refuse a function that might read a variable before it has a value: Python would raise, and numba reads 0."""

    def stores(tree: ast.AST) -> set[str]:
        return {
            name.id for name in _names(tree) if isinstance(name.ctx, ast.Store) and not name.id.startswith("_bp_")
        }

    local = {name for statement in body for name in stores(statement)}

    def read(tree: ast.AST, bound: set[str]) -> None:
        if {name.id for name in _names(tree) if isinstance(name.ctx, ast.Load)} & local - bound:
            raise Refused

    def after(block: Sequence[ast.stmt], bound: set[str]) -> set[str]:
        for line in block:
            if isinstance(line, ast.If):
                read(line.test, bound)
                bound = after(line.body, bound) & after(line.orelse, bound)
            elif isinstance(line, ast.For | ast.While):
                read(line.iter if isinstance(line, ast.For) else line.test, bound)
                after(line.body, bound | stores(line.target) if isinstance(line, ast.For) else bound)
                after(line.orelse, bound)
            else:
                read(line, bound)
                if isinstance(line, ast.AugAssign) and stores(line) - bound:
                    raise Refused
                bound = bound | (local if isinstance(line, ast.Return | ast.Break | ast.Continue) else stores(line))
        return bound

    after(body, set(parameters))
