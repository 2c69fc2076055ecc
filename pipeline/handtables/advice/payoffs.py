"""The outlook of each way in which a round can end, and what the final rank takes from measures."""

from math import log, sqrt

import numpy as np

from handtables.advice.opponents.measures import CHANGES, Measured
from handtables.advice.opponents.waits import Floats
from handtables.advice.outlook import FU_PLACES, HANS, HOLDS, outlooks
from handtables.tiles.rules import FULL_HAND

# Another seat's win has one of these base points. Its mean is rounded to one of so many.
USUAL_BASES = np.array([240, 320, 480, 640, 960, 1280, 1920, 2000, 3000, 4000, 8000])
BASES, MEANS = len(USUAL_BASES), 96
MIDDLING_WIN = 5200
# It is paid by the seat itself, by all, or by a third seat.
FROM_THE_SEAT, FROM_ALL, FROM_A_THIRD = range(3)

# The first axis is whether the seat has declared riichi, or how it holds its hand.
PAYOFFS = np.dtype(
    [
        ("standing", "i8"),  # a hash of all that these depend on
        ("indicators", "i8"),  # and of what `wins` depends on besides
        ("rank_now", "f8"),
        ("weighted_now", "f8"),  # by the placement
        ("odds", "f8", 3),  # room for those of the other seats to finish higher
        ("changes", "i8", 4),  # room for those of the scores, by seat number
        ("after", "i8", 4),
        ("dora", "f8", FULL_HAND + 1),  # room for the chances of so many
        ("is_over", "i8"),  # whether the latest ending ends the game
        ("latest", *outlooks(1)),
        ("by_han", *outlooks(2, 2, HANS, FU_PLACES)),  # the seat's ron and tsumo, with all its han
        ("wins", *outlooks(len(HOLDS), 2, HANS, FU_PLACES)),  # without riichi and hidden dora
        ("theirs", *outlooks(2, 3, 3, BASES)),  # by opponent and payer
        ("stick", *outlooks(1)),  # what one more adds to a middling win
        ("aborted", *outlooks(2)),
        ("exhausted", *outlooks(2, 16)),  # by the mask of the ready seats, from the seat itself
    ]
)


def spreads(win_spread: float) -> Floats:
    """As [mean, usual base]: the chances, which lie around the mean on a scale of logarithms."""
    gaps = np.log(USUAL_BASES / np.geomspace(100, 12_000, MEANS)[:, None]) / win_spread
    weights = np.exp(-np.square(gaps) / 2)
    chances: Floats = weights / weights.sum(1, keepdims=True)
    return chances


def rank_widths(measured: Measured, players: int) -> Floats:
    """By the hands left: of the logistic curve that fits the mean size of a gap's change."""
    sizes: Floats = measured[CHANGES].sum(0).mean(0)
    return sizes * (sqrt(2 * players / (players - 1)) / (2 * log(2)))


def dealer_edge(measured: Measured) -> float:
    """What a turn as the dealer is worth, as the last two hands show it."""
    gains, losses = measured[CHANGES]
    return float(np.diff((gains - losses)[:, :2].mean(1)).item())
