"""What each of a seat's discards cost in expected score, against the best one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from handtables.errors import InputError
from handtables.game import moves
from handtables.game.position import Position
from handtables.game.table import Table
from handtables.logs.events import Game
from handtables.logs.ledger import settle
from handtables.logs.reading import games_of
from handtables.logs.replay import moves_as_seen
from handtables.logs.rows import tables_of
from handtables.logs.sources import files_in, logs_in
from handtables.mahjong import advice, expectation, lookups
from handtables.mahjong.advice import Advice
from handtables.mahjong.turns import checked_turn
from handtables.store.locking import Progress
from handtables.support.jit import in_parallel
from handtables.tiles.encoding import BY_NAME
from handtables.tiles.rules import TURNS
from handtables.tiles.scoring.rule_sets import rules_named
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
            yield from games_of(log) or ()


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


def _discards(game: Game, seat: int, folder: str) -> Iterator[tuple[Position, set[int]]]:
    """The position before each of the seat's discards, and the tiles that were free to go."""
    tables, rules = lookups.both(folder, game.players), rules_named(game.rules)
    for own in game.rounds:
        table, free = Table(own, game.players, rules, tables), set[int]()
        for move in moves_as_seen([own]).tolist():
            if moves.type_of(move) == moves.DISCARD and moves.seat_of(move) == seat:
                yield table.position(seat), free
            table.play(move)
            if moves.type_of(move) < moves.RIICHI:
                legal = table.legal(seat)
                free = {moves.tile_of(m) for m in legal if moves.type_of(m) == moves.DISCARD}


def _choice(
    at: Row, position: Position, free: set[int], upgrades: int, folder: str
) -> Choice | None:
    try:
        found = expectation.solved(position, upgrades, TURNS, folder, or_fewer=True)
    except TooFarError:
        return None
    options = advice.advise(position, found, checked_turn(at["turn"], TURNS), folder)
    if not (played := next((own for own in options if own.discard == at["discard"]), None)):
        return None
    allowed = (own for own in options if own is played or BY_NAME[own.discard or "?"] in free)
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
    rows = [at for at in tables["positions"] if at["seat"] == seat]
    discards = zip(rows, _discards(game, seat, folder), strict=True)
    free = [(at, *own) for at, own in discards if not at["in_riichi"]]
    choices: dict[int, Choice | None] = {}

    def value(some: slice) -> None:
        at, position, tiles = free[some.start]
        if at["hand"]:
            choices[some.start] = _choice(at, position, tiles, upgrades, folder)
        progress(f"Valuing discard {some.stop} of {len(free)}")

    in_parallel(value, len(free), 1)
    valued = [choice for _, choice in sorted(choices.items()) if choice]
    return Review(seat, upgrades, tables, valued, len(free) - len(valued))
