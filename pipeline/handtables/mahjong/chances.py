"""The search's answers as frames."""

from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any, cast

import numpy as np
import polars as pl

from handtables.errors import HandError, InputError
from handtables.mahjong.batch import Batch
from handtables.support.jit import in_parallel
from handtables.tiles.hand import Hand
from handtables.tiles.rules import MAX_TURNS, TILE_NAMES, TURNS, suits
from handtables.tiles.winning.search import Chances, chances

# Equal chances can differ by rounding; this many decimals decide a ranking.
DECIMALS = 12


def whole_number(name: str, value: Any, lowest: int, highest: int) -> int:
    """8.0 will do for 8."""
    if not isinstance(value, Real | Decimal) or value not in range(lowest, highest + 1):
        raise InputError(
            f"{name} is {value!r}; it must be a whole number from {lowest} to {highest}"
        )
    return int(cast(float, value))


def checked_turns(turns: object) -> int:
    return whole_number("turns", turns, 1, MAX_TURNS)


def checked_turn(turn: object, turns: int) -> int:
    return whole_number("turn", turn, 0, turns - 1)


def turn_by_row(turn: object, rows: int, turns: int) -> list[int | None]:
    """From one number, or from a column in which a turn may be missing."""
    if isinstance(turn, str) or not isinstance(turn, Iterable):
        return [checked_turn(turn, turns)] * rows
    given = [value.as_py() if hasattr(value, "as_py") else value for value in turn]
    if len(given) != rows:
        raise InputError("turn must be one number, or a column of one for each hand")
    return [
        None
        if value is None or value != value
        else whole_number(f"row {row}: turn", value, 0, turns - 1)
        for row, value in enumerate(given)
    ]


def _names(found: Chances) -> list[str | None]:
    return [None if tile is None else TILE_NAMES[tile] for tile in found.discards]


def by_turn(hand: Hand, players: int, turns: int) -> pl.DataFrame:
    turns = checked_turns(turns)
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
    hand: Hand, players: int, turn: int, turns: int, keep_red: bool = False
) -> list[tuple[str | None, float, float]]:
    """Discard, tenpai and win at one turn: the best win first, then tenpai, then tile order."""
    found = chances(hand, players, turns)
    rows = zip(
        _names(found), found.tenpai[:, turn].tolist(), found.win[:, turn].tolist(), strict=True
    )
    red = hand.red_discards if keep_red else {}
    return sorted(rows, key=lambda r: (-round(r[2], DECIMALS), -round(r[1], DECIMALS), r[0] in red))


def win_chance(hand: Hand, players: int, turn: float) -> float:
    return ranked(hand, players, checked_turn(turn, TURNS), TURNS)[0][2]


def best_at(batch: Batch, turn: object, turns: int) -> pl.DataFrame:
    turns = checked_turns(turns)
    by_row = turn_by_row(turn, len(batch), turns)
    suits(batch.players)
    best: list[tuple[str | None, float | None, float | None]] = [(None, None, None)] * len(batch)

    def solve(rows: slice) -> None:
        for row in range(rows.start, rows.stop):
            hand = None
            with suppress(HandError):
                hand = batch.hand(row)
            if hand and (now := by_row[row]) is not None:
                best[row] = ranked(hand, batch.players, now, turns, batch.keep_red)[0]

    in_parallel(solve, len(batch), chunk=4)
    schema = {"win_discard": pl.String, "tenpai": pl.Float64, "win": pl.Float64}
    return pl.DataFrame(best, schema, orient="row")
