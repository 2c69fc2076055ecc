"""Which games to review, and which of their seats."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from unicodedata import normalize

from handtables.errors import InputError
from handtables.logs.decoding import games_of
from handtables.logs.events import Game
from handtables.logs.ledger import settle
from handtables.logs.review.copies import Seated, without_copies
from handtables.logs.sources import Log
from handtables.tiles.encoding import HIDDEN

MOST_NAMES = 20


def _each_game(logs: Iterable[Log]) -> Iterator[tuple[Game, bool]]:
    """With whether it is the only one of its log."""
    for log in logs:
        games = games_of(log) or ()
        yield from ((game, len(games) == 1) for game in games)


def games_in(logs: Iterable[Log], wanted: str | None = None) -> Iterator[Game]:
    """`wanted` is a game's number from 1, its id or Tenhou's.

    Games that share a file have that number in their source, which tells them apart.
    """
    for number, (game, is_alone) in enumerate(_each_game(logs), 1):
        game.source += f", game {number}" * (not is_alone)
        if wanted in (None, str(number), game.id or None, game.log_id):
            yield game
            if wanted is not None:
                return
    if wanted is not None:
        raise InputError(f"found no game {wanted:.80}")


def _plain(name: str) -> str:
    return normalize("NFKC", name).strip().casefold()


def _shown(game: Game) -> list[int]:
    deals = (pair for own in game.rounds for pair in enumerate(own.deal))
    return sorted({seat for seat, deal in deals if HIDDEN not in deal})


@dataclass(frozen=True)
class Wanted:
    """With neither a seat nor a player, it is the first seat that is shown."""

    seat: int | None = None
    player: str | None = None

    def _named(self, game: Game) -> list[int]:
        """An exact name comes before one that differs in case or width."""
        names = list(enumerate(game.names[: game.players]))
        exact = [seat for seat, name in names if name == self.player]
        return exact or [seat for seat, name in names if _plain(name) == _plain(self.player or "")]

    def _seats(self, game: Game) -> list[int]:
        shown = _shown(game)
        seats = shown[:1] or [0] if self.seat is None else [self.seat]
        if self.player is not None:
            seats = [seat for seat in self._named(game) if self.seat in (None, seat)]
        if seats and not set(seats) & set(shown):
            others = f"; choose --seat {' or '.join(map(str, shown))}" * bool(shown)
            game.fault = f"it does not show a hand of seat {seats[0]}{others}"
        return [seat for seat in seats if seat in shown]

    def seats_in(
        self, games: Iterable[Game], folder: str, on_broken: Callable[[str], None]
    ) -> Iterator[Seated]:
        """The games come settled, and each once. One without the player is passed over."""
        names, seated = dict[str, None](), list[Seated]()
        for game in games:
            seats = [] if game.fault else self._seats(game)
            if seats:
                settle([game], folder)
            if game.fault:
                on_broken(f"{game.source}: {game.fault}")
                continue
            names |= dict.fromkeys(filter(None, game.names[: game.players]))
            seated += [(game, seat) for seat in seats]
        if not seated:
            raise InputError(self._missing(list(names)))
        yield from without_copies(seated)

    def _missing(self, names: list[str]) -> str:
        if self.player is None:
            return "found no game to review"
        where = f" in seat {self.seat}" * (self.seat is not None)
        listed = ", ".join(map(repr, names[:MOST_NAMES])) + " and others" * bool(names[MOST_NAMES:])
        advice = f"The players are {listed}." if names else "No player is named; choose a --seat."
        return f"found no game with the player {self.player!r:.80}{where}. {advice}"
