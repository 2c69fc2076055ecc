"""The players of a match: a built-in policy in this process, or a command in one of its own."""

import json
import os
import selectors
import shlex
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from tempfile import TemporaryFile
from typing import IO

from handtables.errors import InputError
from handtables.game.mjai import Event
from handtables.play.policies import POLICIES, is_built_in
from handtables.play.seat import Seat
from handtables.store.folder import Location

# It gets the events since it was last asked, as JSON texts.
Ask = Callable[[Sequence[str]], Event]

LONGEST_ANSWER = 1_000_000
QUOTED = 200
# The seconds that a command has to end by itself after its game.
GRACE = 1
# Its input closes when this process ends in any way, and then it kills its whole group.
GUARD = ["/bin/sh", "-c", "read nothing; kill -9 0"]


class PlayerError(Exception):
    """Its text completes a sentence that starts with the player."""


def command_of(player: str) -> list[str]:
    try:
        words = shlex.split(player)
    except ValueError as error:
        raise InputError(f"the player {player!r} is no command: {error}") from None
    if not words or not shutil.which(words[0]):
        policies = ", ".join(POLICIES)
        raise InputError(f"the player {player!r} is neither a command nor one of {policies}")
    return words


class _Command:
    def __init__(self, process: subprocess.Popen[bytes], errors: IO[bytes], timeout: float) -> None:
        assert process.stdin and process.stdout
        self._process, self._errors, self._timeout = process, errors, timeout
        self._input, self._output, self._unread = process.stdin, process.stdout, b""

    def _crash(self) -> PlayerError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(GRACE)
        self._errors.seek(max(self._errors.seek(0, os.SEEK_END) - QUOTED, 0))
        said = " ".join(self._errors.read(QUOTED).decode(errors="replace").split())
        status = self._process.returncode
        how = "closed its output" if status is None else f"ended with status {status}"
        return PlayerError(how + f", after writing {said!r}" * bool(said))

    def _line(self) -> bytes:
        deadline = time.monotonic() + self._timeout
        with selectors.DefaultSelector() as selector:
            selector.register(self._output, selectors.EVENT_READ)
            while b"\n" not in self._unread and len(self._unread) < LONGEST_ANSWER:
                if not selector.select(deadline - time.monotonic()):
                    raise PlayerError(f"gave no answer in {self._timeout:g} s")
                if not (more := self._output.read(LONGEST_ANSWER)):
                    raise self._crash()
                self._unread += more
        line, _, self._unread = self._unread.partition(b"\n")
        return line

    def ask(self, events: Sequence[str]) -> Event:
        try:
            self._input.write(f"[{','.join(events)}]\n".encode())
        except BrokenPipeError:
            raise self._crash() from None
        line = self._line()
        with suppress(ValueError, RecursionError):
            if isinstance(answer := json.loads(line), dict):
                return answer
        raise PlayerError(
            f"answered {line[:QUOTED].decode(errors='replace')!r}, which is no action"
        )


@contextmanager
def _running(words: list[str], timeout: float) -> Iterator[Ask]:
    pipe = subprocess.PIPE
    with ExitStack() as stack:
        errors = stack.enter_context(TemporaryFile("a+b"))
        guard = stack.enter_context(subprocess.Popen(GUARD, stdin=pipe, process_group=0))
        try:
            process = subprocess.Popen(words, 0, None, pipe, pipe, errors, process_group=guard.pid)
        except OSError as error:
            raise InputError(f"{words[0]} cannot be run: {error.strerror}") from None
        assert process.stdin
        stack.enter_context(process)
        stack.callback(process.kill)
        yield _Command(process, errors, timeout).ask
        process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            process.wait(GRACE)


@contextmanager
def seated(
    player: str, number: int, timeout: float, folder: str, opponents: Location
) -> Iterator[Ask]:
    """For one game. A command gets the seat's number as its last argument."""

    def ask(events: Sequence[str]) -> Event:
        seat.see(json.loads(f"[{','.join(events)}]"))
        return seat.decide()

    if is_built_in(player):
        seat = Seat(number, tables=folder, policy=player, opponents=opponents)
        yield ask
    else:
        with _running([*command_of(player), str(number)], timeout) as ask_command:
            yield ask_command
