"""Install bestplay as users do, and run its main job outside the checkout. This needs only the standard library."""

import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PINNED = ("--quiet", "--constraint", ROOT / "constraints.txt")


def call(*words, **settings):
    return subprocess.run(list(map(str, words)), check=True, stdout=subprocess.PIPE, text=True, **settings).stdout


def main_job(home, **variables):
    def bestplay(*words):
        return call(home / "env/bin/bestplay", *words, cwd=home, env=os.environ | {"PYTHONPATH": ""} | variables)

    (home / "game.csv").write_text(",left,right\nup,3,-1\ndown,-2,4\n")
    bestplay("solve", "game.csv", "--exact", "--output", "result.json", "--plot", "result.png")
    assert json.loads((home / "result.json").read_text())["exact_value"] == 1
    assert bestplay("check", "result.json", "game.csv").startswith("The result holds.")
    assert json.loads(bestplay("solve", "pirates", "n=5", "--json"))["payoffs"] == [97, 0, 1, 2, 0]
    assert json.loads(bestplay("solve", "chomp", "rows=8", "cols=8", "--json"))["winner"] == "first"  # by a kernel


def main():
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        venv.create(home / "env", with_pip=True)
        pip = home / "env/bin/python", "-m", "pip"
        call(*pip, "wheel", "--quiet", "--no-deps", "--wheel-dir", home, ROOT)
        call(*pip, "install", "--no-compile", *PINNED, *home.glob("*.whl"))
        (package,) = home.glob("env/lib/*/site-packages/bestplay")
        assert (package / "py.typed").exists()
        # Permissions do not bind root, so a file stands wherever a cache folder would go.
        blocks = [home / "cache", *(path.parent / "__pycache__" for path in package.rglob("__init__.py"))]
        for block in blocks:
            block.touch()
        main_job(home, XDG_CACHE_HOME=str(home / "cache"), NUMBA_CACHE_DIR="", MPLCONFIGDIR=str(home / "plots"))
        assert not [*home.rglob("*.nbi")]
        print(f"The wheel runs on Python {sys.version.split()[0]}, with nowhere to write a cache.")
        if not (ROOT / ".git").exists():
            print("This is not a git checkout, so the install from git was not tried.")
            return
        for block in blocks:
            block.unlink()
        call(*pip, "install", "--quiet", "--no-deps", "--force-reinstall", f"git+{ROOT.as_uri()}")
        main_job(home, NUMBA_CACHE_DIR="")
        print("So does the last commit, installed from git.")


if __name__ == "__main__":
    main()
