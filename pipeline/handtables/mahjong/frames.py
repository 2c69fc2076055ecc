"""The two searches' answers as frames: one hand at every turn, or a column of hands at one."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import polars as pl

from handtables.errors import HandError, InputError
from handtables.game.alone import checked_norths, read_alone
from handtables.mahjong import lookups
from handtables.mahjong.advice import best_first
from handtables.mahjong.batch import Batch
from handtables.mahjong.chances import ranked
from handtables.mahjong.expectation import checked_upgrades, solved
from handtables.mahjong.turns import by_row, checked_turn, checked_turns, turn_by_row
from handtables.support.columns import Texts, read_hands
from handtables.support.jit import in_parallel
from handtables.tiles.encoding import name_of
from handtables.tiles.hand import Hand
from handtables.tiles.rules import suits
from handtables.tiles.scoring.rule_sets import Rules, rules_named
from handtables.tiles.winning.expected import Expected
from handtables.tiles.winning.search import chances

# What goes with a hand, and its default.
BESIDE = {"indicators": "", "seen": "", "river": "", "seat": "S", "round": "E"}
BEST_COLUMNS = {
    "score_discard": pl.String,
    "expected_score": pl.Float64,
    "best_win": pl.Float64,
    "declare_riichi": pl.Boolean,
    "upgrades": pl.Int8,
    "error": pl.String,
}


def chances_by_turn(hand: Hand, players: int, turns: int) -> pl.DataFrame:
    turns = checked_turns(turns)
    # A hand that must discard has drawn already.
    found, first = chances(hand, players, turns), int(hand.must_discard)
    return pl.DataFrame(
        [
            pl.Series(
                "discard",
                [name_of(n) for n in found.discards for _ in range(first, turns)],
                pl.String,
            ),
            pl.Series("turn", np.tile(np.arange(first, turns), len(found.discards))),
            pl.Series("tenpai", found.tenpai[:, first:].ravel()),
            pl.Series("win", found.win[:, first:].ravel()),
        ]
    )


def best_chances(batch: Batch, turn: object, turns: int) -> pl.DataFrame:
    turns = checked_turns(turns)
    own_turns = turn_by_row(turn, len(batch), turns)
    suits(batch.players)
    best: list[tuple[str | None, float | None, float | None]] = [(None, None, None)] * len(batch)

    def solve(rows: slice) -> None:
        for row in range(rows.start, rows.stop):
            hand = None
            with suppress(HandError):
                hand = batch.hand(row)
            if hand and (now := own_turns[row]) is not None:
                kind, tenpai, win = ranked(hand, batch.players, now, turns, batch.keep_red)[0]
                best[row] = name_of(kind), tenpai, win

    in_parallel(solve, len(batch), chunk=4)
    schema = {"win_discard": pl.String, "tenpai": pl.Float64, "win": pl.Float64}
    return pl.DataFrame(best, schema, orient="row")


def scores_by_turn(found: Expected) -> pl.DataFrame:
    # A hand that must discard has drawn already.
    turns = np.arange(found.discards != [None], found.win.shape[1])
    return pl.DataFrame(
        [
            pl.Series(
                "discard",
                [name for name in map(name_of, found.discards) for _ in range(len(turns))],
                pl.String,
            ),
            pl.Series("turn", np.tile(turns, len(found.discards))),
            *(
                pl.Series(name, getattr(found, name)[:, turns].ravel())
                for name in ("win", "score", "riichi")
            ),
        ]
    )


def _strings(name: str, values: Any, rows: int | None = None) -> list[str | None]:
    if isinstance(values, str):
        return [values] * (1 if rows is None else rows)
    column = read_hands(values)
    if not isinstance(column, Texts) or rows not in (None, len(column)):
        raise InputError(f"{name} must be one string, or a column of one for each hand")
    return list(column.array.to_pylist())


def best_scores(
    hands: Any,
    turn: object,
    beside: Mapping[str, Any],
    norths: object,
    upgrades: int,
    turns: int,
    players: int,
    rules: str | Rules,
    folder: str,
) -> pl.DataFrame:
    texts, rules = _strings("hands", hands), rules_named(rules)
    upgrades, turns = checked_upgrades(upgrades), checked_turns(turns)
    own_turns = by_row("turn", turn, len(texts), lambda one: checked_turn(one, turns))
    own_norths = by_row("norths", norths, len(texts), lambda one: checked_norths(one, players))
    columns = {name: _strings(name, values, len(texts)) for name, values in beside.items()}
    suits(players)
    best: list[tuple[object, ...]] = [(None,) * len(BEST_COLUMNS)] * len(texts)

    def solve(rows: slice) -> None:
        row, hand = rows.start, texts[rows.start]
        if hand is None or own_turns[row] is None:
            return
        try:
            now = checked_turn(own_turns[row], turns)
            own = {name: columns[name][row] or default for name, default in BESIDE.items()}
            position = read_alone(hand, players, rules, norths=own_norths[row] or 0, **own)
            found = solved(position, upgrades, turns, folder, True)
        except InputError as error:
            cause = error.cause if isinstance(error, HandError) else f"cannot be valued: {error}"
            best[row] = (*best[row][:-1], cause)
            return
        first = best_first(position, found, now, folder)[0].row
        values = (column[first, now].item() for column in (found.score, found.win, found.riichi))
        best[row] = (name_of(found.discards[first]), *values, found.upgrades, None)

    lookups.masks(folder, players)
    in_parallel(solve, len(texts), chunk=1)
    return pl.DataFrame(best, BEST_COLUMNS, orient="row")
