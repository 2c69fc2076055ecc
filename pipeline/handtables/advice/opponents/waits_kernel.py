"""Each tile's chance to be what a ready hand waits on: count the waits, then weigh them.

    mass(w) = ways(w) * the weights of the signs that w shows      0 if w would be furiten
    chance(tile) = sum of mass(w) over the w that win on it / sum of mass(w) * the tile's own signs

ways(w) counts how the unseen tiles can make up the wait w, and beside melds what it would be
worth (melds_kernel.py). A wait, or a tile, shows a sign where the sign's pattern for it meets that
clue of the seat. `masses` has the waits, and then the tiles.
"""

import numpy as np
from numpy.typing import NDArray

from handtables.advice.opponents.melds_kernel import weigh_by_worth
from handtables.advice.opponents.view import BEFORE, LAST, RIICHI_STATE, STALE
from handtables.advice.opponents.view_kernel import safe_against
from handtables.advice.opponents.waits import (
    CLUE_OF,
    FIRST_PAIRS,
    HELD,
    MOST_MELDS,
    NEEDS,
    PATTERNS,
    SIGN_COUNT,
    WAIT_COUNT,
    WAIT_OF,
    WINNING,
    Floats,
    Words,
)
from handtables.game.state import Record
from handtables.support.bits import has_bit, lowest_index, not_negative, without_lowest, word
from handtables.support.jit import kernel, routine, step
from handtables.tiles.rules import KINDS, MELDS

# These tell nothing once the hand has changed.
PASSING_CLUES = 1 << LAST | 1 << BEFORE | 1 << STALE


@step
def _count(safe: int, melds: int, unseen: Words, masses: Floats) -> None:
    gone = 0
    for kind in range(KINDS):
        gone |= (unseen[kind] == 0) << kind
        masses[WAIT_COUNT + kind] = 1
    for wait in range(WAIT_COUNT):
        one, other = word(HELD[wait, 0]), word(HELD[wait, 1])
        ways = 1 if one < 0 else unseen[one] * (1 if other < 0 else unseen[other] - (one == other))
        is_ruled_out = safe & word(WINNING[wait]) | gone & word(NEEDS[wait])
        masses[wait] = 0 if is_ruled_out or melds > MOST_MELDS[wait] else ways


@routine
def weigh_waits(
    seat: Record, is_later: int, unseen: Words, weights: Floats, masses: Floats, chances: Floats
) -> None:
    """`is_later` asks about a turn at which its hand may have changed. The masses become shares."""
    has_changed = is_later and seat.state != RIICHI_STATE
    _count(word(seat.river) if has_changed else safe_against(seat), seat.melds, unseen, masses)
    if seat.melds:
        weigh_by_worth(seat, unseen, masses)
    for sign in range(SIGN_COUNT):
        clue, weight = word(seat.clues[CLUE_OF[sign]]), weights[sign]
        if clue and not (has_changed and has_bit(PASSING_CLUES, word(CLUE_OF[sign]))):
            for pair in range(word(FIRST_PAIRS[sign]), word(FIRST_PAIRS[sign + 1])):
                is_shown = clue & word(PATTERNS[not_negative(pair)])
                masses[not_negative(WAIT_OF[not_negative(pair)])] *= weight if is_shown else 1.0
    total = 1e-300
    for wait in range(WAIT_COUNT):
        total += masses[wait]
    for kind in range(KINDS):
        chances[kind] = 0
    for wait in range(WAIT_COUNT):
        masses[wait] *= 1 / total
        kinds = word(WINNING[wait])
        while kinds:
            chances[lowest_index(kinds)] += masses[wait]
            kinds = without_lowest(kinds)
    # Beside four melds there is one wait, and no other at once.
    for kind in range(KINDS if seat.melds < MELDS else 0):
        chances[kind] = min(chances[kind] * masses[WAIT_COUNT + kind], 1)


@step
def _add_slopes(seat: Record, sign: int, masses: Floats, chances: Floats, slopes: Floats) -> bool:
    """Returns whether any possible wait or tile shows the sign."""
    share, is_sample = 0.0, False
    for pair in range(word(FIRST_PAIRS[sign]), word(FIRST_PAIRS[sign + 1])):
        wait = word(WAIT_OF[pair])
        if not seat.clues[CLUE_OF[sign]] & word(PATTERNS[pair]):
            continue
        if wait >= WAIT_COUNT:
            slopes[wait - WAIT_COUNT] += seat.melds < MELDS
            is_sample |= chances[wait - WAIT_COUNT] > 0
            continue
        kinds, share = word(WINNING[wait]) if masses[wait] else 0, share + masses[wait]
        while kinds:
            kind, kinds = lowest_index(kinds), without_lowest(kinds)
            factor = masses[WAIT_COUNT + kind] if seat.melds < MELDS else 1.0
            slopes[kind] += masses[wait] * factor / chances[kind]
    for kind in range(KINDS):
        slopes[kind] -= share
    return is_sample or share > 0


@kernel
def find_slopes(
    samples: Record,
    weights: Floats,
    masses: Floats,
    chances: Floats,
    slopes: Floats,
    shown: NDArray[np.int64],
) -> None:
    """Fill `chances[sample, kind]`, and the slopes of their logarithms by those of the weights.

    `slopes[sign, sample, kind]` is zeroed. `shown` counts the samples of each sign.
    """
    for number in range(len(samples)):
        seat = samples[number].seat
        weigh_waits(seat, 0, samples[number].unseen, weights, masses, chances[number])
        for sign in range(SIGN_COUNT):
            shown[sign] += _add_slopes(seat, sign, masses, chances[number], slopes[sign, number])
