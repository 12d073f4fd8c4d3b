"""Heavy pages are worked out in another process of low priority, so that they give way to the scoring of posts."""

import os
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from typing import Any, ParamSpec, TypeVar

from loky import get_reusable_executor

from .entries import ConsoleError

P = ParamSpec("P")
T = TypeVar("T")
_IDLE_SECONDS = 120  # then the process ends, and gives its memory back
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}  # more would spin on a busy machine


def aside(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Blocks until the work asked for earlier is done too."""
    executor: Any = get_reusable_executor(1, timeout=_IDLE_SECONDS, initializer=_give_way, env=_ONE_THREAD)
    try:
        return executor.submit(work, *args, **kwargs).result()
    except BrokenExecutor as error:
        raise ConsoleError("This page's process died, perhaps for lack of memory. Give the console more.") from error


def _give_way() -> None:
    if hasattr(os, "nice"):
        os.nice(5)
