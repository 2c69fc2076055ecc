"""The expected-score search's answers as frames."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from handtables.errors import HandError, InputError, require_text
from handtables.mahjong import lookups
from handtables.mahjong.chances import checked_turns, turn_by_row, whole_number
from handtables.support.columns import Texts, read_hands
from handtables.support.jit import in_parallel
from handtables.tiles.rules import KINDS, MAX_UPGRADES, suits
from handtables.tiles.scoring.rule_sets import Rules, rules_named
from handtables.tiles.scoring.situation import wind
from handtables.tiles.winning import expected as search
from handtables.tiles.winning.expected import KIND_NAMES, Expected, Position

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


def position_of(hand: str, beside: Mapping[str, str], players: int, rules: str | Rules) -> Position:
    require_text("indicators", beside["indicators"])
    seat, round_wind = (wind(name, beside[name]) for name in ("seat", "round"))
    tiles = beside["indicators"], beside["seen"], beside["river"]
    return search.read_position(hand, *tiles, seat, round_wind, players, rules_named(rules))


def _checked_upgrades(upgrades: object) -> int:
    return whole_number("upgrades", upgrades, 0, MAX_UPGRADES)


def solved(
    position: Position, upgrades: int, turns: int, folder: str, or_fewer: bool = False
) -> Expected:
    upgrades, turns = _checked_upgrades(upgrades), checked_turns(turns)
    tables, masks = (
        lookups.summaries(folder, position.players),
        lookups.masks(folder, position.players),
    )
    run = search.expected_within_reach if or_fewer else search.expected
    return run(position, upgrades, turns, tables, masks)


def name_of(kind: int | None) -> str | None:
    return None if kind is None else KIND_NAMES[kind]


def by_turn(found: Expected, must_discard: bool) -> pl.DataFrame:
    # A hand that must discard has drawn already.
    turns = np.arange(must_discard, found.win.shape[1])
    return pl.DataFrame(
        [
            pl.Series("discard", [name_of(k) for k in found.discards for _ in turns], pl.String),
            pl.Series("turn", np.tile(turns, len(found.discards))),
            *(
                pl.Series(name, getattr(found, name)[:, turns].ravel())
                for name in ("win", "score", "riichi")
            ),
        ]
    )


def best_first(found: Expected, turn: int) -> list[int]:
    """The rows by score, then chance. Of equal discards, a red five comes last."""

    def merit(row: int) -> tuple[float, float, bool]:
        is_red = (found.discards[row] or 0) >= KINDS
        return -round(found.score[row, turn], 6), -round(found.win[row, turn], 10), is_red

    return sorted(range(len(found.discards)), key=merit)


def _strings(name: str, values: Any, rows: int | None = None) -> list[str | None]:
    if isinstance(values, str):
        return [values] * (1 if rows is None else rows)
    column = read_hands(values)
    if not isinstance(column, Texts) or rows not in (None, len(column)):
        raise InputError(f"{name} must be one string, or a column of one for each hand")
    return list(column.array.to_pylist())


def best_at(
    hands: Any,
    turn: object,
    beside: Mapping[str, Any],
    upgrades: int,
    turns: int,
    players: int,
    rules: str | Rules,
    folder: str,
) -> pl.DataFrame:
    texts, rules = _strings("hands", hands), rules_named(rules)
    upgrades, turns = _checked_upgrades(upgrades), checked_turns(turns)
    by_row = turn_by_row(turn, len(texts), turns)
    columns = {name: _strings(name, values, len(texts)) for name, values in beside.items()}
    suits(players)
    best: list[tuple[object, ...]] = [(None,) * len(BEST_COLUMNS)] * len(texts)

    def solve(rows: slice) -> None:
        row, hand, now = rows.start, texts[rows.start], by_row[rows.start]
        if hand is None or now is None:
            return
        try:
            own = {name: columns[name][row] or default for name, default in BESIDE.items()}
            found = solved(position_of(hand, own, players, rules), upgrades, turns, folder, True)
        except InputError as error:
            cause = error.cause if isinstance(error, HandError) else f"cannot be valued: {error}"
            best[row] = (*best[row][:-1], cause)
            return
        first = best_first(found, now)[0]
        values = (column[first, now].item() for column in (found.score, found.win, found.riichi))
        best[row] = (name_of(found.discards[first]), *values, found.upgrades, None)

    lookups.masks(folder, players)
    in_parallel(solve, len(texts), chunk=1)
    return pl.DataFrame(best, BEST_COLUMNS, orient="row")
