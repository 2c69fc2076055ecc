"""The value of each win: the log's own where it has one, and else the scorer's."""

from collections.abc import Iterator, Sequence

import numpy as np

from handtables.game.start import HIDDEN_HAND
from handtables.game.state import Counts
from handtables.logs import wins_kernel
from handtables.logs.events import Game, Round, Win
from handtables.logs.replay import Replay
from handtables.logs.texts_kernel import Texts
from handtables.mahjong.scoring import yaku_texts
from handtables.tiles.encoding import HIDDEN, NAMES
from handtables.tiles.rules import FULL_HAND
from handtables.tiles.scoring.points import COUNTER
from handtables.tiles.scoring.yaku import YAKUMAN, yaku_text


def _filled_up(lists: Sequence[Sequence[int]]) -> Counts:
    rows = (bytes(tiles).ljust(FULL_HAND, HIDDEN_HAND[:1]) for tiles in lists)
    return np.frombuffer(b"".join(rows), np.uint8).reshape(-1, FULL_HAND)


def _paid(own: Round, win: Win, players: int, scored: int | None) -> int | None:
    """Without counters. Of two winners only the nearest gets them, but not on every site."""
    deltas = win.deltas or (own.deltas if len(own.wins) == 1 else None)
    if not deltas:
        return None
    paid = -sum(delta for delta in deltas if delta < 0)
    less = paid - (own.counters or 0) * COUNTER * (players - 1)
    return scored if scored in (paid, less) else less if win.seat == own.stick_winner else paid


def _told_yaku(yaku: dict[str, int], norths: int) -> str:
    # Tenhou counts extracted norths among the dora.
    if "north" not in yaku and 0 < norths <= yaku.get("dora", 0):
        yaku = yaku | {"dora": yaku["dora"] - norths, "north": norths}
    return yaku_text(yaku)


def win_rows(games: Sequence[Game], played: Replay) -> Iterator[tuple[object, ...]]:
    rounds = [(game, *pair) for game in games for pair in enumerate(game.rounds)]
    told = [(at, win) for at, (*_, own) in enumerate(rounds) for win in own.wins]
    if not told:
        return
    wins, hands = np.zeros(len(told), wins_kernel.WIN), Texts.room(1, len(told))
    wins[["round", "seat", "tile"]] = [(at, win.seat, win.tile) for at, win in told]
    winners = played.tables["seats"][["riichi_turn", "norths"]][wins["round"], wins["seat"]]
    ura = [
        [tile for tile in win.ura if tile != HIDDEN] if riichi_turn else []
        for (_, win), riichi_turn in zip(told, winners["riichi_turn"].tolist(), strict=True)
    ]
    shown = _filled_up([() if HIDDEN in win.shown else win.shown for _, win in told])
    wins_kernel.score_wins(played.tables, wins, shown, _filled_up(ura), hands, played.notes.spare)
    scored = zip(
        told,
        wins[["tile", "han", "fu", "yakuman", "points"]].tolist(),
        yaku_texts(wins["yaku"], wins["bonuses"], wins["points"] == 0).to_pylist(),
        hands.column(0, wins["is_known"].copy()).to_pylist(),
        winners["norths"].tolist(),
        ura,
        strict=True,
    )
    for (at, win), (tile, han, fu, yakuman, worth), yaku, hand, norths, own_ura in scored:
        game, number, own = rounds[at]
        points = win.points or _paid(own, win, game.players, worth or None) or worth or None
        is_yakuman = min(win.yaku.values()) >= YAKUMAN if win.yaku else yakuman
        yield (
            game.id,
            number,
            win.seat,
            win.from_seat,
            sum(win.yaku.values()) if win.yaku else win.han or han or None,
            0 if is_yakuman else win.fu or fu or None,
            points,
            _told_yaku(win.yaku, norths) if win.yaku else yaku,
            hand and points == worth,
            hand,
            None if tile == HIDDEN else NAMES[tile],
            "".join(NAMES[indicator] for indicator in own_ura),
        )
