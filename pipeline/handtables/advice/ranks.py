"""The mean final rank of a game that goes on. Kernels compile it too, so it calls nothing of ours.

It is 1 plus the chance that each other seat finishes higher. That chance is a logistic curve in the
gap between their scores, as wide as the measured changes from there to the game's end.
"""

from math import exp

from handtables.game.endings import Scores
from handtables.game.state import Record


def mean_rank(
    model: Record, players: int, hands_left: int, dealer: int, scores: Scores, seat: int
) -> float:
    """`dealer` deals the first of the hands that are left."""
    widths, rank = model["rank_widths"], 1.0
    width = widths[min(max(hands_left, 1), len(widths)) - 1]
    deals = max(hands_left - (seat - dealer) % players + players - 1, 0) // players
    for other in range(players):
        if other != seat:
            its_deals = max(hands_left - (other - dealer) % players + players - 1, 0) // players
            gap = scores[other] - scores[seat] + model["dealer_edge"] * (its_deals - deals)
            rank += 1 / (1 + exp(min(-gap / width, 50.0)))
    return rank
