"""Read a stored result."""

import json
import os
import sys
from collections.abc import Mapping
from typing import Any

from bestplay.core.errors import InputError, brief
from bestplay.core.files import PathLike, read_bytes
from bestplay.core.result import FORMAT


def read_result(path: PathLike) -> Mapping[str, Any]:
    """Read a JSON file, or standard input for ``-``."""
    name = "standard input" if path == "-" else os.fspath(path)
    data = sys.stdin.buffer.read() if path == "-" else read_bytes(path)
    try:
        record = json.loads(data)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {error.lineno}, column {error.colno}: not a result in JSON ({error.msg})"
        ) from None
    except (ValueError, RecursionError):
        raise InputError(f"{name} is not a result in JSON") from None
    return current(record, name)


def current(record: object, name: str) -> Mapping[str, Any]:
    """A stored result in today's format. When `FORMAT` changes, older records are brought up to it here."""
    if not isinstance(record, Mapping) or "format" not in record or "kind" not in record:
        raise InputError(f"{name} is not a bestplay result: it has no 'format' and 'kind'")
    if type(record["format"]) is not int or record["format"] != FORMAT:
        raise InputError(
            f"{name} has format {brief(record['format'])}, and this version of bestplay reads format {FORMAT}"
        )
    return record
