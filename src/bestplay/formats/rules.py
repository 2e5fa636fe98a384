"""Load a game from the user's own Python file, named on the command line as ``rules.py:name``."""

import inspect
import os
import sys
import types
from collections.abc import Mapping
from contextlib import redirect_stdout

from bestplay.core.errors import InputError, blame, unknown
from bestplay.core.files import read_bytes
from bestplay.formats.values import parse_value


def names_rules(spec: str) -> bool:
    path, _, name = spec.rpartition(":")
    return path.endswith(".py") and name.isidentifier()


def load_rules(spec: str, parameters: Mapping[str, object]) -> object:
    """Run the file. The name is a game, or a function of the parameters that returns one."""
    path, _, name = spec.rpartition(":")
    source = read_bytes(path)
    module = types.ModuleType("bestplay_rules")
    module.__file__ = path
    sys.modules[module.__name__] = module  # dataclasses look their module up
    folder = os.path.dirname(os.path.abspath(path))
    if folder not in sys.path:
        sys.path.append(folder)  # so that the file can import its neighbours
    with blame(path), redirect_stdout(sys.stderr):
        exec(compile(source, path, "exec"), module.__dict__)
    if not hasattr(module, name):
        raise unknown(f"name in {path}", name, [known for known in vars(module) if not known.startswith("_")])
    game = getattr(module, name)
    if not callable(game):
        if parameters:
            raise InputError(f"{spec} is not a function, so it takes no parameters")
        return game
    values = {key: parse_value(text) if isinstance(text, str) else text for key, text in parameters.items()}
    with blame(spec), redirect_stdout(sys.stderr):
        try:
            inspect.signature(game).bind(**values)
        except TypeError as error:
            raise InputError(f"{spec}: {error}") from None
        return game(**values)
