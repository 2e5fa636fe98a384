"""Run a call that cannot be interrupted in a process of its own, which can be killed.

FLINT, LAPACK and HiGHS's presolve may keep the interpreter for minutes. `multiprocessing` is no help:
forking is unsafe beside BLAS threads, and spawning runs the user's script again.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, cast

from bestplay.core.budget import Budget, Stop

T = TypeVar("T")

_BOOT = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); import pickle, sys; sys.path[:] = "
    "pickle.load(sys.stdin.buffer); from bestplay.core.child import serve; serve()"
)


def call(budget: Budget, function: Callable[..., T], *arguments: object, apart: bool) -> T:
    """``function(budget, *arguments)``, in a child process if ``apart``. Starting one takes about 0.3 s."""
    if not apart:
        return function(budget, *arguments)
    job = (function, arguments, budget.max_iterations - budget.iterations)
    with (
        subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOT], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        ) as child,
        ThreadPoolExecutor(1) as pool,
    ):
        try:
            outcome, iterations = budget.wait(pool.submit(_exchange, child, job))
        finally:
            child.kill()
    budget.iterations += iterations
    if isinstance(outcome, Exception):
        raise outcome
    return cast(T, outcome)


def _exchange(child: subprocess.Popen[bytes], job: object) -> Any:
    assert child.stdin is not None
    assert child.stdout is not None
    try:
        with open(child.stdin.fileno(), "wb", closefd=False) as pipe:
            pickle.dump(sys.path, pipe)
            pickle.dump(job, pipe, pickle.HIGHEST_PROTOCOL)
        with open(child.stdout.fileno(), "rb", closefd=False) as replies:
            return pickle.load(replies)
    except (EOFError, OSError, pickle.UnpicklingError):
        raise MemoryError("a helper process died, most likely for want of memory") from None


def serve() -> None:
    """The child's side: do one job, and never outlive the parent."""
    function, arguments, iterations = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    budget = Budget(max_iterations=iterations)
    try:
        outcome = function(budget, *arguments)
    except (Stop, MemoryError, ValueError) as error:
        outcome = error
    pickle.dump((outcome, budget.iterations), sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
    sys.stdout.flush()


def _exit_with_parent() -> None:
    os.read(0, 1)  # returns when the parent's end of the pipe closes
    os._exit(1)
