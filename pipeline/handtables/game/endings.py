"""What ends a round or a game, what is then paid, and how the seats rank.

Scores go by seat number, from the first dealer. Kernels compile these functions too, so none of
them calls another.
"""

from typing import Any

from handtables.tiles.scoring.rule_sets import Rules

# A list, a tuple or an array.
Scores = Any

# What is paid in all at an exhaustive draw, for each seat but one.
FOR_TENPAI = 1000
# By the number of players: the score that somebody must have, where there are extra rounds.
TARGETS = (0, 0, 0, 40_000, 30_000)


def rank_of(scores: Scores, players: int, seat: int) -> int:
    """From 1. Of equal scores, the seat that dealt earlier ranks first."""
    rank = 1
    for other in range(players):
        rank += scores[other] > scores[seat] or (scores[other] == scores[seat] and other < seat)
    return rank


def hands_left(players: int, last_wind: int, round_wind: int, dealer: int) -> int:
    """With this one, if no dealer deals again. An extra round may always be the last."""
    return max((last_wind + 1 - round_wind) * players - dealer, 1)


def paid_at_draw(players: int, ready_seats: int, is_ready: bool) -> int:
    """What a seat gains at an exhaustive draw at which so many are ready."""
    if ready_seats % players == 0:
        return 0
    total = FOR_TENPAI * (players - 1)
    return total // ready_seats if is_ready else -total // (players - ready_seats)


def ends_game(
    rules: Rules,
    players: int,
    last_wind: int,
    round_wind: int,
    dealer: int,
    scores: Scores,
    dealer_stays: bool,
) -> bool:
    """After a win or an exhaustive draw, which leaves these scores. An abort ends no game."""
    leader, is_bust = 0, False
    for seat in range(players):
        leader = seat if scores[seat] > scores[leader] else leader
        is_bust |= scores[seat] < 0
    if is_bust and rules.ends_below_zero:
        return True
    extra_hands = round_wind * players + dealer + 1 - (last_wind + 1) * players
    is_decided = not rules.extra_rounds or scores[leader] >= TARGETS[players]
    if dealer_stays:
        return bool(extra_hands >= 0 and is_decided and leader == dealer and rules.dealer_stops)
    return bool(extra_hands >= (0 if is_decided else players))
