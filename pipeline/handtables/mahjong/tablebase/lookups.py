"""Hands' chances under the best play, read from the tablebase."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast

import numpy as np
import polars as pl
from numpy.typing import NDArray

from handtables.errors import HandtablesError, InputError
from handtables.mahjong.batch import CHUNK, Batch, Counts
from handtables.mahjong.turns import checked_turn, turn_by_row
from handtables.stages.mahjong_tablebase_keys import TABLEBASE
from handtables.store.folder import Folder
from handtables.store.large.key_lookups import Reader
from handtables.store.large.shelf import Shelf
from handtables.store.schema import CHANCE_DECIMALS
from handtables.support.jit import in_parallel
from handtables.tiles.encoding import TILES, as_discarded, name_of
from handtables.tiles.hand import Hand, counts, read_hand
from handtables.tiles.rules import FULL_HAND, KINDS, MAX_TURNS, TILE_NAMES, TURNS, tiles_in_play
from handtables.tiles.tablebase import keys_kernel
from handtables.tiles.tablebase.keys_kernel import COMPLETE, NO_KEY

SCALE = 10**CHANCE_DECIMALS
# Hands that share one pass over a turn's files; they take about 400 bytes each meanwhile.
PASS_ROWS = 1 << 20
NO_TURN = -1

Integers = NDArray[np.integer[Any]]


def reader_of(folder: str) -> Reader:
    return Reader(Shelf(Folder(Path(folder)), TABLEBASE))


def discards_and_keys(hands: Counts, players: int) -> tuple[Integers, Integers]:
    """Each hand's discards, and the keys that they leave: [hand, option]."""
    shape, numbering = (len(hands), FULL_HAND), keys_kernel.numbering(players)
    discards, keys = np.empty(shape, np.int8), np.empty(shape, np.int32)

    def fill(rows: slice) -> None:
        keys_kernel.keys_after_discards(hands[rows], numbering, discards[rows], keys[rows])

    in_parallel(fill, len(hands), CHUNK)
    return discards, keys


def drawing_size(tiles: Any) -> Any:
    """Of a hand after its discard, if it must make one."""
    return tiles // 3 * 3 + 1


def built_turns(reader: Reader, hand: Hand, players: int) -> list[int]:
    game = players, drawing_size(len(hand.concealed))
    return [partition[2] for partition in reader.parts if partition[:2] == game]


def by_discard(
    reader: Reader, hand: Hand, players: int, turns: list[int], plays_on: bool = False
) -> dict[int | None, list[float]]:
    """Each kind's chance at these turns. With `plays_on`, a complete hand does not win."""
    [discards], [keys] = discards_and_keys(np.array([counts(hand.concealed)], np.uint8), players)
    size, wanted = drawing_size(len(hand.concealed)), keys[keys >= 0]
    for turn in turns:
        reader.part((players, size, turn))
    if keys[-1] == COMPLETE and not plays_on:
        return {None: [1.0] * len(turns)}
    found = np.empty((len(wanted), len(turns)))

    def read(some: slice) -> None:
        for at in range(some.start, some.stop):
            found[:, at] = reader.take((players, size, turns[at]), wanted) / SCALE

    in_parallel(read, len(turns), TURNS // 2)
    kinds = [None if kind < 0 else kind for kind in discards[keys >= 0].tolist()]
    return dict(zip(kinds, found.tolist(), strict=True))


def at_turn(hand: Hand, players: int, turn: int, folder: str) -> dict[int | None, float]:
    """Each discarded kind's chance if the hand plays on. Nothing if that part is not built."""
    reader = reader_of(folder)
    if turn not in built_turns(reader, hand, players):
        return {}
    found = by_discard(reader, hand, players, [turn], plays_on=True)
    return {kind: win for kind, [win] in found.items()}


def by_turn(hand: Hand, players: int, folder: str) -> pl.DataFrame:
    reader = reader_of(folder)
    # A hand that must discard has drawn already.
    turns = [turn for turn in built_turns(reader, hand, players) if turn >= hand.must_discard]
    if not turns:
        raise reader.missing((players, drawing_size(len(hand.concealed)), 1))
    found = by_discard(reader, hand, players, turns)
    return pl.DataFrame(
        [
            pl.Series("discard", [name_of(kind) for kind in found for _ in turns], pl.String),
            pl.Series("turn", turns * len(found), pl.Int64),
            pl.Series("win", [win for own in found.values() for win in own]),
        ]
    )


def best_steps(
    reader: Reader, hands: Counts, reds: Integers, turns: Integers, players: int
) -> tuple[Integers, Integers]:
    """Each hand's best discard and its stored chance, or -1 where there is none."""
    discards, keys = discards_and_keys(hands, players)
    is_complete, has_turn = keys[:, -1] == COMPLETE, turns != NO_TURN
    keys[is_complete | ~has_turn] = NO_KEY
    steps = np.full(keys.shape, -1, np.int32)
    parts = drawing_size(hands.sum(axis=1, dtype=np.int16)) * TURNS + turns
    for part in np.unique(parts[keys[:, 0] >= 0]).tolist():
        wanted = (parts == part)[:, None] & (keys >= 0)
        steps[wanted] = reader.take((players, *divmod(part, TURNS)), keys[wanted])
    merits = steps
    if reds.any():
        goes: Any = as_discarded(cast(Any, discards.clip(0)), cast(Any, reds[:, None]))
        merits = TILES * steps.astype(np.int64) - goes
    best = np.arange(len(hands)), merits.argmax(axis=1)
    discard = np.where(steps[best] < 0, -1, discards[best])
    return discard, np.where(is_complete & has_turn, SCALE, steps[best])


def _turns(turn: object, rows: int) -> Integers:
    if isinstance(turn, str) or not isinstance(turn, Iterable):
        return np.full(rows, checked_turn(turn, TURNS), np.int16)
    by_row = turn_by_row(turn, rows, TURNS)
    return np.array([NO_TURN if own is None else own for own in by_row], np.int16)


def best_at(batch: Batch, turn: object, folder: str) -> tuple[Integers, NDArray[np.float64]]:
    """The discard, or -1; and the chance, or NaN for a bad or missing hand or turn."""
    turns, reader = _turns(turn, len(batch)), reader_of(folder)
    if not reader.parts:
        raise reader.shelf.not_built()
    absent = np.setdiff1d(range(KINDS), tiles_in_play(batch.players))
    discards, wins = np.empty(len(batch), np.int8), np.empty(len(batch))
    for start in range(0, len(batch), PASS_ROWS):
        rows = slice(start, min(start + PASS_ROWS, len(batch)))
        hands = batch.counts(rows)[0]
        hands[hands[:, absent].any(axis=1)] = 0
        reds = batch.red_discards(rows)
        discards[rows], steps = best_steps(reader, hands, reds, turns[rows], batch.players)
        wins[rows] = np.where(steps < 0, np.nan, steps / SCALE)
    return discards, wins


def best_frame(batch: Batch, turn: object, folder: str) -> pl.DataFrame:
    discards, wins = best_at(batch, turn, folder)
    names = pl.Series("discard", [None, *TILE_NAMES]).gather(discards + 1)
    return pl.DataFrame([names, pl.Series("win", wins, nan_to_null=True)])


def wins_or_refusals(
    hands: Any, turns: Any, players: Any, folder: str
) -> tuple[NDArray[np.float64], list[str | None]]:
    """For SQL, whose Arrow columns may mix the games, and which raises a row's refusal itself."""
    by_row, games = turns.to_numpy(), players.to_numpy()
    wins, refusals = np.full(len(games), np.nan), list[str | None]([None] * len(games))
    for game in np.unique(games).tolist():
        rows = np.flatnonzero((games == game) & np.isin(by_row, range(MAX_TURNS + 1)))
        try:
            wins[rows] = best_at(Batch.of(hands.take(rows), game), by_row[rows], folder)[1]
        except HandtablesError as error:
            return wins, [str(error)] * len(games)
    for row in np.flatnonzero(np.isnan(wins)).tolist():
        try:
            checked_turn(float(by_row[row]), TURNS)
            read_hand(hands[row].as_py(), int(games[row]))
        except InputError as error:
            refusals[row] = str(error)
    return wins, refusals
