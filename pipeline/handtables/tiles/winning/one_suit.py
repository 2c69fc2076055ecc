"""The win chances of hands of a single suit, under free play.

    V(t) = V(t+1) + sum_i (4 - held_i) (W_i(t+1) - V(t+1)) / (unseen - t),    V(18) = 0

W_i is 1 if rank i completes the hand, and else the best V after drawing it and discarding.
"""

import numpy as np
from numpy.typing import NDArray

from handtables.tiles.rules import COPIES, FULL_HAND, NUMBERS, TURNS
from handtables.tiles.shanten.one_suit import Rows, figures, neighbours, shanten
from handtables.tiles.shanten.patterns import patterns


def win_grid(unseen: int) -> tuple[Rows, NDArray[np.float64]]:
    """The 13-tile patterns, and their win chances as [pattern, turn].

    Any draw from the suit may be kept and any tile discarded; other draws are thrown back.
    """
    counts, tiles = patterns(NUMBERS).counts, figures()["tiles"]
    drawing, discarding = np.flatnonzero(tiles == FULL_HAND - 1), np.flatnonzero(tiles == FULL_HAND)
    draws, discards = neighbours(drawing, +1), neighbours(discarding, -1)
    live = COPIES - counts[:, drawing]
    is_complete = shanten()[discarding] == -1
    chance, by_turn = np.zeros(len(tiles)), np.empty((len(drawing), TURNS))
    for turn in reversed(range(TURNS)):
        # A missing tile's "discard" is the hand itself, so its later value must not compete.
        chance[discarding] = 0
        chance[discarding] = np.where(is_complete, 1, chance[discards].max(axis=0))
        gain = (live * (chance[draws] - chance[drawing])).sum(axis=0)
        chance[drawing] += gain / (unseen - turn)
        by_turn[:, turn] = chance[drawing]
    return drawing, by_turn
