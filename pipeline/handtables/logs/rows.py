"""Settled games to the rows of the tables."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa

from handtables.game.moves import NOT_TOLD, TSUMOGIRI
from handtables.logs import tables
from handtables.logs.events import Game
from handtables.logs.replay import Replay, replay
from handtables.logs.replay_kernel import POSITION_TEXTS
from handtables.logs.wins import win_rows
from handtables.store.parquet import arrow_schema
from handtables.store.schema import Table
from handtables.tiles.encoding import HIDDEN, NAMES
from handtables.tiles.scoring.situation import WIND_LETTERS

Row = Sequence[object]

TILE_TEXTS = pa.array([*NAMES[:HIDDEN], None])
SEAT_SETS = pa.array("".join(str(s) for s in range(4) if mask >> s & 1) for mask in range(16))
SEAT_FACTS = ["is_hidden", "riichi_turn", "calls", "norths"]


def _of_rows(table: Table, rows: Iterable[Row]) -> pa.Table:
    schema = arrow_schema(table)
    return pa.table(list(zip(*rows, strict=True)) or [()] * len(schema), schema=schema)


def _game_row(game: Game) -> Row:
    where = game.id, game.source, game.players, game.format, game.log_id, game.room
    return *where, game.rules, game.finished, len(game.rounds), game.moves


def _seat_rows(game: Game) -> Iterator[Row]:
    scores = game.final_scores
    order = sorted(range(game.players), key=lambda seat: -scores[seat] if scores else 0)
    names, ratings = ([*told, *[None] * 4] for told in (game.names, game.ratings))
    for seat in range(game.players):
        result = (scores[seat], order.index(seat) + 1) if scores else (None, None)
        yield game.id, seat, names[seat], *result, ratings[seat]


def _round_rows(games: Sequence[Game], played: Replay) -> tuple[list[Row], list[Row]]:
    notes, unknown = played.notes, [None] * 4
    deals, indicators = (texts.column(0).to_pylist() for texts in (notes.deals, notes.indicators))
    facts, shanten = (
        played.tables["seats"][SEAT_FACTS].tolist(),
        notes.rounds["deal_shanten"].tolist(),
    )
    rounds: list[Row] = []
    seats: list[Row] = []
    for game in games:
        for number, own in enumerate(game.rounds):
            at, dealer, key = len(rounds), own.dealer or 0, (game.id, number)
            start = WIND_LETTERS[own.wind or 0], dealer, own.counters, own.sticks
            rounds.append((*key, own.ending, *start, indicators[at]))
            deltas, scores = own.deltas or unknown, own.scores or unknown
            for seat in range(game.players):
                hidden, riichi_turn, calls, norths = facts[at][seat]
                result = own.outcomes[seat], deltas[seat], scores[seat]
                wind = WIND_LETTERS[(seat - dealer) % game.players]
                deal = (None, None) if hidden else (deals[4 * at + seat], shanten[at][seat])
                seats.append((*key, seat, *result, wind, *deal, riichi_turn or None, calls, norths))
    return rounds, seats


def _positions(played: Replay, rounds: pa.Table, seats: pa.Table) -> pa.Table:
    positions, texts = played.notes.positions, played.notes.texts
    found = {name: positions[name].copy() for name in positions.dtype.names}
    hidden, number = found["hidden"], found["round"]
    columns: dict[str, Any] = found | {
        "game": rounds["game"].take(number),
        "round": rounds["round"].take(number),
        "outcome": seats["outcome"].take(number * (len(seats) // len(rounds)) + found["seat"]),
        "riichi_seats": SEAT_SETS.take(found["riichi_seats"]),
        "discard": TILE_TEXTS.take(found["discard"]),
        "drawn": TILE_TEXTS.take(found["drawn"]),
        "best_discard": TILE_TEXTS.take(np.where(hidden, HIDDEN, found["best_discard"])),
        "tsumogiri": pa.array(found["tsumogiri"] == TSUMOGIRI, mask=found["tsumogiri"] == NOT_TOLD),
    }
    for name in ("shanten", "ukeire", "best_shanten", "best_ukeire", "furiten"):
        columns[name] = pa.array(found[name], mask=hidden)
    for at, name in enumerate(POSITION_TEXTS):
        columns[name] = texts.column(at, ~hidden if name in ("hand", "waits") else None)
    schema = arrow_schema(tables.POSITIONS)
    return pa.table([columns[name] for name in schema.names], schema=schema)


def _of_one_kind(games: Sequence[Game], folder: str) -> list[pa.Table]:
    played = replay(games, folder, with_positions=True)
    round_rows, seat_rows = _round_rows(games, played)
    rounds, seats = _of_rows(tables.ROUNDS, round_rows), _of_rows(tables.ROUND_SEATS, seat_rows)
    return [
        _of_rows(tables.GAMES, map(_game_row, games)),
        _of_rows(tables.SEATS, (row for game in games for row in _seat_rows(game))),
        rounds,
        seats,
        _of_rows(tables.WINS, win_rows(games, played)),
        _positions(played, rounds, seats),
    ]


def tables_of(games: Sequence[Game], folder: str) -> dict[str, pa.Table]:
    """The games of four players come first."""
    by_players = groupby(sorted(games, key=lambda game: -game.players), lambda game: game.players)
    pieces = [_of_one_kind(list(own), folder) for _, own in by_players]
    return {
        name: pa.concat_tables([own[at] for own in pieces] or [_of_rows(table, ())])
        for at, (name, table) in enumerate(tables.TABLES.items())
    }
