"""A match: who sits where in each game, and on which walls."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from random import Random

from handtables.errors import InputError
from handtables.game.mjai import Event
from handtables.mahjong.models import model_in
from handtables.play.arena import referee
from handtables.play.arena.players import command_of, seated
from handtables.play.policies import is_built_in, player_named
from handtables.store.folder import Location, folder_path
from handtables.support.numbers import whole_number

MOST_GAMES = 1_000_000
TIMEOUT, LONGEST_TIMEOUT = 30.0, 86_400


@dataclass(frozen=True)
class Match:
    """Three or four players, each a built-in policy or a command.

    `handtables@FILE` and `handtables:quick@FILE` play by that model file.

    `timeout` is the seconds that a command has for an answer. With `on_error="keep"`, one that
    fails throws back every tile for the rest of that game.
    """

    players: Sequence[str]
    seed: int = 0
    timeout: float = TIMEOUT
    on_error: str = "stop"
    tables: Location = None
    opponents: Location = None

    def __post_init__(self) -> None:
        referee.library()
        if isinstance(self.players, str) or len(self.players) not in (3, 4):
            raise InputError(
                "a match takes three or four players; quote a command of several words"
            )
        for player in self.players:
            if is_built_in(player):
                model_in(player_named(player, self.opponents).model, len(self.players))
            else:
                command_of(player)
        model_in(self.opponents, len(self.players))
        object.__setattr__(self, "seed", whole_number("seed", self.seed, 0, 2**63))
        if not 0 < self.timeout <= LONGEST_TIMEOUT:
            raise InputError(f"timeout is {self.timeout}; it must be above 0, and at most a day")
        if self.on_error not in ("stop", "keep"):
            raise InputError(f"on_error is {self.on_error!r}; it must be 'stop' or 'keep'")

    @property
    def seatings(self) -> list[tuple[str, ...]]:
        """The different rotations of the players. So many games in a row share their walls."""
        players = tuple(self.players)
        return list(dict.fromkeys(players[at:] + players[:at] for at in range(len(players))))

    def walls(self, number: int) -> int:
        """The referee's seed. It deals the same walls from near ones, so they are spread."""
        return Random(f"{self.seed} {number // len(self.seatings)}").getrandbits(62)

    def play(self, number: int) -> list[Event]:
        """That game, from 0, as mjai events. Its `end_game` has the `scores` and any `faults`."""
        number, faults = whole_number("the game", number, 0, MOST_GAMES), []
        names, folder = self.seatings[number % len(self.seatings)], folder_path(self.tables)

        def on_fault(seat: int, fault: str) -> None:
            text = f"game {number}: {names[seat]!r} in seat {seat} {fault}"
            if self.on_error == "stop":
                raise InputError(f"{text}. To play on, pass --on-error keep.")
            faults.append({"seat": seat, "fault": text})

        with ExitStack() as stack:
            seats = (
                seated(name, seat, self.timeout, folder, self.opponents)
                for seat, name in enumerate(names)
            )
            events = referee.play(
                list(map(stack.enter_context, seats)), self.walls(number), on_fault
            )
        events[0] |= {"names": list(names), "kyoku_first": 0}  # 0 is mjai's word for a half-game
        if faults:
            events[-1]["faults"] = faults
        return events
