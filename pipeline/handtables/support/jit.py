"""Compiling kernels with numba, and running them on every core.

numba drops a cached kernel only when that kernel's own file changes, so a kernel calls only kernels
of its own file.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use. A kernel allocates nothing, which spares it reference counting."""
    options = {"nogil": True, "error_model": "numpy", "_nrt": False}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # no folder that a cache can be written to
        return cast(Function, numba.njit(**options)(function))


def step(function: Function) -> Function:
    """A part of a kernel, compiled into each caller."""
    return cast(Function, numba.njit(forceinline=True, error_model="numpy", _nrt=False)(function))


def cores() -> int:
    """The usable cores, or $NUMBA_NUM_THREADS."""
    return int(numba.config.NUMBA_NUM_THREADS)


def in_parallel(work: Callable[[slice], None], rows: int, chunk: int = 1 << 16) -> None:
    """Call `work` on consecutive slices of `rows` rows.

    Plain threads, because numba's own pools are unsafe either across threads or across a fork.
    """
    slices = [slice(start, min(start + chunk, rows)) for start in range(0, rows, chunk)]
    if len(slices) <= 1 or cores() == 1:
        for part in slices:
            work(part)
        return
    pool = ThreadPoolExecutor(cores())
    try:
        list(pool.map(work, slices))
    finally:
        pool.shutdown(cancel_futures=True)
