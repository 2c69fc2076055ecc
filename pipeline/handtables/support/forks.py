"""Polars' threads do not survive a fork, and a child that needs them waits for ever."""

import os
import re
import sys
from contextlib import suppress

from handtables.errors import HandtablesError

POOL_THREAD = re.compile(r"polars-\d|async-executor")
THREADS = "/proc/self/task"

# The process in which Polars was last known to have started its threads.
_pool_owner: int | None = None


def _has_pool() -> bool:
    if sys.platform != "linux":
        return True
    for thread in os.listdir(THREADS):  # noqa: PTH208
        with suppress(OSError), open(f"{THREADS}/{thread}/comm") as name:  # noqa: PTH123
            if POOL_THREAD.match(name.read()):
                return True
    return False


def _before_fork() -> None:
    global _pool_owner
    if _pool_owner is None and "polars" in sys.modules and _has_pool():
        _pool_owner = os.getpid()


def require_polars(purpose: str) -> None:
    if _pool_owner not in (None, os.getpid()):
        raise HandtablesError(
            f"{purpose} needs Polars, which would hang in a process forked after its parent used "
            "it. Start workers with 'spawn' or 'forkserver', or use the functions that return "
            "numbers and arrays."
        )


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork)
