import os
import signal
import tempfile

import pytest
from hypothesis import HealthCheck, settings

# Kernels index without checks unless told to, and numba's cache does not know the difference.
_CACHE = tempfile.TemporaryDirectory()
os.environ.update(NUMBA_BOUNDSCHECK="1", NUMBA_CACHE_DIR=_CACHE.name, BESTPLAY_CACHE_DIR=f"{_CACHE.name}/bestplay")

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits SIG_IGN

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_unconfigure():
    _CACHE.cleanup()


@pytest.fixture(autouse=True)
def small_tables_for_guesses(request, monkeypatch):
    """A guess fills as large a table as a few seconds allow. Here it is small, and the same on any machine."""
    if not request.node.get_closest_marker("slow"):
        monkeypatch.setattr("bestplay.impartial.patterns.guessing.STAGES", ((2**12, 60), (2**14, 60)))
        monkeypatch.setattr("bestplay.impartial.patterns.guessing.POSITIONS", (2**15, 60))


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a scratch file, and give its path."""

    def write(content, name="game.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    return write


@pytest.fixture
def run():
    """Run the command line in this process."""
    from click.testing import CliRunner

    from bestplay.cli import app

    def run(*words, stdin=None):
        return CliRunner().invoke(app, list(map(str, words)), stdin, catch_exceptions=False, terminal_width=110)

    return run
