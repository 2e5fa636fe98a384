"""What the commands share: the arguments that name a game, and how errors become exit statuses."""

import io
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Annotated, Any, NoReturn

import typer

from bestplay import api
from bestplay.core.errors import CheckError, InputError, InputWarning, LimitWarning, on_command_line
from bestplay.core.files import require_distinct, require_writable
from bestplay.core.result import Result
from bestplay.formats.values import split_arguments
from bestplay.show.text import printable

CHECK_FAILED, BAD_INPUT, AT_LIMIT, INTERRUPTED = 1, 2, 3, 130

Game = Annotated[
    str,
    typer.Argument(
        metavar="GAME", help="A catalog name, a file, - for standard input, rules.py:name, or openspiel:name."
    ),
]
Parameters = Annotated[
    list[str] | None,
    typer.Argument(metavar="NAME=VALUE", help="The game's parameters.", show_default=False),
]
Eps = Annotated[
    str | None,
    typer.Option(metavar="E", help="The gap to reach, in the game's units. Default: a share of their range."),
]
Noise = Annotated[
    str | None,
    typer.Option(
        metavar="KIND:SCALE", help="For sfp, safp and sdo: uniform:0.01, gumbel, gumbel:5, normal:0.1, adaptive."
    ),
]
Start = Annotated[
    tuple[str, str] | None,
    typer.Option(metavar="ROW COL", help="Where an oracle method starts: two labels, or JSON such as [3,0,2]."),
]
Restart = Annotated[bool, typer.Option("--restart", help="Restart sfp or safp after the theorem's steps.")]
Clusters = Annotated[
    str | None, typer.Option(metavar="FILE", help="A matrix of cluster numbers: draw noise for each cluster.")
]
TimeLimit = Annotated[
    str | None, typer.Option(metavar="SECONDS", help="Stop a run then, with its best answer so far.")
]
MaxIterations = Annotated[
    str | None, typer.Option(metavar="N", help="Likewise, after N iterations, or N positions.")
]
Json = Annotated[bool, typer.Option("--json", help="Print the whole result as JSON.")]
Output = Annotated[str | None, typer.Option(metavar="FILE", help="Write that JSON to a file.")]
Checkpoint = Annotated[str | None, typer.Option(metavar="FILE", help="Save a long run there, and resume from it.")]
CheckpointEvery = Annotated[str | None, typer.Option(metavar="SECONDS", help="How often to save. Default: 30.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Send the work to this Dask scheduler.")]
Workers = Annotated[str | None, typer.Option(metavar="N", help="The processes to use. Default: one for each core.")]


@contextmanager
def users_code() -> Iterator[None]:
    """Keep whatever the user's own functions print out of the results."""
    with redirect_stdout(sys.stderr):
        yield


def open_game(spec: str, parameters: list[str] | None, bare_rule: bool = False) -> Any:
    source, values = api.named_source(spec), split_arguments(parameters or [])
    return source if bare_rule and api.is_bare_rule(source, values) else api.build_game(source, values)


def try_output(output: str | None, game: str, parameters: list[str] | None, *inputs: str | None) -> None:
    """Before the work starts, make sure that the file can be written and is none of the inputs."""
    if output is not None:
        for source in (game, *inputs, *(word.partition("=")[2].removeprefix("@") for word in parameters or [])):
            require_distinct(output, source)
        require_writable(output)


def deliver(result: Result, output: str | None, text: Callable[[], str]) -> None:
    try:
        if output is not None:
            result.save(output)
    finally:  # neither a full disk nor a closed pipe costs the other copy
        print(text())


def exit_as(result: Result) -> None:
    if result.stopped_by:
        raise typer.Exit(INTERRUPTED if result.stopped_by == "interrupt" else AT_LIMIT)


def _say(kind: str, message: object) -> None:
    print(f"{kind}: {printable(str(message))}", file=sys.stderr)


def _fail(kind: str, message: object, status: int) -> NoReturn:
    _say(kind, message)
    raise typer.Exit(status)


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
        raise  # Typer ends quietly
    except OSError as error:
        sys.stdout = io.StringIO()  # or Python would fail on it again at exit
        _fail("error", error, BAD_INPUT)
    finally:
        on_command_line.reset(spelling)
