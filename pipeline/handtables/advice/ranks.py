"""The final place in a game that goes on. Kernels compile these too, so they call nothing of ours.

The chance that another seat finishes higher is a logistic curve in the gap between their scores, as
wide as the measured changes from there to the game's end.
"""

from math import exp
from typing import Any

from handtables.game.endings import Scores
from handtables.game.state import Record

# A list or an array, with a figure for each other seat.
Odds = Any


def fill_odds(
    model: Record, players: int, hands_left: int, dealer: int, scores: Scores, seat: int, odds: Odds
) -> None:
    """That each other seat finishes above this one. `dealer` deals the first hand that is left."""
    widths = model["rank_widths"]
    width = widths[min(max(hands_left, 1), len(widths)) - 1]
    deals = max(hands_left - (seat - dealer) % players + players - 1, 0) // players
    for place in range(players - 1):
        other = (seat + place + 1) % players
        its_deals = max(hands_left - (other - dealer) % players + players - 1, 0) // players
        gap = scores[other] - scores[seat] + model["dealer_edge"] * (its_deals - deals)
        odds[place] = exp(min(max(gap / width, -50.0), 50.0))


def mean_rank(players: int, odds: Odds) -> float:
    rank = 1.0
    for other in range(players - 1):
        rank += odds[other] / (1 + odds[other])
    return rank


def mean_weighted_rank(players: int, odds: Odds, placement: Record) -> float:
    """By inclusion and exclusion over the sets of seats that it finishes above.

    The odds give those chances if places are handed out from the first down (Plackett and Luce), or
    from the last up. Each way favours its own end, so this is the mean of the two.
    """
    total = 0.0
    for others in range(1 << players - 1):
        size, above, below = 0, 1.0, 1.0
        for other in range(players - 1):
            if others >> other & 1:
                size, above, below = size + 1, above + odds[other], below + 1 / odds[other]
        total += placement["from_last"][size] / above + placement["from_first"][size] / below
    return total / 2
