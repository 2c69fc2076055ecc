"""Settled games to the rows of the tables."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from handtables.game import moves
from handtables.game.endings import hands_left, ranks_of
from handtables.game.moves import NOT_TOLD, TSUMOGIRI
from handtables.game.state import Record
from handtables.game.waits_kernel import SHAPES
from handtables.logs import tables
from handtables.logs.events import Game, Round
from handtables.logs.replay import Replay, replay
from handtables.logs.replay_kernel import POSITION_TEXTS
from handtables.logs.threats_kernel import SAFETIES
from handtables.logs.wins import win_rows
from handtables.store.parquet import arrow_schema
from handtables.store.schema import Table
from handtables.tiles.encoding import HIDDEN, NAMES
from handtables.tiles.hand import mpsz
from handtables.tiles.scoring.situation import WIND_LETTERS

Row = Sequence[object]

TILE_TEXTS = pa.array([*NAMES[:HIDDEN], None])
SEAT_SETS = pa.array("".join(str(s) for s in range(4) if mask >> s & 1) for mask in range(16))
SHAPE_TEXTS, SAFETY_TEXTS = pa.array([*SHAPES, None]), pa.array([*SAFETIES, None])
SEAT_FACTS = ["is_hidden", "riichi_turn", "calls", "norths"]


def _of_rows(table: Table, rows: Iterable[Row]) -> pa.Table:
    schema = arrow_schema(table)
    return pa.table(list(zip(*rows, strict=True)) or [()] * len(schema), schema=schema)


def _game_row(game: Game) -> Row:
    where = game.id, game.source, game.players, game.format, game.log_id, game.room
    shown = {
        seat for own in game.rounds for seat, deal in enumerate(own.deal) if HIDDEN not in deal
    }
    view = shown.pop() if len(shown) == 1 else None
    return *where, game.rules, game.finished, len(game.rounds), game.moves, game.length, view


def _ranks(scores: Sequence[int] | None) -> Sequence[int | None]:
    return ranks_of(scores) if scores else [None] * 4


def _is_all_last(own: Round, players: int, last_wind: int | None) -> bool | None:
    """None where it depends on a length that is not known."""
    is_last = hands_left(players, last_wind or 0, own.wind or 0, own.dealer or 0) == 1
    return None if is_last and last_wind is None else is_last


def _seat_rows(game: Game) -> Iterator[Row]:
    told = game.names, game.final_scores or (), _ranks(game.final_scores), game.ratings
    names, scores, ranks, ratings = ([*own, *[None] * 4] for own in told)
    for seat in range(game.players):
        yield game.id, seat, names[seat], scores[seat], ranks[seat], ratings[seat]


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
        last_wind = game.last_wind
        for number, own in enumerate(game.rounds):
            at, dealer, key = len(rounds), own.dealer or 0, (game.id, number)
            start = WIND_LETTERS[own.wind or 0], dealer, own.counters, own.sticks
            all_last = _is_all_last(own, game.players, last_wind)
            rounds.append((*key, own.ending, *start, indicators[at], dealer + 1, all_last))
            deltas, scores, ranks = own.deltas or unknown, own.scores or unknown, _ranks(own.scores)
            for seat in range(game.players):
                hidden, riichi_turn, calls, norths = facts[at][seat]
                result = own.outcomes[seat], deltas[seat], scores[seat]
                wind = WIND_LETTERS[(seat - dealer) % game.players]
                deal = (None, None) if hidden else (deals[4 * at + seat], shanten[at][seat])
                deeds = riichi_turn or None, calls, norths
                seats.append((*key, seat, *result, wind, *deal, *deeds, ranks[seat]))
    return rounds, seats


def _fields(rows: Record) -> dict[str, Any]:
    return {name: rows[name].copy() for name in rows.dtype.names}


def _of_columns(table: Table, columns: dict[str, Any]) -> pa.Table:
    return pa.table([columns[name] for name in table.column_names], schema=arrow_schema(table))


def _taken(rows: pa.Table, numbers: Any, *names: str) -> dict[str, Any]:
    return {name: rows[name].take(numbers) for name in names}


def _positions(played: Replay, rounds: pa.Table, seats: pa.Table) -> pa.Table:
    found, texts = _fields(played.notes.positions), played.notes.texts
    hidden, number = found["hidden"], found["round"]
    has_no_wait = hidden | (found["shanten"] > 0)
    columns = found | _taken(rounds, number, "game", "round", "round_wind")
    seat_rows = number * (len(seats) // len(rounds)) + found["seat"]
    columns |= _taken(seats, seat_rows, "outcome", "seat_wind") | {
        "riichi_seats": SEAT_SETS.take(found["riichi_seats"]),
        "discard": TILE_TEXTS.take(found["discard"]),
        "drawn": TILE_TEXTS.take(found["drawn"]),
        "best_discard": TILE_TEXTS.take(np.where(hidden, HIDDEN, found["best_discard"])),
        "tsumogiri": pa.array(found["tsumogiri"] == TSUMOGIRI, mask=found["tsumogiri"] == NOT_TOLD),
        "wait_shape": SHAPE_TEXTS.take(np.where(has_no_wait, len(SHAPES), found["wait_shape"])),
        "wait_points": pa.array(found["wait_points"], mask=has_no_wait),
    }
    for name in ("shanten", "ukeire", "best_shanten", "best_ukeire", "furiten"):
        columns[name] = pa.array(found[name], mask=hidden)
    for at, name in enumerate(POSITION_TEXTS):
        columns[name] = texts.column(at, ~hidden if name in ("hand", "waits", "after") else None)
    return _of_columns(tables.POSITIONS, columns)


def _call_row(move: int) -> Row:
    type, seat = moves.type_of(move), moves.seat_of(move)
    giver = moves.other_of(move) if type <= moves.OPEN_KAN else seat
    tile, consumed = NAMES[moves.tile_of(move)], mpsz(moves.consumed_by(move))
    return seat, moves.MELD_NAMES[type], tile, giver, consumed


def _calls(played: Replay, rounds: pa.Table) -> pa.Table:
    found = _fields(played.notes.calls)
    columns = found | _taken(rounds, found["round"], "game", "round")
    coded = pa.array(found["move"]).dictionary_encode()
    worded = replace(tables.CALLS, columns=tables.CALLS.columns[3:8])
    words = _of_rows(worded, map(_call_row, coded.dictionary.to_pylist()))
    return _of_columns(tables.CALLS, columns | _taken(words, coded.indices, *words.column_names))


def _threats(played: Replay, positions: pa.Table) -> pa.Table:
    found = _fields(played.notes.threats)
    columns = found | _taken(positions, found["position"], "game", "round", "step", "seat")
    columns |= _taken(positions, found["before"], "waits") | {
        "ready": pc.equal(positions["shanten"].take(found["before"]), 0),
        "safety": SAFETY_TEXTS.take(found["safety"]),
    }
    return _of_columns(tables.THREATS, columns)


def _of_one_kind(games: Sequence[Game], folder: str) -> list[pa.Table]:
    played = replay(games, folder, with_positions=True)
    round_rows, seat_rows = _round_rows(games, played)
    rounds, seats = _of_rows(tables.ROUNDS, round_rows), _of_rows(tables.ROUND_SEATS, seat_rows)
    positions = _positions(played, rounds, seats)
    return [
        _of_rows(tables.GAMES, map(_game_row, games)),
        _of_rows(tables.SEATS, (row for game in games for row in _seat_rows(game))),
        rounds,
        seats,
        _of_rows(tables.WINS, win_rows(games, played)),
        positions,
        _calls(played, rounds),
        _threats(played, positions),
    ]


def tables_of(games: Sequence[Game], folder: str) -> dict[str, pa.Table]:
    """The games of four players come first."""
    by_players = groupby(sorted(games, key=lambda game: -game.players), lambda game: game.players)
    pieces = [_of_one_kind(list(own), folder) for _, own in by_players]
    return {
        name: pa.concat_tables([own[at] for own in pieces] or [_of_rows(table, ())])
        for at, (name, table) in enumerate(tables.TABLES.items())
    }
