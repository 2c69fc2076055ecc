"""The players of a match: a policy or function in this process, or a command in one of its own."""

import json
import os
import selectors
import shlex
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from handtables.errors import InputError
from handtables.game.mjai import Event
from handtables.play.functions import QUOTED, PlayerError
from handtables.play.policies import POLICIES, Player, is_built_in, is_command
from handtables.play.seat import Seat
from handtables.store.folder import Location

# It gets the events since it was last asked, as JSON texts.
Ask = Callable[[Sequence[str]], Event]

LONGEST_ANSWER = 1_000_000
# The seconds that a command has to end by itself after its game.
GRACE = 1
# Its input closes when this process ends in any way, and then it kills its whole group.
GUARD = ["/bin/sh", "-c", "read nothing; kill -9 0"]


def command_of(player: str) -> list[str]:
    try:
        words = shlex.split(player)
    except ValueError as error:
        raise InputError(f"the player {player!r} is no command: {error}") from None
    if not words or not shutil.which(words[0]):
        policies = ", ".join(POLICIES)
        raise InputError(
            f"the player {player!r} is neither a command nor one of {policies} or FILE.py:FUNCTION"
        )
    return words


class _Command:
    def __init__(self, process: subprocess.Popen[bytes], errors: IO[str], timeout: float) -> None:
        assert process.stdin and process.stdout
        self._process, self._errors, self._timeout = process, errors, timeout
        self._input, self._output, self._unread = process.stdin, process.stdout, b""

    def _crash(self) -> PlayerError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(GRACE)
        file = self._errors.fileno()
        last_words = os.pread(file, QUOTED, max(os.fstat(file).st_size - QUOTED, 0))
        said = " ".join(last_words.decode(errors="replace").split())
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
def _running(words: list[str], timeout: float, errors: IO[str]) -> Iterator[Ask]:
    pipe = subprocess.PIPE
    with ExitStack() as stack:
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


def show(seat: Seat, events: Sequence[str]) -> None:
    seat.see(json.loads(f"[{','.join(events)}]"))


def _asking(seat: Seat, said: IO[str] | None) -> Ask:
    def ask(events: Sequence[str]) -> Event:
        show(seat, events)
        if said is None:
            return seat.decide()
        with redirect_stdout(said), redirect_stderr(said):
            return seat.decide()

    return ask


@contextmanager
def _kept_if_written(file: Path) -> Iterator[IO[str]]:
    file.parent.mkdir(exist_ok=True)
    file.unlink(missing_ok=True)
    try:
        with file.open("a+", 1, "utf-8", "backslashreplace") as said:
            yield said
    finally:
        if not file.stat().st_size:
            file.unlink()


@contextmanager
def seated(
    player: Player,
    number: int,
    timeout: float,
    tables: Location,
    opponents: Location,
    stderr: Path | None,
) -> Iterator[Ask]:
    """For one game. A command gets the seat's number as its last argument.

    The file `stderr` gets a command's standard error, and all that a function prints.
    """
    with ExitStack() as stack:
        is_kept = stderr and not is_built_in(player)
        said = stack.enter_context(_kept_if_written(stderr)) if stderr and is_kept else None
        if isinstance(player, str) and is_command(player):
            errors = said or stack.enter_context(TemporaryFile("a+"))
            yield stack.enter_context(_running([*command_of(player), str(number)], timeout, errors))
        else:
            yield _asking(Seat(number, tables=tables, policy=player, opponents=opponents), said)
