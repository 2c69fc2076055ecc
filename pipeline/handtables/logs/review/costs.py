"""What each of a seat's discards cost in expected score, against the best one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from handtables.errors import InputError
from handtables.logs.events import Game
from handtables.logs.ledger import settle
from handtables.logs.reading import games_of
from handtables.logs.rows import tables_of
from handtables.logs.sources import files_in, logs_in
from handtables.mahjong import advice, expectation, lookups
from handtables.mahjong.advice import Advice
from handtables.store.locking import Progress
from handtables.support.jit import in_parallel
from handtables.tiles.hand import MELD, read_tiles
from handtables.tiles.rules import TURNS
from handtables.tiles.winning.expected import TooFarError

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Choice:
    position: Row
    played: Advice
    best: Advice
    upgrades: int

    @property
    def cost(self) -> float:
        return self.best.score - self.played.score


@dataclass(frozen=True)
class Review:
    """`tables` holds the game's rows. `unvalued` counts the free discards that are no `choices`."""

    seat: int
    upgrades: int
    tables: Mapping[str, list[Row]]
    choices: list[Choice]
    unvalued: int


def _games(path: Path) -> Iterator[Game]:
    for file, is_named in files_in([path]).items():
        for log in logs_in(file, is_named):
            yield from games_of(log)


def _chosen(path: Path, wanted: str | None, folder: str) -> Game:
    games = _games(path)
    if wanted is not None:
        named = ((game, (str(n), game.id, game.log_id)) for n, game in enumerate(games, 1))
        games = (game for game, names in named if wanted in names)
    if (game := next(games, None)) is None:
        raise InputError(f"{path} holds no game{f' {wanted}' * bool(wanted)}")
    if wanted is None and next(games, None):
        raise InputError(f"{path} holds several games. Choose one with --game, such as --game 1.")
    settle([game], folder)
    if game.fault:
        raise InputError(f"{game.source}: {game.fault}")
    return game


def swaps(hand: str, called: str) -> set[int]:
    """After a call, no tile may go that makes a meld with the same two tiles from the hand."""
    [tile], meld = read_tiles(called), read_tiles(MELD.findall(hand)[-1])
    far = tile + 3 if tile == meld[0] else tile - 3 if tile == meld[-1] else tile
    return {tile, far if meld[0] != meld[-1] and far // 9 == tile // 9 else tile}


def _choice(
    at: Row, barred: set[int], game: Game, winds: Row, upgrades: int, folder: str
) -> Choice | None:
    beside = {name: at[name] for name in ("indicators", "seen", "river")} | dict(winds)
    position = expectation.position_of(at["hand"], beside, game.players, game.rules)
    try:
        found = expectation.solved(position, upgrades, TURNS, folder, or_fewer=True)
    except TooFarError:
        return None
    options = advice.advise(position, found, at["turn"], folder)
    if not (played := next((own for own in options if own.discard == at["discard"]), None)):
        return None
    allowed = (o for o in options if o is played or barred.isdisjoint(read_tiles(o.discard or "")))
    return Choice(at, played, next(allowed), found.upgrades)


def review(
    path: Path, wanted: str | None, seat: int | None, upgrades: int, folder: str, progress: Progress
) -> Review:
    game = _chosen(path, wanted, folder)
    tables = {name: rows.to_pylist() for name, rows in tables_of([game], folder).items()}
    shown = sorted({row["seat"] for row in tables["round_seats"] if row["deal"]})
    seat = (shown or [0])[0] if seat is None else seat
    if seat not in shown:
        others = f"; choose --seat {' or '.join(map(str, shown))}" * bool(shown)
        raise InputError(f"{game.source} does not show a hand of seat {seat}{others}")
    positions, choices = tables["positions"], dict[int, Choice | None]()
    free = [n for n, at in enumerate(positions) if at["seat"] == seat and not at["in_riichi"]]

    def value(some: slice) -> None:
        at = positions[number := free[some.start]]
        if at["hand"] and at["turn"] < TURNS:
            own = tables["round_seats"][at["round"] * game.players + seat]
            winds = {"seat": own["seat_wind"], "round": tables["rounds"][at["round"]]["round_wind"]}
            barred = set() if at["drawn"] else swaps(at["hand"], positions[number - 1]["discard"])
            choices[number] = _choice(at, barred, game, winds, upgrades, folder)
        progress(f"Valuing discard {some.stop} of {len(free)}")

    lookups.masks(folder, game.players)
    in_parallel(value, len(free), 1)
    valued = [choice for _, choice in sorted(choices.items()) if choice]
    return Review(seat, upgrades, tables, valued, len(free) - len(valued))
