"""Numbered jobs on every core, in fresh interpreters that may run users' own functions.

A fork would hang in the threads of Polars or PyTorch, and `multiprocessing` can only spawn
functions that a module exports, from a script with a guard.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection, Pipe, wait
from typing import TypeVar

import cloudpickle

from handtables.errors import HandtablesError

Result = TypeVar("Result")

START = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import serve; serve()"
STANDARD_ERROR = 2


def serve() -> None:
    def end_with_parent() -> None:
        os.read(0, 1)
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    line, sys.argv[1:] = Connection(int(sys.argv[1])), []
    with suppress(EOFError, ConnectionError):
        work, packed = None, line.recv_bytes()
        with suppress(Exception):
            work = pickle.loads(packed)
        line.send(work is not None)
        while work:
            number = line.recv()
            try:
                line.send((number, work(number)))
            except (HandtablesError, OSError) as error:
                line.send(error)


def _started(stack: ExitStack) -> Connection:
    line, far_end = Pipe()
    with far_end:
        process = subprocess.Popen(
            [sys.executable, "-u", "-c", START, str(far_end.fileno()), *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=STANDARD_ERROR,
            pass_fds=[far_end.fileno()],
            process_group=0,
        )
    stack.enter_context(process)
    stack.callback(process.kill)
    return stack.enter_context(line)


def _on_lines(lines: list[Connection], numbers: Sequence[int]) -> Iterator[tuple[int, Result]]:
    pending = iter(numbers)
    for line, number in zip(lines, pending, strict=False):
        line.send(number)
    while lines:
        line = next(filter(wait(lines).__contains__, lines))
        if isinstance(answer := line.recv(), Exception):
            raise answer
        if (following := next(pending, None)) is None:
            lines.remove(line)
        else:
            line.send(following)
        yield answer


def on_workers(
    work: Callable[[int], Result], numbers: Sequence[int], workers: int
) -> Iterator[tuple[int, Result]]:
    """Each number with its result, as they come. With no workers, in this process.

    Work that cannot be sent to another process is done here too.
    """
    packed = b""
    with suppress(Exception):
        packed = cloudpickle.dumps(work)
    with ExitStack() as stack:
        lines = [_started(stack) for _ in numbers[: workers if packed else 0]]
        try:
            for line in lines:
                line.send_bytes(packed)
            if lines and all(line.recv() for line in lines):
                yield from _on_lines(lines, numbers)
                return
        except (EOFError, ConnectionError):
            raise HandtablesError("a worker died: it crashed, or ran out of memory") from None
    yield from ((number, work(number)) for number in numbers)
