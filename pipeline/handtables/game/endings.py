"""What is paid at a draw, which round comes next, what ends a game, and how the seats rank.

Scores go by seat number, from the first dealer. Kernels compile `rank_of`, `hands_left`,
`paid_at_draw` and `ends_game` too, so those call no other function.
"""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from handtables.tiles.scoring.rule_sets import Rules

# A list, a tuple or an array.
Scores = Any

# What is paid in all at an exhaustive draw, for each seat but one.
FOR_TENPAI = 1000
# By the number of players: the score that somebody must have, where there are extra rounds.
TARGETS = (0, 0, 0, 40_000, 30_000)


class RoundNumber(NamedTuple):
    """Such as East 1 with no counters, which starts a game."""

    wind: int = 0
    dealer: int = 0
    counters: int = 0


def rank_of(scores: Scores, players: int, seat: int) -> int:
    """From 1. Of equal scores, the seat that dealt earlier ranks first."""
    rank = 1
    for other in range(players):
        rank += scores[other] > scores[seat] or (scores[other] == scores[seat] and other < seat)
    return rank


def ranks_of(scores: Sequence[int]) -> list[int]:
    return [rank_of(scores, len(scores), seat) for seat in range(len(scores))]


def hands_left(players: int, last_wind: int, round_wind: int, dealer: int) -> int:
    """With this one, if no dealer deals again. An extra round may always be the last."""
    return max((last_wind + 1 - round_wind) * players - dealer, 1)


def paid_at_draw(players: int, ready_seats: int, is_ready: bool) -> int:
    """What a seat gains at an exhaustive draw at which so many are ready."""
    if ready_seats % players == 0:
        return 0
    total = FOR_TENPAI * (players - 1)
    return total // ready_seats if is_ready else -total // (players - ready_seats)


def deals_again(dealer: int, winners: Collection[int], ready: Collection[int] | None) -> bool:
    """`ready` has the seats that are so at an exhaustive draw. It is None after an abort."""
    return dealer in winners if winners else ready is None or dealer in ready


def next_round(players: int, number: RoundNumber, dealer_stays: bool, is_won: bool) -> RoundNumber:
    """Only a win that passes the deal on clears the counters."""
    winds, dealer = divmod(number.dealer + (not dealer_stays), players)
    counters = 0 if is_won and not dealer_stays else number.counters + 1
    return RoundNumber((number.wind + winds) % 4, dealer, counters)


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


def may_end(players: int, last_wind: int, number: RoundNumber, scores: Sequence[int]) -> bool:
    """Whether a game can end with this round under any rules. It leaves these scores."""
    return min(scores) < 0 or hands_left(players, last_wind, number.wind, number.dealer) == 1


def last_wind_played(
    players: int,
    rounds: Sequence[tuple[RoundNumber, Sequence[int] | None]],
    final_scores: Sequence[int] | None,
) -> int | None:
    """A game's length as its play tells it, from each round and the scores at its start.

    One that busts, or that may be either, is a half-game. None if it is still in East.
    """
    past_east = [scores for number, scores in rounds if number.wind]
    if not final_scores:
        return 1 if past_east else None
    if may_end(players, 1, rounds[-1][0], final_scores):
        return 1
    if not past_east:
        return 0
    # An east game goes on into South only while nobody has the target.
    first = past_east[0]
    return 0 if first and max(first) < TARGETS[players] <= max(final_scores) else 1
