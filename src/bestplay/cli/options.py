"""The arguments and options that several commands have. Values go on as typed: 10^6 and 1/3 are read later."""

import functools
from collections.abc import Callable, Iterable
from typing import Any

import click

from bestplay.cli import completion
from bestplay.formats.reading import FILLS, LAYOUTS
from bestplay.formats.values import parse_strategy

Decorator = Callable[[Any], Any]


class Option(click.Option):
    def __init__(self, *names: Any, section: str, **settings: Any) -> None:
        super().__init__(*names, **settings)
        self.section = section


class Command(click.Command):
    """Its help lists the options by section."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for own in self.get_params(ctx):
            if isinstance(own, Option) and (record := own.get_help_record(ctx)):
                sections.setdefault(own.section, []).append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)


command = functools.partial(click.command, cls=Command)


def option(
    usage: str, text: str, section: str = "Options", words: Iterable[str] = (), **settings: Any
) -> Decorator:
    """``usage`` is ``--name VALUE``, or ``--name`` for a switch. ``words`` are what Tab offers."""
    name, _, value = usage.partition(" ")
    complete = completion.files if value in ("FILE", "FOLDER") else completion.among(words)
    settings |= {"metavar": value, "shell_complete": complete} if value else {"is_flag": True}
    return click.option(name, cls=Option, help=text, section=section, **settings)


def together(*decorators: Decorator) -> Decorator:
    return lambda function: functools.reduce(lambda inner, outer: outer(inner), reversed(decorators), function)


zero_sum = functools.partial(option, section="Zero-sum games")
in_turns = functools.partial(option, section="Impartial and turn-based games")
running = functools.partial(option, section="Long runs")
writing = functools.partial(option, section="Output")
_reading = functools.partial(option, section="Reading files")

spec = click.argument("game", shell_complete=completion.games)
parameters = click.argument("parameters", nargs=-1, metavar="[NAME=VALUE]...", shell_complete=completion.parameters)
game = together(spec, parameters)

eps = zero_sum("--eps E", "The gap to reach, in the game's units. Default: a share of their range.")
minimize = zero_sum("--minimize", "The table holds costs: the row player minimises.")
misere = in_turns("--misere", "In an impartial game, whoever moves last loses.")
steering = together(
    eps,
    zero_sum(
        "--noise KIND:SCALE",
        "For sfp, safp and sdo: uniform:0.01, gumbel, gumbel:5, normal:0.1, adaptive.",
        words=("adaptive", "uniform", "gumbel", "normal"),
    ),
    zero_sum(
        "--start ROW COL",
        "Where an oracle method starts: two labels, or JSON such as [3,0,2].",
        nargs=2,
        callback=lambda ctx, param, pair: pair and tuple(map(parse_strategy, pair)),
    ),
    zero_sum("--restart", "Restart sfp or safp after the theorem's steps."),
    zero_sum("--clusters FILE", "A matrix of cluster numbers: draw noise for each cluster."),
)
limits = together(
    running("--time-limit SECONDS", "Stop a run then, with its best answer so far."),
    running("--max-iterations N", "Likewise, after N iterations, or N positions."),
)
checkpoint = running("--checkpoint FILE", "Save a long run there, and resume from it.")
checkpoints = together(checkpoint, running("--checkpoint-every SECONDS", "How often to save. Default: 30."))
scheduler = running("--scheduler ADDRESS", "Send the work to this Dask scheduler.")
sweeping = together(
    running("--workers N", "The processes to use. Default: one for each core."), scheduler, checkpoint
)
plot = writing("--plot FILE", "Draw the result, as .png, .svg or .pdf.")
table = writing("--output FILE", "Write the table as CSV.")
result = together(
    writing("--json", "Print the whole result as JSON."),
    writing("--output FILE", "Write that JSON to a file."),
    plot,
)
reading = together(
    _reading(
        "--labels WHICH", "The labels in a table: both, rows, cols or none. Default: the cells tell.", words=LAYOUTS
    ),
    _reading("--sheet NAME", "The sheet of a workbook, or the array of a .npz file."),
    _reading("--encoding NAME", "The encoding of a text file, if it is not recognised."),
    _reading("--decimal MARK", "point or comma, where the numbers leave it open.", words=("point", "comma")),
    _reading("--matches", "The file lists results, a line for each pair or match."),
    _reading("--antisymmetric", "Replace the scores A by (A - A')/2, and mirror those known one way."),
    _reading("--diagonal SCORE", "The score of an even match, which fills a blank diagonal."),
    _reading("--fill HOW", "For pairs that never met: rating, drop, draw or a number.", words=FILLS),
    _reading("--max-cells N", "Raise the limits on a file's size."),
)
