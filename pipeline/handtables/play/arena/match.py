"""A match: who sits where in each game, and on which walls."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from itertools import permutations
from pathlib import Path

from handtables.errors import InputError
from handtables.game.mjai import KYOKU_FIRST, Event
from handtables.game.position import last_wind_named
from handtables.game.state import LENGTHS
from handtables.mahjong.models import model_in
from handtables.play.arena import referee
from handtables.play.arena.players import command_of, seated
from handtables.play.functions import PlayerError
from handtables.play.policies import Player, check_model, chooser_of, is_command
from handtables.store.folder import Location, folder_path
from handtables.support.numbers import whole_number

MOST_GAMES = 1_000_000
TIMEOUT, LONGEST_TIMEOUT = 30.0, 86_400


def names_of(players: Sequence[Player]) -> list[str]:
    """A function goes by its own name, and by its place too if another has that name."""
    names: list[str] = []
    for place, player in enumerate(players):
        name = player if isinstance(player, str) else getattr(player, "__name__", "function")
        if player in players[:place]:
            name = names[players.index(player)]
        elif callable(player) and (name in names or name in players):
            name = f"{name} {place}"
        names.append(name)
    return names


@dataclass(frozen=True)
class Match:
    """Three or four players: built-in policies, functions `choose(position, legal)` or commands.

    `handtables@FILE` and `handtables:quick@FILE` play by that model file, and `FILE.py:NAME` is a
    function. `timeout` is the seconds that a command has for an answer. With `on_error="keep"`, a
    player that fails throws back every tile for the rest of that game. The players rotate through
    the seats, or with `all_orders` take them in every order.
    """

    players: Sequence[Player]
    seed: int = 0
    timeout: float = TIMEOUT
    on_error: str = "stop"
    tables: Location = None
    opponents: Location = None
    _: KW_ONLY
    length: str = "south"
    all_orders: bool = False

    def __post_init__(self) -> None:
        referee.library()
        if isinstance(self.players, str) or len(self.players) not in (3, 4):
            raise InputError(
                "a match takes three or four players; quote a command of several words"
            )
        for player in self.players:
            if isinstance(player, str) and is_command(player):
                command_of(player)
            else:
                check_model(chooser_of(player, self.tables, self.opponents), len(self.players))
        model_in(self.opponents, len(self.players))
        object.__setattr__(self, "seed", whole_number("seed", self.seed, 0, 2**63))
        object.__setattr__(self, "length", LENGTHS[last_wind_named(self.length)])
        if not 0 < self.timeout <= LONGEST_TIMEOUT:
            raise InputError(f"timeout is {self.timeout}; it must be above 0, and at most a day")
        if self.on_error not in ("stop", "keep"):
            raise InputError(f"on_error is {self.on_error!r}; it must be 'stop' or 'keep'")

    @cached_property
    def _named(self) -> dict[str, Player]:
        return dict(zip(names_of(self.players), self.players, strict=True))

    @property
    def seatings(self) -> list[tuple[str, ...]]:
        """The different orders of the players' names. So many games in a row share their walls."""
        names = tuple(names_of(self.players))
        orders = (
            [(names[0], *rest) for rest in permutations(names[1:])] if self.all_orders else [names]
        )
        rotations = (order[at:] + order[:at] for order in orders for at in range(len(names)))
        return list(dict.fromkeys(rotations))

    def seating(self, number: int) -> tuple[str, ...]:
        return self.seatings[number % len(self.seatings)]

    def walls(self, number: int) -> int:
        """The referee's seed for that game."""
        return referee.walls_of(self.seed, number // len(self.seatings))

    def play(self, number: int, stderr: Location = None) -> list[Event]:
        """That game, from 0, as mjai events. Its `end_game` has the `scores` and any `faults`.

        The folder `stderr` gets a file for each seat whose command or function writes there.
        """
        number, faults = whole_number("the game", number, 0, MOST_GAMES), []
        names, folder = self.seating(number), folder_path(self.tables)

        def on_fault(seat: int, error: PlayerError) -> None:
            text = f"game {number}: {names[seat]!r} in seat {seat} {error.fault}"
            if self.on_error == "stop":
                raise InputError(f"{text}. To play on, pass --on-error keep.{error.trace}")
            faults.append({"seat": seat, "fault": text + error.trace})

        with ExitStack() as stack:
            asks = []
            for seat, name in enumerate(names):
                said = Path(stderr, f"{number:06}-seat{seat}.txt") if stderr else None
                player = seated(self._named[name], seat, self.timeout, folder, self.opponents, said)
                asks.append(stack.enter_context(player))
            events = referee.play(asks, self.walls(number), on_fault, self.length)
        events[0] |= {"names": list(names), "kyoku_first": KYOKU_FIRST[self.length]}
        if faults:
            events[-1]["faults"] = faults
        return events
