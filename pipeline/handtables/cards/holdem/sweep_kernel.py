"""Every showdown of some ranges, board by board.

The hands of all ranges but the last are gone through as *deals*. The last range is never gone
through for a deal: its weight below each score is kept in all and for each card, so that the hands
which a deal blocks can be taken off. One with two blocked cards is taken off twice, and put back.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import RANKS, STANDARD, SUITS
from handtables.cards.keys import CLUBS, DIGIT_BITS, Keys
from handtables.cards.ranking.classes import RANK_CEILING
from handtables.cards.ranking.kernel import Scores
from handtables.support.bits import count_bits, has_bit, low_bits, not_negative, word
from handtables.support.jit import kernel, step

Floats = NDArray[np.float64]

# A row of weights has one for each card, and then their total. It is padded for the vector unit.
ALL = len(STANDARD.cards)
ROW = ALL + 4
WORDS = RANK_CEILING // 64
RANK_COUNT, SUIT_COUNT = len(RANKS), len(SUITS)


class Hands(NamedTuple):
    """Of all ranges in a row. Those of the last start at `first_of_last`."""

    first_of_last: int
    masks: Keys
    weights: Floats
    highs: Keys
    lows: Keys
    ranks: Keys  # a column of `Boards.plain`
    suited: Keys  # [suit, hand]: a bit for each rank that it holds of that suit


class Deals(NamedTuple):
    """`twice[starts[d] : starts[d + 1]]` are the last range's hands made of the cards of deal d."""

    hands: Keys  # [deal, player]
    masks: Keys
    weights: Floats
    starts: Keys
    twice: Keys


class Boards(NamedTuple):
    masks: Keys
    counts: Keys  # the boards that each stands for
    ranks: Keys  # a row of `plain`
    plain: Scores  # with no flush
    flushes: Scores  # by a bit for each rank; 0 for fewer than five

    def some(self, part: slice) -> "Boards":
        return Boards(self.masks[part], self.counts[part], self.ranks[part], *self[3:])


class Room(NamedTuple):
    scores: Keys
    marks: Keys  # a bit for each score that the last range has
    lower: Keys  # the bits that are set in earlier words
    below: Floats  # [level, ROW]: a level is a place among those scores

    @staticmethod
    def of(hands: Hands) -> "Room":
        sizes = len(hands.masks), WORDS, WORDS
        below = np.empty((len(hands.masks) - hands.first_of_last + 1) * ROW)
        return Room._make((*(np.empty(size, np.int64) for size in sizes), below))


@step
def score(hands: Hands, boards: Boards, board: int, scores: Keys) -> None:
    """0 for a hand that shares a card with the board."""
    cards, suit, shown = boards.masks[board], 0, 0
    for own in range(SUIT_COUNT):
        if count_bits(cards >> own & CLUBS) > 2:
            suit = own
            for rank in range(RANK_COUNT):
                shown |= has_bit(cards, DIGIT_BITS * rank + own) << rank
    plain, suited = boards.plain[boards.ranks[board]], hands.suited[suit]
    for hand in range(len(scores)):
        flush = word(boards.flushes[not_negative(shown | suited[hand])])
        best = max(word(plain[not_negative(hands.ranks[hand])]), flush)
        scores[hand] = best * (hands.masks[hand] & cards == 0)


@step
def level(room: Room, own: int) -> int:
    at = not_negative(own >> 6)
    return word(room.lower[at]) + count_bits(low_bits(room.marks[at], own & 63))


@step
def pile_up(hands: Hands, room: Room) -> int:
    """Fill `below`. Its last row has the whole range, and is returned."""
    scores, below, levels = room.scores, room.below, 0
    for at in range(WORDS):
        room.marks[at] = 0
    for hand in range(hands.first_of_last, len(scores)):
        mark = scores[not_negative(hand)]
        room.marks[not_negative(mark >> 6)] |= 1 << (mark & 63)
    for at in range(WORDS):
        room.lower[at] = levels
        levels += count_bits(room.marks[at])
    for at in range((levels + 1) * ROW):
        below[at] = 0
    for hand in range(hands.first_of_last, len(scores)):
        own = not_negative(hand)
        row, weight = (level(room, scores[own]) + 1) * ROW, hands.weights[own] * (scores[own] > 0)
        below[not_negative(row + hands.highs[own])] += weight
        below[not_negative(row + hands.lows[own])] += weight
        below[not_negative(row + ALL)] += weight
    for at in range(levels * ROW):
        below[at + ROW] += below[at]
    return levels * ROW


@step
def blocked(below: Floats, row: int, high: int, low: int) -> float:
    return float(below[not_negative(row + high)] + below[not_negative(row + low)])


@kernel
def sweep(
    hands: Hands,
    deals: Deals,
    boards: Boards,
    room: Room,
    won: Floats,
    met: Floats,
    owners: Keys,
    by_board: Floats,
) -> None:
    """Add to each dealt hand the weight of its showdowns, and of its shares of their pots.

    If `by_board` has rows, they get these sums instead: the shares by the hands' `owners`, and
    last the weight.
    """
    scores, below, players = room.scores, room.below, deals.hands.shape[1]
    for board in range(len(boards.masks)):
        score(hands, boards, board, scores)
        top = pile_up(hands, room)
        for deal in range(len(deals.masks)):
            if deals.masks[deal] & boards.masks[board]:
                continue
            best = sharers = 0
            for player in range(players):
                best = max(best, scores[not_negative(deals.hands[deal, player])])
            under = level(room, best) * ROW
            upto = under + ROW * has_bit(room.marks[not_negative(best >> 6)], best & 63)
            worse, no_better = below[not_negative(under + ALL)], below[not_negative(upto + ALL)]
            every = below[not_negative(top + ALL)]
            for player in range(players):
                hand = not_negative(deals.hands[deal, player])
                high, low, sharers = (
                    hands.highs[hand],
                    hands.lows[hand],
                    sharers + (scores[hand] == best),
                )
                worse -= blocked(below, under, high, low)
                no_better -= blocked(below, upto, high, low)
                every -= blocked(below, top, high, low)
            for at in range(deals.starts[deal], deals.starts[deal + 1]):
                hand = not_negative(deals.twice[not_negative(at)])
                worse += hands.weights[hand] * (scores[hand] < best)
                no_better += hands.weights[hand] * (scores[hand] <= best)
                every += hands.weights[hand]
            weight = deals.weights[deal] * boards.counts[board]
            share = (no_better + worse / sharers) / (sharers + 1)
            for player in range(players):
                hand = not_negative(deals.hands[deal, player])
                won[hand] += weight * share * (scores[hand] == best)
                met[hand] += weight * every
        for hand in range(len(won) if len(by_board) else 0):
            by_board[board, owners[hand]] += won[hand]
            by_board[board, players] += met[hand] / players
            won[hand] = met[hand] = 0
