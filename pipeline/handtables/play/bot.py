"""A seat that answers lines of mjai: each line gets one action."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import IO

from handtables.errors import InputError, UnfitError
from handtables.game import mjai
from handtables.game.fields import BrokenError
from handtables.game.mjai import Event
from handtables.play.functions import PlayerError
from handtables.play.seat import Seat, events_of

# A whole game, with its bots' comments, is shorter.
LONGEST_LINE = 4_000_000
# They follow a move that has had its answer already.
ASIDES = {"dora", "reach_accepted"}
NONE = {"type": "none"}


def lines_of(stream: IO[bytes]) -> Iterator[bytes]:
    """Of a line that is too long, only the start."""
    while line := stream.readline(LONGEST_LINE + 1):
        yield line
        while line and not line.endswith(b"\n"):
            line = stream.readline(LONGEST_LINE)


@dataclass
class Bot:
    seat: Seat
    name: str
    room: str = "default"
    # Whether the latest event ended a game.
    is_done: bool = False

    def _follow(self, line: bytes) -> Event | None:
        """The answer, unless the seat has to give it."""
        if len(line) > LONGEST_LINE:
            raise BrokenError(f"it is over {LONGEST_LINE:,} bytes long")
        events = events_of(line)
        types = list(map(mjai.type_of, events))
        self.seat.see(events)
        self.is_done = types[-1] == "end_game" if types else self.is_done
        if ASIDES.issuperset(types) or events[-1].get("can_act") is False:
            return NONE
        return (
            {"type": "join", "name": self.name, "room": self.room} if types[-1] == "hello" else None
        )

    def _decision(self, line: int) -> Event:
        try:
            return self.seat.decide()
        except PlayerError as error:
            who = f"line {line}: the function in seat {self.seat.number}"
            raise InputError(f"{who} {error.fault}{error.trace}") from None

    def answers(self, lines: Iterable[bytes], on_bad: Callable[[str], None]) -> Iterator[str]:
        """As lines. A bad one goes to `on_bad`, changes nothing, and is answered with `none`."""
        for number, line in enumerate(lines, 1):
            try:
                answer = self._follow(line)
            except UnfitError:
                raise
            except (BrokenError, InputError) as error:
                on_bad(f"line {number}: {getattr(error, 'cause', error)}")
                answer = NONE
            yield json.dumps(answer or self._decision(number), separators=(",", ":")) + "\n"
