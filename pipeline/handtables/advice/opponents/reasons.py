"""Why a tile is as safe as it is against an opponent, in a player's words."""

from itertools import product

import numpy as np

from handtables.advice.opponents.view import EARLY_ONES, FLUSH, LAST, RIICHI_STATE, SEAT, STALE
from handtables.advice.opponents.waits import Words
from handtables.game.safety import NUMBERS, half_suji, shut_off
from handtables.game.state import Record
from handtables.tiles.rules import KINDS, MELDS
from handtables.tiles.scoring.yaku import CHARACTERS, DRAGONS, HONORS, TERMINALS, WINDS

_BITS, _FEW = 1 << np.arange(KINDS), np.arange(3)[:, None]


def _reasons(seat: Record, by_unseen: list[int], absent: int) -> dict[str, int]:
    """Each with the kinds that it holds for. A kind takes the first."""
    clues, (gone, last, two) = seat["clues"].tolist(), by_unseen
    river, passed, state = (int(seat[name]) for name in ("river", "passed", "state"))
    safe, flush, in_riichi = river | passed, clues[FLUSH], state == RIICHI_STATE
    suji, triplets, has_four_melds = (
        shut_off(safe, 0),
        int(seat["triplets"]),
        int(seat["melds"] == MELDS),
    )
    return {
        "not in this game": absent,
        "in their river": river,
        "passed since the riichi": passed * in_riichi,
        "passed since their last discard": passed,
        "passed since their hand changed": clues[STALE],
        "the third dragon": DRAGONS & ~gone & ~triplets * ((triplets & DRAGONS).bit_count() == 2),
        "the fourth wind": WINDS & ~gone & ~triplets * ((triplets & WINDS).bit_count() == 3),
        "none left to wait on": gone * has_four_melds,
        "a single wait, beside four melds": -has_four_melds,
        "the last honour": HONORS & gone,
        "an honour, one unseen": HONORS & last,
        "an honour, two unseen": HONORS & two,
        "a live honour": HONORS,
        "in no run": CHARACTERS * bool(absent),
        "outside a flush": ~flush * bool(flush),
        "suji of the riichi tile": suji & half_suji(clues[LAST]) * in_riichi,
        "suji": suji,
        "behind a wall": shut_off(safe, gone),
        "one-chance": shut_off(safe, gone | last),
        "half suji": half_suji(safe),
        "in their flush": flush,
        "outside an early discard": _outside(clues[EARLY_ONES]),
        "not suji": NUMBERS,
    }


def _outside(discards: int) -> int:
    """The 1 to 3 that lie one or two below these numbers, and the 7 to 9 that lie above."""
    return _LOW & (discards >> 1 | discards >> 2) | _LOW << 6 & (discards << 1 | discards << 2)


_LOW = sum(0b111 << 9 * suit for suit in range(3))
_PLAIN = list(_reasons(np.zeros(1, SEAT)[0], [0] * 3, 0))
REASONS = (*_PLAIN, *(f"{reason}; dora" for reason in _PLAIN))
_PROVED = _PLAIN.index("passed since their last discard")


def reasons_of(view: Record) -> Words:
    """Places in REASONS, as [opponent, kind]."""
    by_unseen, players = ((view["unseen"] == _FEW) @ _BITS).tolist(), int(view["players"])
    absent, seats = CHARACTERS & ~TERMINALS if players == 3 else 0, view["seats"]
    masks = np.array([[*_reasons(seats[n], by_unseen, absent).values()] for n in range(1, players)])
    places: Words = (masks[:, None] & _BITS[:, None]).astype(bool).argmax(2)
    for row, kind in product(range(len(places)), view["dora"].nonzero()[0].tolist()):
        places[row, kind] += len(_PLAIN) * (places.item(row, kind) > _PROVED)
    return places
