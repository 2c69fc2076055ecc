"""A user's function `choose(position, legal)` as a player."""

import re
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from handtables.errors import InputError
from handtables.game.mjai import Event, gist
from handtables.game.position import Position
from handtables.store.folder import typed_path
from handtables.support import scripts
from handtables.support.sources import PACKAGE

Function = Callable[[Position, list[Event]], Event]

IN_A_FILE = re.compile(r"(.+\.py):(\w+)", re.DOTALL)
QUOTED = 200


class PlayerError(InputError):
    """`fault` completes a sentence that starts with the player. `trace` has lines of its own."""

    def __init__(self, fault: str, trace: str = "") -> None:
        super().__init__(fault, trace)
        self.fault, self.trace = fault, trace

    def __str__(self) -> str:
        return f"the player {self.fault}{self.trace}"


def _raised(error: BaseException) -> PlayerError:
    """From the first frame that is the user's."""
    frames = error.__traceback__
    while frames and Path(frames.tb_frame.f_code.co_filename).is_relative_to(PACKAGE):
        frames = frames.tb_next
    trace = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
    return PlayerError(f"raised {type(error).__name__}", f"\n{trace}")


def file_of(player: str) -> Path | None:
    """Of `FILE.py:FUNCTION`. A command may end like one, so a name with spaces must exist."""
    named = IN_A_FILE.fullmatch(player)
    path = named and typed_path(named[1])
    return path if path and (" " not in player or path.is_file()) else None


def function_named(player: str) -> Function:
    file, _, name = player.rpartition(":")
    path = typed_path(file).resolve()
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"the player {player!r}: {file}: {error.strerror}") from None
    try:
        function: Function | None = getattr(scripts.run(path, source), name, None)
    except (Exception, SystemExit) as error:
        failure = _raised(error)
        raise InputError(f"{file} {failure.fault} as it was loaded{failure.trace}") from None
    if not callable(function):
        raise InputError(f"the player {player!r}: {file} has no function {name}")
    folder = path.parent

    def choose(position: Position, legal: list[Event]) -> Event:
        scripts.enter(folder)
        return function(position, legal)

    return choose


def choice_of(
    function: Function, position: Position, legal: Sequence[int], action_of: Callable[[int], Event]
) -> int:
    """The place of its answer among the legal moves. It may change the list that it gets."""
    try:
        answer = function(position, list(map(action_of, legal)))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise _raised(error) from error
    actions = list(map(action_of, legal))
    with suppress(AttributeError, LookupError, TypeError, ValueError):
        return (
            actions.index(answer)
            if answer in actions
            else [*map(gist, actions)].index(gist(answer))
        )
    raise PlayerError(f"answered {answer!r:.{QUOTED}}, which is not legal")
