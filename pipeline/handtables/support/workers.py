"""Numbered games on every core, in fresh interpreters that may run users' own functions.

A fork would hang in the threads of Polars or PyTorch, and `multiprocessing` can only spawn
functions that a module exports, from a script with a guard.
"""

import os
import pickle
import signal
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

START = f"import sys; sys.path[:] = sys.argv[3:]; from {__name__} import serve; serve()"
STANDARD_ERROR = 2
DIED = "died: something in it crashed Python, or it ran out of memory"


def serve() -> None:
    """It gets the ends of two pipes. Nothing comes down the second until the parent is gone."""

    def end_with_parent() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    line, lifeline, sys.argv[1:] = Connection(int(sys.argv[1])), int(sys.argv[2]), []
    os.set_inheritable(line.fileno(), False)
    threading.Thread(target=end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        work, packed = None, line.recv_bytes()
        with suppress(Exception):
            work = pickle.loads(packed)
        line.send(work is not None)
        while work:
            number = line.recv()
            try:
                line.send(work(number))
            except (HandtablesError, OSError) as error:
                line.send(error)
    end_with_parent()


def _kill(group: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)


def _started(stack: ExitStack) -> Connection:
    (line, far_end), (lifeline, watched) = Pipe(), Pipe()
    with far_end, watched:
        ends = far_end.fileno(), watched.fileno()
        process = subprocess.Popen(
            [sys.executable, "-u", "-c", START, *map(str, (*ends, *sys.path))],
            stdin=subprocess.DEVNULL,
            stdout=STANDARD_ERROR,
            pass_fds=ends,
            start_new_session=True,
        )
    stack.enter_context(process)
    stack.enter_context(lifeline)
    stack.callback(_kill, process.pid)
    return stack.enter_context(line)


def _on_lines(lines: list[Connection], numbers: Sequence[int]) -> Iterator[tuple[int, Result]]:
    pending = iter(numbers)
    doing = dict(zip(lines, pending, strict=False))
    for line, number in doing.items():
        line.send(number)
    while doing:
        line = next(filter(wait(list(doing)).__contains__, doing))
        number = doing.pop(line)
        try:
            answer = line.recv()
        except (EOFError, ConnectionError):
            raise HandtablesError(f"the process that played game {number} {DIED}") from None
        if isinstance(answer, Exception):
            raise answer
        if (following := next(pending, None)) is not None:
            doing[line] = following
            line.send(following)
        yield number, answer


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
            raise HandtablesError(f"a worker {DIED}") from None
    yield from ((number, work(number)) for number in numbers)
