"""The most likely weights of the signs, for the real waits of some games."""

import numpy as np

from handtables.advice.opponents import waits_kernel
from handtables.advice.opponents.measures import Grid
from handtables.advice.opponents.view import SEAT
from handtables.advice.opponents.waits import MASSES, SIGN_COUNT, Floats, Words
from handtables.game.state import Record
from handtables.tiles.rules import KINDS

# A ready hand as one discarder saw it, and the mask of the kinds that it could win on.
SAMPLE = np.dtype([("seat", SEAT), ("unseen", "i8", KINDS), ("winning", "i8")])
# How firmly a sign's weight is held to its start, and in how many steps the weights are found.
FIRMNESS, STEPS, SAMPLES_AT_ONCE = 3.0, 9, 500


def chances_and_slopes(samples: Record, weights: Floats, shown: Words) -> tuple[Floats, Floats]:
    """As [sample, kind], and [sign, sample and kind]."""
    chances, slopes = np.zeros((len(samples), KINDS)), np.zeros((SIGN_COUNT, len(samples), KINDS))
    waits_kernel.find_slopes(samples, weights, np.zeros(MASSES), chances, slopes, shown)
    return chances, slopes.reshape(SIGN_COUNT, -1)


def wait_weights(samples: Record, start: Floats) -> Grid:
    """By Fisher's scoring. Where the samples tell little, the weights stay near `start`."""
    logs = np.log(start)
    for _ in range(STEPS):
        pull, firmness = FIRMNESS * (np.log(start) - logs), FIRMNESS * np.eye(SIGN_COUNT)
        shown = np.zeros(SIGN_COUNT, np.int64)
        for first in range(0, len(samples), SAMPLES_AT_ONCE):
            some = samples[first : first + SAMPLES_AT_ONCE]
            chances, slopes = chances_and_slopes(some, np.exp(logs), shown)
            chances = chances.clip(0, 0.9)
            is_won = (some["winning"][:, None] >> np.arange(KINDS) & 1) * (chances > 0)
            pull += slopes @ ((is_won - chances) / (1 - chances)).ravel()
            firmness += slopes * (chances / (1 - chances)).ravel() @ slopes.T
        logs = logs + np.linalg.solve(firmness, pull).clip(-1, 1)
    return Grid(np.exp(logs), shown)
