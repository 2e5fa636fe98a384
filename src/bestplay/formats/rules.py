"""Load a game from the user's own Python file, named on the command line as ``rules.py:name``."""

import inspect
import linecache
import os
import sys
import types
from collections.abc import Callable, Mapping

from bestplay.core.errors import InputError, brief, error_context, unknown
from bestplay.core.files import read_bytes
from bestplay.core.workers import RULES_MODULE
from bestplay.formats.reading import Reading
from bestplay.formats.values import parse_value
from bestplay.impartial.games.rules import Sum


def names_rules(spec: str) -> bool:
    path, _, name = spec.rpartition(":")
    return path.endswith(".py") and name.isidentifier()


def load_rules(spec: str) -> object:
    """Run the file, and give what the name stands for: a game, or a function that returns one."""
    path, _, name = spec.rpartition(":")
    source = read_bytes(path)
    module = types.ModuleType(RULES_MODULE)
    module.__file__ = path
    sys.modules[module.__name__] = module  # dataclasses look their module up
    folder = os.path.dirname(os.path.abspath(path))
    if folder not in sys.path:
        sys.path.append(folder)  # so that the file can import its neighbours
    with error_context(path):
        exec(compile(source, path, "exec"), module.__dict__)
    if not hasattr(module, name):
        raise unknown(f"name in {path}", name, [known for known in vars(module) if not known.startswith("_")])
    return getattr(module, name)


def load_function(name: str, text: str) -> object:
    """The value of an option: ``rules.py:name``, or a lambda, which may use `Sum`."""
    if names_rules(text):
        return load_rules(text)
    if not text.lstrip().startswith("lambda"):
        raise InputError(
            f"{name} must be rules.py:name, or a lambda such as 'lambda n: (n, n - 1)', not {brief(text)}"
        )
    source, file = text.strip() + "\n", f"<{name.lstrip('-')}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file  # a proof reads the source
    with error_context(name):
        return eval(compile(source, file, "eval"), {"Sum": Sum})


def call_rules(
    function: Callable[..., object], name: str, parameters: Mapping[str, object], reading: Reading
) -> object:
    """Call a user's function of the parameters. Those that are text are read as on the command line."""
    values = {
        key: parse_value(text, reading) if isinstance(text, str) else text for key, text in parameters.items()
    }
    with error_context(name):
        try:
            inspect.signature(function).bind(**values)
        except TypeError as error:
            raise InputError(f"{name}: {error}") from None
        return function(**values)
