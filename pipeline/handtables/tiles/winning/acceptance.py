"""Win probability from acceptance counts: a hand passes through one stage for each shanten.

    p_i(t+1) = (1 - h_i) p_i(t) + h_(i-1) p_(i-1)(t),    h_i = min(1, a_i / (S - t))

p_i is the chance to be at stage i, which accepts a_i of the S unseen tiles. With replacement, S
stands for S - t.
"""

import numpy as np
from numpy.typing import NDArray


def win_probabilities(
    accepted: NDArray[np.int64], draws: int, unseen: int, replacement: bool
) -> NDArray[np.float64]:
    """The chance to have won after 1 to `draws` draws, as [hand, draw], from [stage, hand]."""
    stages, hands = accepted.shape
    chances = np.zeros((stages + 1, hands))
    chances[0] = 1
    won = np.empty((hands, draws))
    for drawn in range(draws):
        leaving = chances[:-1] * np.minimum(1, accepted / (unseen - drawn * (not replacement)))
        chances[:-1] -= leaving
        chances[1:] += leaving
        won[:, drawn] = chances[-1]
    return np.minimum(won, 1)
