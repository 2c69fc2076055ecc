"""What a player wants to know of each discard, beside its expected score."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.game.position import Position, hand_of
from handtables.mahjong import lookups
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


class Left(NamedTuple):
    """What the discard of a row of the search leaves, as counts."""

    row: int
    held: Counts
    outside: Counts
    shanten: int
    accepted: int
    ukeire: int


def _analyzed(hands: Counts, outside: Counts, players: int, folder: str) -> NDArray[np.int64]:
    out, reds = np.empty((UKEIRE + 1, len(hands)), np.int64), np.zeros(len(hands), np.int64)
    tables, masks = lookups.both(folder, players)
    ukeire_kernel.analyze(
        hands, np.broadcast_to(outside, hands.shape).copy(), reds, tables, masks, out
    )
    return out


def _gone(discard: int | None) -> tuple[int, ...]:
    return () if discard is None else (kind_of(discard),)


def shanten_of(position: Position, folder: str) -> int:
    held = np.array([counts(hand_of(position).concealed)], np.uint8)
    return int(_analyzed(held, 0 * held[0], position.players, folder)[: len(FORMS)].min())


def best_first(position: Position, found: Expected, turn: int, folder: str) -> list[Left]:
    """By score, then chance, shanten, ukeire and tile."""
    hand = hand_of(position)
    gone = np.array([counts(_gone(discard)) for discard in found.discards], np.uint8)
    held = np.array(counts(hand.concealed), np.uint8) - gone
    outside = np.array(counts(hand.outside), np.uint8) + gone
    after = [
        Left(row, held[row], outside[row], min(own[: len(FORMS)]), own[ACCEPTED], own[UKEIRE])
        for row, own in enumerate(_analyzed(held, outside, position.players, folder).T.tolist())
    ]

    def merit(left: Left) -> tuple[float, ...]:
        score, win = found.score[left.row, turn], found.win[left.row, turn]
        tile = found.discards[left.row] or 0
        return -round(score, 6), -round(win, 10), left.shanten, -left.ukeire, tile

    return sorted(after, key=merit)


def has_no_yaku(own: Advice, found: Expected) -> bool:
    """Whether a discard leaves live tiles and time enough to finish, and still cannot win.

    A ready hand is judged by its waits, which are all that counts at the last turn.
    """
    wins = found.win[list(map(name_of, found.discards)).index(own.discard)]
    return own.ukeire > 0 and own.shanten < len(wins) and not wins[0 if own.shanten else -1]


def advise(position: Position, found: Expected, turn: int, folder: str) -> list[Advice]:
    """Best first."""
    hand, one = hand_of(position), np.eye(KINDS, dtype=np.uint8)
    before, rows = max(shanten_of(position, folder), 0), []
    for row, held, outside, shanten, mask, ukeire in best_first(position, found, turn, folder):
        discard = found.discards[row]
        gone = _gone(discard)
        accepted = [tile for tile in range(KINDS) if mask >> tile & 1]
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
                ukeire=ukeire,
                furiten=shanten == 0 and not set(accepted).isdisjoint(kinds_of(hand.river) + gone),
                good_wait=good_wait,
                next_ukeire=next_ukeire,
            )
        )
    return rows
