"""Working through a stream on every core, with only a little of it in memory."""

import gc
import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from handtables.errors import HandtablesError

Item = TypeVar("Item")
Result = TypeVar("Result")

RARELY = 200_000


def in_order(
    pool: Executor, work: Callable[[Item], Result], items: Iterable[Item], ahead: int
) -> Iterator[Result]:
    """Like `pool.map`, with at most `ahead` items begun and not yet handed on."""
    begun: deque[Future[Result]] = deque()
    for item in items:
        begun.append(pool.submit(work, item))
        while begun and (len(begun) >= ahead or begun[0].done()):
            yield begun.popleft().result()
    while begun:
        yield begun.popleft().result()


def _start_worker() -> None:
    # Else collecting garbage would copy what is shared, and take a tenth of the time.
    gc.freeze()
    gc.set_threshold(RARELY)

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def processes(count: int, fresh: bool = False) -> Iterator[Executor]:
    """For plain Python work. They are forked at once, before the caller takes locks or memory.

    Work that uses Polars needs `fresh` ones, since its threads do not survive a fork.
    """
    context = multiprocessing.get_context("fork" if hasattr(os, "fork") and not fresh else "spawn")
    pool = ProcessPoolExecutor(count, context, _start_worker)
    try:
        pool.submit(int).result()
        yield pool
    except BrokenExecutor:
        raise HandtablesError("a worker was killed, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)
