"""``bestplay survey``."""

import re
from typing import Annotated, Any

import typer
from typer import Option

from bestplay.cli import common
from bestplay.core import validate
from bestplay.core.errors import InputError
from bestplay.core.files import require_apart
from bestplay.experiments.survey import survey as run_survey
from bestplay.formats.decoding import decode, read_file
from bestplay.show.comparison import write_csv
from bestplay.show.progress import counting_bar
from bestplay.show.text import columns


def survey(
    codes: Annotated[list[str] | None, typer.Argument(metavar="CODE", help="Codes such as 0.77, or @file.")] = None,
    digits: Annotated[str | None, Option(metavar="N", help="Or every octal code of up to N digits.")] = None,
    upto: Annotated[str, Option(metavar="N", help="The largest heap to look at.")] = "10000",
    workers: common.Workers = None,
    scheduler: common.Scheduler = None,
    checkpoint: common.Checkpoint = None,
    output: Annotated[str | None, Option(metavar="FILE", help="Write the table as CSV.")] = None,
) -> None:
    """Look for the periods of many take-and-break games."""
    typed: dict[str, Any] = {"upto": upto, "workers": workers, "scheduler": scheduler, "checkpoint": checkpoint}
    with common.reporting():
        if bool(codes) == (digits is not None):
            raise InputError("give some codes, or --digits")
        require_apart(output, checkpoint)
        common.try_output(output, "", [f"={code}" for code in codes or []])
        texts = [decode(read_file(code[1:]), code[1:]) if code.startswith("@") else code for code in codes or []]
        listed = re.findall(r"[^\s,;]+", " ".join(texts))
        count = 0 if digits is None else validate.whole("--digits", digits, 1)
        with counting_bar() as progress:
            lines = run_survey(count or listed, progress=progress, **typed)
        try:
            if output is not None:
                write_csv(
                    [{name: "" if cell is None else cell for name, cell in line.items()} for line in lines], output
                )
        finally:
            rows = [["?" if cell is None else str(cell) for cell in line.values()] for line in lines]
            print("\n".join(columns([["code", "period", "preperiod", "heaps", "largest"], *rows], indent="")))
    if len(lines) < (len(listed) or 8**count - 1):
        raise typer.Exit(common.INTERRUPTED)
