"""A seat that answers lines of mjai: each line gets one action."""

from collections.abc import Callable, Iterator
from typing import IO

from handtables.errors import InputError
from handtables.game import mjai
from handtables.game.fields import BrokenError
from handtables.game.mjai import Event
from handtables.mahjong.models import UnfitModelError
from handtables.play.seat import Seat, events_of

# A whole game, with its bots' comments, is shorter.
LONGEST_LINE = 4_000_000
# They follow a move that has had its answer already.
ASIDES = {"dora", "reach_accepted"}
NONE = {"type": "none"}
JOIN = {"type": "join", "name": "handtables", "room": "default"}


def _lines(stream: IO[bytes]) -> Iterator[bytes]:
    """Of a line that is too long, only the start."""
    while line := stream.readline(LONGEST_LINE + 1):
        yield line
        while line and not line.endswith(b"\n"):
            line = stream.readline(LONGEST_LINE)


def _follow(seat: Seat, line: bytes) -> Event | None:
    """The answer, unless the seat has to give it."""
    if len(line) > LONGEST_LINE:
        raise BrokenError(f"it is over {LONGEST_LINE:,} bytes long")
    events = events_of(line)
    types = list(map(mjai.type_of, events))
    for type, event in zip(types, events, strict=True):
        if type == "start_game" and event.get("id") in range(4) and event["id"] != seat.number:
            raise BrokenError(f"it gives the bot seat {event['id']}, not {seat.number}")
    seat.see(events)
    if ASIDES.issuperset(types) or events[-1].get("can_act") is False:
        return NONE
    return JOIN if types[-1] == "hello" else None


def answers(seat: Seat, stream: IO[bytes], on_bad: Callable[[str], None]) -> Iterator[Event]:
    """A bad line goes to `on_bad`, changes nothing, and is answered with `none`."""
    for number, line in enumerate(_lines(stream), 1):
        try:
            answer = _follow(seat, line)
        except UnfitModelError:
            raise
        except (BrokenError, InputError) as error:
            on_bad(f"line {number}: {getattr(error, 'cause', error)}")
            answer = NONE
        yield answer or seat.decide()
