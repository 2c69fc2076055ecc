"""Measuring how the seats of a folder's games play. It reads only what format 1 has too."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import groupby
from typing import Any

import numpy as np
import polars as pl

from handtables import mahjong
from handtables.errors import InputError
from handtables.game.opponents import fitting, measures
from handtables.game.opponents.measures import (
    CHANGES,
    DRAWS,
    HANDS_LEFT,
    MEASURES,
    OFFERS,
    POINTS,
    TILE_CLASSES,
    WAIT_WEIGHTS,
    Grid,
    Measured,
)
from handtables.game.opponents.reading import IN_RIICHI, STATES, whole_set
from handtables.game.opponents.waits import SIGNS, Words, mask_of
from handtables.game.safety import shut_off
from handtables.logs.folder import LogsFolder, without
from handtables.logs.parts import Part
from handtables.logs.tables import FIRST_TABLES
from handtables.logs.tallies import Discard, Ending, Notes, Tally, note_round
from handtables.mahjong.batch import Batch
from handtables.store.locking import Progress
from handtables.support.printing import counted
from handtables.tiles.encoding import BY_NAME, NAMES, NORTH_TILE, kind_of
from handtables.tiles.hand import mpsz, read_kinds
from handtables.tiles.rules import COPIES, KINDS
from handtables.tiles.scoring.situation import WIND_LETTERS

Frames = Mapping[str, pl.DataFrame]

FEWEST_GAMES, FEWEST_WINS = 50, 30
# For each state. More would hardly move the weights.
MOST_WAITS = 30_000
KIND_BY_NAME = {name: kind_of(tile) for name, tile in BY_NAME.items() if name != "?"}
_KINDS = np.arange(KINDS)


def _whole_games(part: Part, withdrawn: Collection[str]) -> Iterator[tuple[int, Frames]]:
    """The finished ones that show every hand, by their number of players."""
    frames = {name: pl.DataFrame(without(part.read(name), withdrawn)) for name in FIRST_TABLES}
    hidden = frames["round_seats"].filter(pl.col("deal").is_null())
    games = frames["games"].filter("finished").join(hidden, "game", "anti")
    for (players,), own in games.group_by("players"):
        is_kept = pl.col("game").is_in(own["game"].implode())
        yield players, {name: rows.filter(is_kept) for name, rows in frames.items()}


def _winning(at: pl.DataFrame, players: int) -> Words:
    """For each discard, the mask of the waits that have a yaku."""
    found, wins = np.zeros(len(at), np.int64), []
    ready = at.filter(shanten=0).with_columns(has_riichi=pl.col("riichi") | pl.col("in_riichi"))
    columns = "row", "hand", "discard", "waits", "has_riichi", "wind", "prevailing"
    for row, hand, discard, waits, has_riichi, *winds in ready.select(columns).iter_rows():
        if has_riichi:
            found[row] = mask_of(read_kinds(waits))
            continue
        concealed, _, melds = hand.partition(" ")
        held = list(read_kinds(concealed))
        held.remove(KIND_BY_NAME[discard])
        wins += [
            (row, kind, f"{mpsz([*held, kind])} {melds}", NAMES[kind], *winds)
            for kind in read_kinds(waits)
        ]
    if wins:
        asked = pl.DataFrame(wins, ["row", "kind", "hand", "win", "seat", "round"], orient="row")
        scored = mahjong.scores(asked[:, 2:].with_columns(players=players))
        won = asked.filter(scored["points"].fill_null(0) > 0)
        np.bitwise_or.at(found, won["row"].to_numpy(), 1 << won["kind"].to_numpy())
    return found


def _endings(frames: Frames) -> dict[tuple[str, int], Ending]:
    wins, tenpai = defaultdict[Any, list[Any]](list), defaultdict[Any, list[bool]](list)
    won = frames["wins"].drop_nulls(["win", "points"])
    for game, round, *seats, tile, points in won[
        "game", "round", "seat", "from_seat", "win", "points"
    ].rows():
        wins[game, round].append((*seats, KIND_BY_NAME[tile], points))
    drawn = frames["round_seats"].filter(pl.col("outcome").is_in(["tenpai", "noten"]))
    for game, round, outcome in drawn["game", "round", "outcome"].rows():
        tenpai[game, round].append(outcome == "tenpai")
    rounds = frames["rounds"]["game", "round", "dealer", "round_wind", "indicators"].rows()
    return {
        (game, n): Ending(dealer, WIND_LETTERS.index(wind), shown, wins[game, n], tenpai[game, n])
        for game, n, dealer, wind, shown in rounds
    }


def _unseen(at: pl.DataFrame, players: int) -> Words:
    shown = at["seen"] + at["river"] + at["indicators"]
    concealed, outside = Batch.of(at["hand"], players, shown).counts(slice(0, len(at)))
    return whole_set(players) - concealed - outside


def _norths(at: pl.DataFrame, unseen: Words, players: int) -> pl.Series:
    """No column has a seat's norths at each discard. They come to sight just before it."""
    if players == 4:
        return pl.zeros(len(at), eager=True, dtype=pl.Int64)
    held = Batch.of(at["hand"], players, "").counts(slice(0, len(at)))
    shown = COPIES - unseen[:, NORTH_TILE] - sum(own[:, NORTH_TILE] for own in held)
    at = at.with_columns(shown=pl.Series(shown), is_north=pl.col("discard") == NAMES[NORTH_TILE])
    turned = pl.col("indicators").str.count_matches(NAMES[NORTH_TILE]).cast(pl.Int64)
    thrown = pl.col("is_north").cast(pl.Int64).cum_sum().shift(1, fill_value=0)
    aside = pl.col("shown") - turned - thrown
    at = at.with_columns(new=(aside - aside.shift(1, fill_value=0)).over("game", "round").clip(0))
    return at.select(pl.col("new").cum_sum().over("game", "round", "seat")).to_series()


def _discards(frames: Frames, players: int) -> tuple[pl.DataFrame, Words]:
    """With the game and the round before the fields of a `Discard`; and the unseen tiles."""
    winds = frames["round_seats"].select("game", "round", "seat", wind="seat_wind")
    winds = winds.join(
        frames["rounds"].select("game", "round", prevailing="round_wind"), ["game", "round"]
    )
    at = frames["positions"].join(winds, ["game", "round", "seat"], maintain_order="left")
    at = at.with_row_index("row")
    unseen = _unseen(at, players)
    return at.with_columns(
        kind=pl.col("discard").replace_strict(KIND_BY_NAME),
        drawn=pl.col("drawn").replace_strict(KIND_BY_NAME, default=-1),
        tsumogiri=pl.col("tsumogiri").fill_null(False),
        melds=pl.col("hand").str.replace(r"^\S*", ""),
        winning=_winning(at, players),
        norths=_norths(at, unseen, players),
    ).select("game", "round", *Discard._fields), unseen


def _bits(masks: Words) -> Words:
    return masks >> _KINDS & 1


class _Tallies:
    def __init__(self, players: int) -> None:
        self.players, self.games = players, 0
        self.of = {measure: Tally(measure) for measure in MEASURES}
        self.waits: list[list[Words]] = [[] for _ in STATES]

    def _add_offers(self, rows: Words, unseen: Words) -> None:
        row, state, period, safe, third, kind = np.hsplit(rows, 6)
        thirds = np.where(_bits(third), measures.SAFE_FROM_THIRD, measures.UNSAFE_FROM_THIRD)
        thirds, copies = np.where(third < 0, measures.NO_THIRD, thirds), unseen[row[:, 0]]
        suji = _bits(np.vectorize(shut_off)(safe, 0))
        cells = np.broadcast_arrays(state, thirds, suji, period, TILE_CLASSES)
        shares = copies / copies.sum(1, keepdims=True) * (1 - _bits(safe))
        self.of[OFFERS].add(np.array(cells), (kind == _KINDS) * (shares > 0), shares)

    def _add_draws(self, rows: Words, unseen: Words) -> None:
        row, period, kind = rows.T[..., None]
        copies = unseen[row[:, 0]]
        cells = np.broadcast_arrays(period, (copies - 1).clip(0), TILE_CLASSES)
        shares = copies / copies.sum(1, keepdims=True)
        self.of[DRAWS].add(np.array(cells), (kind == _KINDS) * (shares > 0), shares)

    def _add_changes(self, frames: Frames) -> None:
        wind = pl.col("round_wind").replace_strict(list(WIND_LETTERS), range(4))
        last = (wind.max().over("game").clip(0, 1) + 1) * self.players
        left = (last - wind * self.players - pl.col("dealer") - 1).clip(
            0, len(HANDS_LEFT.levels) - 1
        )
        rounds = frames["rounds"].select("game", "round", left=left)
        starts = frames["round_seats"].join(rounds, ["game", "round"])
        starts = starts.join(frames["seats"]["game", "seat", "final_score"], ["game", "seat"])
        change = pl.col("final_score") - pl.col("score")
        found = starts.select(pl.col("seat_wind") == "E", "left", change).drop_nulls()
        *cell, changes = found.cast(pl.Int64).to_numpy().T
        for side, sign in enumerate((1, -1)):
            self.of[CHANGES].add(np.array([0 * changes + side, *cell]), (sign * changes).clip(0))

    def add(self, frames: Frames) -> None:
        (at, unseen), endings, notes = _discards(frames, self.players), _endings(frames), Notes()
        for key, rows in groupby(at.iter_rows(), lambda row: row[:2]):
            note_round(notes, [Discard._make(row[2:]) for row in rows], endings[key], self.players)
        for measure, events in notes.events.items():
            columns = np.array(events).T
            self.of[measure].add(columns[:-1], columns[-1])
        for add, listed in ((self._add_offers, notes.offers), (self._add_draws, notes.draws)):
            for first in range(0, len(listed), 1 << 15):
                add(np.array(listed[first : first + (1 << 15)]), unseen)
        for kept, more in zip(self.waits, map(np.array, notes.waits), strict=True):
            if len(more) and sum(map(len, kept)) < MOST_WAITS:
                kept.append(np.hstack([unseen[more[:, 0]], more[:, 1:]]))
        self._add_changes(frames)
        self.games += len(frames["games"])

    def lack(self) -> str | None:
        by_hand = dict(zip(measures.HANDS, self.of[POINTS].samples.sum((1, 2, 3, 4)), strict=True))
        wins = {
            "in riichi": by_hand["riichi"],
            "with melds": by_hand["one meld"] + by_hand["more melds"],
        }
        if self.games < FEWEST_GAMES:
            games = counted(self.games, "finished game")
            return f"{games} with every hand shown, and it takes {FEWEST_GAMES}"
        for state, count in (
            (state, count) for state, count in wins.items() if count < FEWEST_WINS
        ):
            return f"{counted(count, 'win')} {state}, and it takes {FEWEST_WINS}"
        return None

    def _weights(self, state: int, start: np.ndarray) -> Grid:
        if not self.waits[state]:
            return Grid(start, np.zeros(len(SIGNS), np.int64))
        rows = np.vstack(self.waits[state])
        return fitting.wait_weights(rows[:, KINDS + 1 :], rows[:, :KINDS], rows[:, KINDS], start)

    def measured(self) -> Measured:
        """The other states' weights start from those of riichi, which has the most samples."""
        riichi = self._weights(IN_RIICHI, np.ones(len(SIGNS)))
        by_state = [*(self._weights(state, riichi.values) for state in range(IN_RIICHI)), riichi]
        grids = {WAIT_WEIGHTS: Grid(*map(np.array, zip(*by_state, strict=True)))}
        for measure, own in list(self.of.items())[1:]:
            grids[measure] = fitting.smoothed(measure, own.totals, own.weights, own.samples)
        return Measured(self.games, grids)


def measure(logs: LogsFolder, progress: Progress, remark: Progress) -> dict[int, Measured]:
    """For each number of players that has enough games."""
    tallies, parts = {players: _Tallies(players) for players in (4, 3)}, logs.checked_parts()
    for number, (part, withdrawn) in enumerate(parts.items(), 1):
        progress(f"Measuring part {number:,} of {len(parts):,}")
        for players, frames in _whole_games(part, withdrawn):
            tallies[players].add(frames)
    lacks = {
        n: f"for {n} players it has {lack}" for n, own in tallies.items() if (lack := own.lack())
    }
    if len(lacks) == len(tallies):
        most = max(tallies, key=lambda players: tallies[players].games)
        raise InputError(f"{logs.path} has too few games to measure: {lacks[most]}")
    for players in (players for players in lacks if tallies[players].games):
        remark(f"only the other games are measured, since {lacks[players]}")
    progress("Weighing the waits")
    return {players: own.measured() for players, own in tallies.items() if players not in lacks}
