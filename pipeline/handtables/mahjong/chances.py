"""The search's answers as frames."""

from contextlib import suppress

import numpy as np
import polars as pl

from handtables.errors import HandError, InputError
from handtables.mahjong.batch import Batch
from handtables.support.jit import in_parallel
from handtables.tiles.hand import Hand, read_hand
from handtables.tiles.rules import MAX_TURNS, TILE_NAMES, TURNS, suits
from handtables.tiles.winning.search import Chances, chances

# Equal chances can differ by rounding; this many decimals decide a ranking.
DECIMALS = 12


def _check(name: str, value: float, lowest: int, highest: int) -> None:
    if value not in range(lowest, highest + 1):
        raise InputError(
            f"{name} is {value!r}; it must be a whole number from {lowest} to {highest}"
        )


def check_turn(turn: float, turns: int) -> None:
    _check("turns", turns, 1, MAX_TURNS)
    _check("turn", turn, 0, turns - 1)


def _names(found: Chances) -> list[str | None]:
    return [None if tile is None else TILE_NAMES[tile] for tile in found.discards]


def by_turn(hand: Hand, players: int, turns: int) -> pl.DataFrame:
    check_turn(0, turns)
    # A hand that must discard has drawn already.
    found, first = chances(hand, players, turns), int(hand.must_discard)
    return pl.DataFrame(
        [
            pl.Series(
                "discard", [n for n in _names(found) for _ in range(first, turns)], pl.String
            ),
            pl.Series("turn", np.tile(np.arange(first, turns), len(found.discards))),
            pl.Series("tenpai", found.tenpai[:, first:].ravel()),
            pl.Series("win", found.win[:, first:].ravel()),
        ]
    )


def ranked(
    hand: Hand, players: int, turn: int, turns: int
) -> list[tuple[str | None, float, float]]:
    """Discard, tenpai and win at one turn: the best win first, then tenpai, then tile order."""
    found = chances(hand, players, turns)
    rows = zip(
        _names(found), found.tenpai[:, turn].tolist(), found.win[:, turn].tolist(), strict=True
    )
    return sorted(rows, key=lambda row: (-round(row[2], DECIMALS), -round(row[1], DECIMALS)))


def win_chance(hand: str, turn: float, seen: str, players: int) -> float:
    check_turn(turn, TURNS)
    return ranked(read_hand(hand, players, seen), players, int(turn), TURNS)[0][2]


def best_at(batch: Batch, turn: int, turns: int) -> pl.DataFrame:
    check_turn(turn, turns)
    suits(batch.players)
    best: list[tuple[str | None, float | None, float | None]] = [(None, None, None)] * len(batch)

    def solve(rows: slice) -> None:
        for row in range(rows.start, rows.stop):
            hand = None
            with suppress(HandError):
                hand = batch.hand(row)
            if hand:
                best[row] = ranked(hand, batch.players, turn, turns)[0]

    in_parallel(solve, len(batch), chunk=4)
    schema = {"win_discard": pl.String, "tenpai": pl.Float64, "win": pl.Float64}
    return pl.DataFrame(best, schema, orient="row")
