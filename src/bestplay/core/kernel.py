"""The one way to compile a function with numba, and to spread its calls over the cores."""

import functools
import os
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Kernel(Generic[P, T]):
    """A function that numba compiles at its first call, so that importing it costs nothing.

    Kernels are serial and release the GIL: to use several cores, call one from several threads. Sums may be
    reordered, which lets them vectorise, so no bound that is reported comes from a kernel. The code is cached
    on disk where some directory is writable. That cache misses edits to a callee, so kernels do not call
    each other.
    """

    def __init__(self, function: Callable[P, T]) -> None:
        self.python = function

    @functools.cached_property
    def _compiled(self) -> Callable[P, T]:
        import numba

        options: dict[str, Any] = {"nogil": True, "fastmath": {"reassoc", "contract"}}
        compiled: Callable[P, T]
        try:
            compiled = numba.njit(cache=True, **options)(self.python)
        except RuntimeError:  # nowhere to write the cache
            compiled = numba.njit(**options)(self.python)
        return compiled

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._compiled(*args, **kwargs)


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
