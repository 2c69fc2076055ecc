"""What every reader makes of a log: games, their rounds, and each round's stream of moves."""

import hashlib
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from handtables.game.endings import last_wind_played
from handtables.game.fields import TOO_EARLY, BrokenError
from handtables.game.moves import NO_WIN, OTHER, PLACE, SEAT_MASK, TILE, TYPE_MASK, WIN, move
from handtables.game.start import Start
from handtables.game.state import HALF_GAME, LENGTHS
from handtables.game.sticks import nearest_winner
from handtables.tiles.encoding import HIDDEN
from handtables.tiles.rules import DEALT

ID_DEAL, ID_PLAY = 6, 10
MOST_ROUNDS = 1000


@dataclass
class Win:
    """None is whatever the log does not tell."""

    seat: int
    from_seat: int
    deltas: list[int] | None
    ura: Sequence[int] = ()
    han: int | None = None
    fu: int | None = None
    points: int | None = None
    yaku: dict[str, int] | None = None
    # For a hand that was hidden until now: its concealed tiles, and the winning one.
    shown: Sequence[int] = ()
    tile: int = HIDDEN


@dataclass
class Round(Start):
    """None is whatever the log does not tell. The ledger works out the rest."""

    place: int
    moves: "array[int]" = field(default_factory=lambda: array("q"))
    wins: list[Win] = field(default_factory=list)
    ending: str | None = None
    # Whether the log says that the round is over, even if not how.
    is_closed: bool = False
    deltas: list[int] | None = None
    outcomes: Sequence[str | None] = ()

    @property
    def stick_winner(self) -> int:
        """The seat that gets the sticks, in a round that is won."""
        winners = (win.seat for win in self.wins)
        return nearest_winner(len(self.deal), self.wins[0].from_seat, winners)

    def add(self, word: int, place: int) -> None:
        self.moves.append(word | place << PLACE)

    def add_win(self, win: Win, place: int) -> None:
        self.wins.append(win)
        self.add(move(WIN, win.seat, other=win.from_seat), place)

    def end_in_draw(self, ending: str | None, deltas: list[int] | None, place: int) -> None:
        self.ending, self.deltas = ending, deltas
        self.add(move(NO_WIN, 0), place)


@dataclass
class Game:
    format: str
    # How to word a place, such as "line {}".
    places: str
    source: str = ""
    log_id: str | None = None
    id: str = ""
    moves: int = 0
    players: int = 4
    names: Sequence[str] = ()
    ratings: Sequence[float] = ()
    room: str | None = None
    # One of LENGTHS.
    length: str | None = None
    red_fives: int = 3
    open_tanyao: bool = True
    # In a room with payments of its own the scores need not add up; an excerpt may skip rounds.
    has_own_payments: bool = False
    may_skip_rounds: bool = False
    rounds: list[Round] = field(default_factory=list)
    finished: bool = False
    final_scores: list[int] | None = None
    final_place: int = 0
    fault: str | None = None
    # What the ledger had to assume, once for each round.
    assumed: list[str] = field(default_factory=list)

    @property
    def rules(self) -> str:
        reds = f",red_fives={self.red_fives}" * (self.red_fives != 3)
        return f"tenhou{reds}{',open_tanyao=no' * (not self.open_tanyao)}"

    @property
    def last_wind(self) -> int | None:
        """Without a length, the play may tell."""
        if self.length:
            return LENGTHS.index(self.length)
        rounds = [(played.number, played.scores) for played in self.rounds]
        return last_wind_played(self.players, rounds, self.final_scores) if rounds else None

    @property
    def likely_last_wind(self) -> int:
        """A game that does not tell is taken for a half-game."""
        told = self.last_wind
        return HALF_GAME if told is None else told

    @property
    def round(self) -> Round:
        if not self.rounds:
            raise BrokenError(TOO_EARLY)
        return self.rounds[-1]

    def start(self, new: Round) -> None:
        if len(self.rounds) == MOST_ROUNDS:
            raise BrokenError(f"the game has more than {MOST_ROUNDS:,} rounds")
        self.rounds.append(new)

    def refuse(self, error: BrokenError, place: int | None = None) -> None:
        place = place if error.place is None else error.place
        self.fault = f"{self.places.format(place)}: {error.cause}"

    def play(self) -> NDArray[np.uint32]:
        """The deals and the play, without what formats tell differently."""
        dealt = np.frombuffer(b"".join(b"".join(own.deal) for own in self.rounds), np.uint8)
        deals = (dealt.astype(np.int64) << TILE).reshape(len(self.rounds), -1)
        pairs = zip(deals, self.rounds, strict=True)
        stream = b"".join(part for deal, own in pairs for part in (deal.data, own.moves))
        words = np.frombuffer(stream, np.int64).astype("<u4") & ~np.uint32(SEAT_MASK << OTHER)
        return np.compress(words & TYPE_MASK < WIN, words)


def game_id(play: NDArray[np.uint32], players: int) -> str:
    """It starts with the first deal's hash, so that a log is known again after it has grown."""
    deal, whole = (hashlib.sha256(own.data).hexdigest() for own in (play[: players * DEALT], play))
    return deal[:ID_DEAL] + whole[:ID_PLAY]
