"""What a player wants to know of each discard, beside its expected score."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.game.position import Position, hand_of
from handtables.mahjong import lookups
from handtables.mahjong.expectation import best_first
from handtables.tiles.encoding import BY_NAME, kind_of, name_of
from handtables.tiles.hand import counts, kinds_of, mpsz
from handtables.tiles.rules import COPIES, FORMS, KINDS
from handtables.tiles.shanten import ukeire_kernel
from handtables.tiles.shanten.lookup_kernel import Counts
from handtables.tiles.shanten.ukeire_kernel import ACCEPTED, UKEIRE
from handtables.tiles.winning.expected import Expected

# A wait is good with more live tiles than this.
POOR_WAIT = 4


class Advice(NamedTuple):
    """`good_wait` is for 1-shanten, and `next_ukeire` for any hand that is not ready."""

    discard: str | None
    score: float
    win: float
    riichi: bool
    shanten: int
    steps_back: bool
    accepted_tiles: str
    kinds: int
    ukeire: int
    furiten: bool
    good_wait: float | None
    next_ukeire: float | None

    @property
    def kind(self) -> int | None:
        return None if self.discard is None else kind_of(BY_NAME[self.discard])


def _analyzed(hands: Counts, outside: Counts, players: int, folder: str) -> NDArray[np.int64]:
    out, reds = np.empty((UKEIRE + 1, len(hands)), np.int64), np.zeros(len(hands), np.int64)
    tables, masks = lookups.both(folder, players)
    ukeire_kernel.analyze(hands, np.tile(outside, (len(hands), 1)), reds, tables, masks, out)
    return out


def shanten_of(position: Position, folder: str) -> int:
    held = np.array([counts(hand_of(position).concealed)], np.uint8)
    return int(_analyzed(held, 0 * held[0], position.players, folder)[: len(FORMS)].min())


def advise(position: Position, found: Expected, turn: int, folder: str) -> list[Advice]:
    """Best first."""
    hand, one = hand_of(position), np.eye(KINDS, dtype=np.uint8)
    before, rows = max(shanten_of(position, folder), 0), []
    for row in best_first(found, turn):
        discard = found.discards[row]
        gone = () if discard is None else (kind_of(discard),)
        held = np.array(counts(hand.concealed), np.uint8) - np.array(counts(gone), np.uint8)
        outside = np.array(counts(hand.outside + gone), np.uint8)
        [now] = _analyzed(held[None], outside, position.players, folder).T.tolist()
        shanten = min(now[: len(FORMS)])
        accepted = [tile for tile in range(KINDS) if now[ACCEPTED] >> tile & 1]
        live = COPIES - held.astype(int) - outside
        draws = [tile for tile in accepted if live[tile] > 0]
        good_wait = next_ukeire = None
        if shanten > 0 and draws:
            later = _analyzed(held + one[draws], outside, position.players, folder)[UKEIRE]
            next_ukeire = float(np.average(later, weights=live[draws]))
            if shanten == 1:
                good_wait = float(np.average(later > POOR_WAIT, weights=live[draws]))
        rows.append(
            Advice(
                discard=name_of(discard),
                score=found.score[row, turn].item(),
                win=found.win[row, turn].item(),
                riichi=found.riichi[row, turn].item(),
                shanten=shanten,
                steps_back=shanten > before,
                accepted_tiles=mpsz(accepted),
                kinds=len(accepted),
                ukeire=now[UKEIRE],
                furiten=shanten == 0 and not set(accepted).isdisjoint(kinds_of(hand.river) + gone),
                good_wait=good_wait,
                next_ukeire=next_ukeire,
            )
        )
    return rows
