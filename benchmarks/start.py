"""Small answers from the command line, against importing NumPy."""

import compileall
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import bestplay
from benchmarks.harness import Row, duration, timed


def start():
    """The commands take turns, so that a slow moment of the machine falls on all."""
    compileall.compile_dir(Path(bestplay.__file__).parent, quiet=1)  # as pip did for NumPy, and does for a wheel
    run, program = (
        partial(subprocess.run, check=True, stdout=subprocess.DEVNULL),
        Path(sys.executable).parent / "bestplay",
    )
    with tempfile.TemporaryDirectory() as folder:
        (table := Path(folder, "game.csv")).write_text(",a,b,c\na,0,1,-1\nb,-1,0,2\nc,1,-2,0\n")
        commands = {
            "import numpy": [sys.executable, "-c", "import numpy"],
            "`--help`": [program, "--help"],
            "Nim": [program, "solve", "nim", "heaps=3,4,5"],
            "five pirates": [program, "solve", "pirates", "n=5"],
            "a 3 × 3 table": [program, "solve", table],
        }
        turns = [[timed(run, command)[0] for command in commands.values()] for _ in range(21)]
    (_, numpy), *ours = zip(commands, map(statistics.median, zip(*turns, strict=True)), strict=True)
    return [
        Row(work, duration(own), f"import numpy, {duration(numpy)}", own / numpy, 3, True) for work, own in ours
    ]


CASES = {"start": start}
