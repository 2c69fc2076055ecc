"""The value of each win: the log's own where it has one, and else the scorer's."""

from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa

from handtables.logs import events
from handtables.logs.events import HIDDEN, NAMES, Game, Round, Win
from handtables.logs.mat import HAND, LAST_INDICATORS
from handtables.logs.replay import Replay
from handtables.mahjong.scoring import score_columns
from handtables.tiles.hand import mpsz, read_reds, read_tiles
from handtables.tiles.scoring.situation import WIND_LETTERS
from handtables.tiles.scoring.yaku import BONUSES, YAKU, YAKUMAN

Row = dict[str, Any]

ORDER = {yaku.name: place for place, yaku in enumerate(YAKU + BONUSES)}
COUNTED = {bonus.name for bonus in BONUSES}
# What each other seat pays for a counter.
COUNTER = 100
ROUND_FACTS = ["last", "wall", "interrupted", "replacement"]
SEAT_FACTS = ["hidden", "riichi_turn", "double", "ippatsu", "turns", "norths"]


def _shown_hand(win: Win, tile: int, melds: str) -> str | None:
    tiles = [*win.shown, *[tile] * (len(win.shown) % 3 == 1)]
    if not win.shown or HIDDEN in (tile, *tiles):
        return None
    text = "".join(NAMES[own] for own in tiles)
    return mpsz(read_tiles(text), read_reds(text)) + melds


def _situations(games: Sequence[Game], played: Replay) -> Iterator[tuple[Round, Win, Row]]:
    """Each win with the arguments of the scorer, and its key."""
    hands, indicators = (played.seat_texts.column(c).to_pylist() for c in (HAND, LAST_INDICATORS))
    ends, seats = played.rounds[ROUND_FACTS].tolist(), played.seats[SEAT_FACTS].tolist()
    rounds = ((game, *pair) for game in games for pair in enumerate(game.rounds))
    for at, (game, number, own) in enumerate(rounds):
        last, wall, interrupted, replacement = ends[at]
        kind, _, _, offered = events.parts_of(last)
        for win in own.wins:
            hidden, riichi_turn, double, ippatsu, turns, norths = seats[at][win.seat]
            tile, hand = win.tile if offered == HIDDEN else offered, hands[4 * at + win.seat]
            tsumo, rinshan = kind == events.DRAW, kind == events.DRAW and replacement
            row = {
                "key": (game.id, number, win.seat),
                "hand": _shown_hand(win, tile, hand) if hidden else hand,
                "win": None if tile == HIDDEN else NAMES[tile],
                "tsumo": tsumo,
                "riichi": riichi_turn > 0,
                "double_riichi": double,
                "ippatsu": ippatsu,
                "haitei": wall == 0 and kind <= events.DISCARD and not rinshan,
                "rinshan": rinshan,
                "chankan": kind == events.ADDED_KAN,
                "first_draw": tsumo and not turns and not interrupted,
                "seat": WIND_LETTERS[(win.seat - (own.dealer or 0)) % game.players],
                "round": WIND_LETTERS[own.wind or 0],
                "indicators": indicators[4 * at],
                "ura_indicators": "".join(NAMES[t] for t in win.ura if riichi_turn and t != HIDDEN),
                "norths": norths,
                "players": game.players,
                "rules": game.rules,
            }
            yield own, win, row


def _paid(own: Round, win: Win, players: int, scored: int | None) -> int | None:
    """Without counters. Of two winners only the nearest gets them, but not on every site."""
    deltas = win.deltas or (own.deltas if len(own.wins) == 1 else None)
    if not deltas:
        return None
    paid = -sum(delta for delta in deltas if delta < 0)
    less = paid - (own.counters or 0) * COUNTER * (players - 1)
    nearest = min(own.wins, key=lambda other: (other.seat - other.from_seat) % players)
    return scored if scored in (paid, less) else less if win is nearest else paid


def _yaku_text(yaku: dict[str, int], norths: int) -> str:
    # Tenhou counts extracted norths among the dora.
    if "north" not in yaku and 0 < norths <= yaku.get("dora", 0):
        yaku = yaku | {"dora": yaku["dora"] - norths, "north": norths}
    names = sorted((name for name in yaku if yaku[name]), key=lambda name: ORDER.get(name, -1))
    return " ".join(f"{name}:{yaku[name]}" if name in COUNTED else name for name in names)


def win_rows(games: Sequence[Game], played: Replay) -> Iterator[tuple[object, ...]]:
    if not (found := list(_situations(games, played))):
        return
    names = [name for name in found[0][2] if name != "key"]
    columns = {name: pa.array([row[name] for *_, row in found]) for name in names}
    scores = score_columns(columns, 4, "tenhou").to_pylist()
    for (own, win, row), scored in zip(found, scores, strict=True):
        points = win.points or _paid(own, win, row["players"], scored["points"]) or scored["points"]
        han = sum(win.yaku.values()) if win.yaku else win.han or scored["han"]
        is_yakuman = min(win.yaku.values()) >= YAKUMAN if win.yaku else scored["yakuman"]
        yield (
            *row["key"],
            win.from_seat,
            han,
            0 if is_yakuman else win.fu or scored["fu"],
            points,
            _yaku_text(win.yaku, row["norths"]) if win.yaku else scored["yaku"],
            row["hand"] and points is not None and points == scored["points"],
            row["hand"],
            row["win"],
            row["ura_indicators"],
        )
