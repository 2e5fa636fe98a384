"""What the commands share: opening a game, handing over its answer, and how errors become exit statuses."""

import dataclasses
import io
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from typing import Any, NoReturn

from bestplay.api.sources import build_game, is_bare_rule, named_source
from bestplay.core.errors import CheckError, InputError, InputWarning, LimitWarning, on_command_line
from bestplay.core.files import require_outputs
from bestplay.formats.reading import Reading, using
from bestplay.formats.values import split_arguments
from bestplay.show.results import describe
from bestplay.show.text import printable

CHECK_FAILED, BAD_INPUT, AT_LIMIT, INTERRUPTED, PIPE_CLOSED = 1, 2, 3, 130, 141


@contextmanager
def users_code() -> Iterator[None]:
    """Keep whatever the user's own functions print out of the results."""
    with redirect_stdout(sys.stderr):
        yield


def reading(given: dict[str, Any]) -> AbstractContextManager[None]:
    """Take the options for reading files out of a command's options, and put them in force."""
    return using(Reading.of(**{field.name: given.pop(field.name) for field in dataclasses.fields(Reading)}))


def open_game(spec: str, parameters: list[str], bare_rule: bool = False) -> Any:
    source, values = named_source(spec), split_arguments(parameters)
    return source if bare_rule and is_bare_rule(source, values) else build_game(source, values)


def try_outputs(
    words: Iterable[str | None], output: str | None, plot: str | None = None, checkpoint: str | None = None
) -> None:
    """``words`` are the arguments that may name files to read."""
    parts = [part.removeprefix("@") for word in words if word for part in (word, word.partition("=")[2])]
    require_outputs(parts, output, plot, checkpoint)


def deliver(
    result: Any, output: str | None, plot: str | None, json: bool = False, everything: bool = False
) -> None:
    """Neither a full disk nor a closed pipe costs the other copy."""
    try:
        if output is not None:
            result.save(output)
    finally:
        print(result.to_json() if json else describe(result, everything), flush=True)
    if plot is not None:
        with users_code():
            result.plot(plot)


def exit_as(result: Any) -> None:
    if result.stopped_by:
        sys.exit(INTERRUPTED if result.stopped_by == "interrupt" else AT_LIMIT)


def _say(kind: str, message: object) -> None:
    print(f"{kind}: {printable(str(message))}", file=sys.stderr)


def _fail(kind: str, message: object, status: int) -> NoReturn:
    _say(kind, message)
    sys.exit(status)


@contextmanager
def reporting() -> Iterator[None]:
    """Show warnings and errors as single lines on standard error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    spelling = on_command_line.set(True)
    try:
        with warnings.catch_warnings():
            for category in (InputWarning, LimitWarning):
                warnings.simplefilter("default", category)
            warnings.showwarning = lambda message, *_, **__: _say("warning", message)
            yield
        sys.stdout.flush()
    except InputError as error:
        _fail("error", error, BAD_INPUT)
    except CheckError as error:
        _fail("check failed", error, CHECK_FAILED)
    except MemoryError as error:
        _fail("error", f"the game is too large for this machine's memory. {error}".strip(), BAD_INPUT)
    except KeyboardInterrupt:
        _fail("interrupted", "there is no answer to give", INTERRUPTED)
    except BrokenPipeError:
        sys.stdout = io.StringIO()  # or Python would fail on it again at exit
        sys.exit(PIPE_CLOSED)
    except OSError as error:
        sys.stdout = io.StringIO()
        _fail("error", error, BAD_INPUT)
    finally:
        on_command_line.reset(spelling)
