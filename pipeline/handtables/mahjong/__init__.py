"""Answers for mahjong hands.

A column of hands is a list, or a Polars, pandas or Arrow column, of mpsz strings; or an (N, 34)
array of counts. Rows are numbered from 0.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from handtables.game.position import Position
from handtables.store.folder import Location, folder_path
from handtables.tiles.hand import read_hand
from handtables.tiles.rules import TURNS
from handtables.tiles.scoring.report import Score
from handtables.tiles.scoring.rule_sets import Rules
from handtables.tiles.shanten.answers import REFUSED as BAD
from handtables.tiles.shanten.answers import Discards
from handtables.tiles.shanten.blocks import Blocks, best_split

if TYPE_CHECKING:
    import polars as pl

__all__ = [
    "BAD",
    "Blocks",
    "Discards",
    "Position",
    "Rules",
    "Score",
    "accepted",
    "advise",
    "analyze",
    "best_chances",
    "best_scores",
    "blocks",
    "convert",
    "danger",
    "discards",
    "expected_scores",
    "needs",
    "play_on",
    "position",
    "score",
    "scores",
    "shanten",
    "tablebase_best",
    "tablebase_chances",
    "win_chances",
]

OnError = Literal["raise", "mark"]

# Modules are imported inside the functions, since numba and Polars load slowly.


@cache
def _one_hand() -> ModuleType:
    # An import statement in each call would take longer than the look-up.
    return import_module("handtables.mahjong.one_hand")


@overload
def shanten(
    hands: str, players: int = 4, tables: Location = None, *, on_error: OnError = "raise"
) -> int: ...
@overload
def shanten(
    hands: Iterable[Any], players: int = 4, tables: Location = None, *, on_error: OnError = "raise"
) -> Any: ...
def shanten(
    hands: Any, players: int = 4, tables: Location = None, *, on_error: OnError = "raise"
) -> Any:
    """An int for one hand, as mpsz or 34 counts. An int8 array for a column or (..., 34) counts.

    A bad hand raises `HandError`, or with `on_error="mark"` has the shanten `BAD`.
    """
    return _one_hand().shanten(hands, players, tables, on_error)


def accepted(
    hands: Iterable[Any], players: int = 4, tables: Location = None, *, on_error: OnError = "raise"
) -> NDArray[np.bool_]:
    """(..., 34) booleans: the tiles that lower the shanten of hands about to draw.

    With `on_error="mark"`, a bad hand accepts nothing. Every good one accepts something.
    """
    found: NDArray[np.bool_] = _one_hand().accepted(hands, players, tables, on_error)
    return found


def discards(
    hands: Iterable[Any],
    players: int = 4,
    seen: Iterable[Any] | None = "",
    tables: Location = None,
    *,
    on_error: OnError = "raise",
) -> Discards:
    """`.shanten`, `.ukeire` and `.accepted` after each discard, as (..., 34) arrays.

    `seen` is mpsz or counts, for all hands or for each. With `on_error="mark"`, a bad hand
    holds no tile.
    """
    found: Discards = _one_hand().discards(hands, players, seen, tables, on_error)
    return found


def analyze(
    hands: Iterable[Any],
    players: int = 4,
    seen: Iterable[Any] = "",
    tables: Location = None,
    *,
    river: Iterable[Any] = "",
    keep_red: bool = False,
) -> pl.DataFrame:
    """Shanten by form, best discard, accepted tiles and ukeire, a row for each hand.

    For a hand that must discard, the accepted tiles are those after its best discard. A bad hand
    has its cause in `error` and nothing else. `seen` and `river` are mpsz strings or columns.
    With `keep_red`, of two equal discards the one that is no red five is taken.
    """
    from handtables.mahjong import batch

    return batch.analyze(batch.Batch.of(hands, players, seen, river, keep_red), folder_path(tables))


def convert(tiles: Any, to: str, source: str | None = None) -> Any:
    """Tiles in another form: `mpsz`, `mjai` names, Tenhou's `ids136`, `ids34` or 34 `counts`.

    Their order is kept. Numbers need their `source`. The last two forms have no red fives.
    """
    from handtables.tiles.text import conversion

    return conversion.convert(tiles, to, source)


def position(
    hand: str,
    *,
    indicators: str = "",
    seat: str = "S",
    round: str = "E1",
    turn: int | None = None,
    wall: int | None = None,
    river: str = "",
    right: str = "",
    across: str = "",
    left: str = "",
    seen: str = "",
    offered: str = "",
    offered_by: str = "left",
    norths: int = 0,
    scores: Iterable[int] | str | None = None,
    counters: int = 0,
    sticks: int = 0,
    players: int = 4,
    rules: str | Rules = "tenhou",
    length: str = "south",
    drawn: str = "",
    called: str = "",
    offered_as: str = "discard",
    declares: bool = False,
    rinshan: bool = False,
    over: bool = False,
    order: str = "",
    turns: str = "",
    passed: str = "",
    calls: str = "",
    ippatsu: str = "",
    double_riichi: str = "",
) -> Position:
    """All that one player sees. An impossible one raises `InputError`, which names the argument.

    An opponent is a river in order, then melds: `1z 9m 2p_ 4s* 7z_ [555z]`. `*` marks the riichi
    tile, `_` a drawn tile thrown straight back, and `^` one that was called. It needs no tables.
    The arguments from `order` on are for what the rivers leave open, and are seldom typed.
    """
    given = dict(locals())
    from handtables.game.typed import read_position

    return read_position(given)


def danger(position: Position, opponents: Location = None) -> pl.DataFrame:
    """`opponent, tile, ready, if_ready, deal_in, points, reason` for each opponent and each tile.

    The chances are measured, not exact: in our own self-play, or in the games of `opponents`, a
    file that `handtables logs measure` wrote. It needs no tables.
    """
    from handtables.mahjong import dangers

    return dangers.frame(position, opponents)


def advise(
    position: Position,
    effort: str = "normal",
    opponents: Location = None,
    tables: Location = None,
    *,
    length: str | None = None,
    notes: bool = True,
    placement: Iterable[float] | str | None = None,
) -> pl.DataFrame:
    """A row for each legal action, best first: by `rank` if scores are known, else by `value`.

    `effort` is `quick`, `normal` or `deep`, and bounds the work. `length` overrules the game's.
    The figures come from a model on measured play: ours, or that of the file `opponents`. Without
    `notes` the column `note` is null, and the answer comes sooner. `placement` is what each final
    place is worth; it adds that column, which then decides the order.
    """
    import polars as pl

    from handtables.advice.placement import read_placement
    from handtables.game.position import with_length
    from handtables.mahjong.advising import Adviser
    from handtables.mahjong.models import checked_position

    position = position if length is None else with_length(checked_position(position), length)
    adviser = Adviser(folder_path(tables), effort, opponents, read_placement(placement))
    rows = adviser.rows(position, notes)
    types = [pl.String] * 3 + [pl.Float64] * 6 + [pl.Int8, pl.Int16, pl.String, pl.Float64]
    return pl.DataFrame(list(map(pl.Series, adviser.columns, zip(*rows, strict=True), types)))


def needs(position: Position, tables: Location = None) -> pl.DataFrame:
    """The least win that ends the round in each place above the seat's own, or better. It is exact.

    A row for each `rank` and `way`: `tsumo`, or the side of a ron. `points` leaves out counters and
    sticks, though both count toward the place. It is null, like `han` and `fu`, if no win will do.
    """
    import polars as pl

    from handtables.game.needs import Need
    from handtables.mahjong import needing

    types = pl.Int8, pl.String, pl.Int32, pl.Int8, pl.Int16
    schema = dict(zip(Need._fields, types, strict=True))
    return pl.DataFrame(needing.needs(position, folder_path(tables)), schema, orient="row")


def play_on(position: Position, move: str, draw: str = "", tables: Location = None) -> Position:
    """The position after a move, such as `discard 4s`, `chi 3m 45m` or `pass`, and the next draw.

    The other seats' discards in between are left untold. A chi or a pon takes no draw.
    """
    from handtables.mahjong.onward import played_on

    return played_on(position, move, draw, folder_path(tables))


def blocks(hand: str, players: int = 4, tables: Location = None) -> Blocks:
    """A best split into melds, partial melds, pair and spare tiles. It needs no tables."""
    return best_split(read_hand(hand, players), players)


def win_chances(
    hand: str,
    players: int = 4,
    seen: str = "",
    turns: int = TURNS,
    tables: Location = None,
    *,
    river: str = "",
) -> pl.DataFrame:
    """`discard, turn, tenpai, win` for each discard that keeps shanten. It needs no tables.

    `discard` is null for a hand about to draw, and for a complete hand, whose chances are 1.
    `river` is the player's own discards: not live, and already counted by the turn.
    """
    from handtables.mahjong import frames

    return frames.chances_by_turn(read_hand(hand, players, seen, river), players, turns)


def best_chances(
    hands: Iterable[Any],
    turn: int | Iterable[Any],
    players: int = 4,
    seen: Iterable[Any] = "",
    turns: int = TURNS,
    tables: Location = None,
    *,
    river: Iterable[Any] = "",
    keep_red: bool = False,
) -> pl.DataFrame:
    """`win_discard, tenpai, win` of the discard that wins most often, a row for each hand.

    `turn` is a number or a column. It runs on every core. A bad or missing hand gives nulls;
    `analyze` has the cause.
    """
    from handtables.mahjong import batch, frames

    return frames.best_chances(batch.Batch.of(hands, players, seen, river, keep_red), turn, turns)


def tablebase_chances(hand: str, players: int = 4, tables: Location = None) -> pl.DataFrame:
    """`discard, turn, win` with the best play, for every discard and every turn that is built.

    The rows are as in `win_chances`. The tablebase knows nothing of seen or melded tiles.
    """
    from handtables.mahjong.tablebase import lookups

    return lookups.by_turn(read_hand(hand, players), players, folder_path(tables))


def tablebase_best(
    hands: Iterable[Any],
    turn: int | Iterable[Any],
    players: int = 4,
    tables: Location = None,
    *,
    keep_red: bool = False,
) -> pl.DataFrame:
    """`discard, win` of the best play, a row for each hand. `turn` is a number or a column.

    A bad or missing hand gives nulls; `analyze` has the cause.
    """
    from handtables.mahjong import batch
    from handtables.mahjong.tablebase import lookups

    column = batch.Batch.of(hands, players, keep_red=keep_red)
    return lookups.best_frame(column, turn, folder_path(tables))


def expected_scores(
    hand: str,
    *,
    indicators: str = "",
    seat: str = "S",
    round: str = "E",
    seen: str = "",
    river: str = "",
    norths: int = 0,
    upgrades: int = 1,
    turns: int = TURNS,
    players: int = 4,
    rules: str | Rules = "tenhou",
    tables: Location = None,
) -> pl.DataFrame:
    """`discard, turn, win, score, riichi` for one player who wins by self-draw and plays best.

    `upgrades` is how many draws may improve the hand without lowering shanten, or step back. With
    one or more, every discard is listed. A hand too far from ready for that raises `HandError`.
    """
    from handtables.game.alone import read_alone
    from handtables.mahjong import expectation, frames

    beside = {"indicators": indicators, "seen": seen, "river": river, "seat": seat, "round": round}
    position = read_alone(hand, players, rules, norths=norths, **beside)
    found = expectation.solved(position, upgrades, turns, folder_path(tables))
    return frames.scores_by_turn(found)


def best_scores(
    hands: Iterable[Any],
    turn: int | Iterable[Any],
    *,
    indicators: Iterable[Any] = "",
    seat: Iterable[Any] = "S",
    round: Iterable[Any] = "E",
    seen: Iterable[Any] = "",
    river: Iterable[Any] = "",
    norths: int | Iterable[Any] = 0,
    upgrades: int = 1,
    turns: int = TURNS,
    players: int = 4,
    rules: str | Rules = "tenhou",
    tables: Location = None,
) -> pl.DataFrame:
    """`score_discard, expected_score, best_win, declare_riichi, upgrades, error` for each hand.

    It runs on every core. A hand too far from ready gets fewer upgrades, as its row says. A turn
    past the last is valued as the last.
    """
    from handtables.mahjong import frames

    beside = {"indicators": indicators, "seen": seen, "river": river, "seat": seat, "round": round}
    return frames.best_scores(
        hands, turn, beside, norths, upgrades, turns, players, rules, folder_path(tables)
    )


def score(
    hand: str,
    win: str,
    *,
    tsumo: bool = False,
    riichi: bool = False,
    double_riichi: bool = False,
    ippatsu: bool = False,
    haitei: bool = False,
    rinshan: bool = False,
    chankan: bool = False,
    first_draw: bool = False,
    seat: str = "S",
    round: str = "E",
    indicators: str = "",
    ura_indicators: str = "",
    norths: int = 0,
    counters: int = 0,
    sticks: int = 0,
    players: int = 4,
    rules: str | Rules = "tenhou",
) -> Score:
    """The yaku, han, fu and payments of a hand, with or without its winning tile `win`.

    A hand that cannot win like this raises `HandError`. It needs no tables.
    """
    given = dict(locals())
    from handtables.mahjong import scoring

    return scoring.score_one(given)


def scores(frame: Any, players: int = 4, rules: str | Rules = "tenhou") -> pl.DataFrame:
    """`han, fu, yakuman, points, yaku, error` for each row, on every core.

    `frame` is a Polars, pandas or Arrow table, or a dict of columns, named like the arguments of
    `score`. Only `hand` and `win` are required. A null is the argument's default.
    """
    import polars as pl

    from handtables.mahjong import scoring

    table = scoring.score_columns(scoring.columns_of(frame), players, rules)
    return pl.DataFrame(
        [pl.Series(name, table[name].combine_chunks()) for name in table.column_names]
    )
