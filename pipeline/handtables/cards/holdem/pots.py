"""The main pot and the side pots."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handtables.cards.holdem.hands import Weights


def side_pots(put_in: Sequence[float], dead: float = 0) -> Iterator[tuple[float, list[int]]]:
    """The size of each, and who paid into it. What nobody matched is a pot for its owner alone."""
    for below, level in pairwise(sorted({0, *put_in})):
        players = [at for at, chips in enumerate(put_in) if chips >= level]
        yield (level - below) * len(players) + dead * (below == 0), players


def winnings(put_in: Sequence[float], merits: NDArray[Any], dead: float = 0) -> Weights:
    """As [player, case], like `merits`. The highest merit takes a pot, and equal ones share it."""
    won = np.zeros(merits.shape)
    for size, players in side_pots(put_in, dead):
        is_best = merits[players] == merits[players].max(axis=0)
        won[players] += size * is_best / is_best.sum(axis=0)
    return won
