"""What a hand has made on a board, and what it draws to. Its own cards must play a part."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import ACE, FIVE, RANKS, STANDARD
from handtables.cards.holdem import suits
from handtables.cards.holdem.hands import HANDS, MASKS, OF_CLASS, Weights
from handtables.cards.keys import CLUBS, DIGIT_BITS, Keys, rank_keys, sizes, suit_keys
from handtables.cards.ranking.classes import RANK_CEILING, hand_classes
from handtables.cards.ranking.kernel import Scorer

FLOP = 3
FIVE_CARDS = ("straight flush", "four of a kind", "full house", "flush", "straight")
PAIRS = ("set", "trips", "two pair", "overpair", "top pair", "pocket pair", "middle pair")
MADE = (*FIVE_CARDS, "the board", *PAIRS, "bottom pair", "underpair", "ace high", "nothing")
TO_STRAIGHTS = ("open-ended", "double gutshot", "gutshot")
DRAWS = (
    *(f"flush draw and {draw}" for draw in TO_STRAIGHTS),
    *("flush draw", *TO_STRAIGHTS, "backdoor flush", "none"),
)
BOARDS_AT_ONCE = 32


def rank_bits(cards: Keys) -> Keys:
    """A bit for each rank that is there."""
    present = np.bitwise_or.reduce(suit_keys(cards))
    return sum(((present >> DIGIT_BITS * n & 1) << n for n in range(len(RANKS))), 0 * cards)


@cache
def straights() -> Keys:
    """By `rank_bits`: the best straight, from 1 for the wheel; 0 for none."""
    every, found = np.arange(1 << len(RANKS)), np.zeros(1 << len(RANKS), np.int64)
    for number, ranks in enumerate(STANDARD.straights, 1):
        wanted = sum(1 << rank for rank in ranks)
        found[every & wanted == wanted] = number
    return found


@cache
def _five_card_hands() -> Keys:
    """By score: the place in `FIVE_CARDS`, or the one after them."""
    places = {name.replace(" ", "_"): at for at, name in enumerate(FIVE_CARDS)} | {"royal_flush": 0}
    found = np.full(RANK_CEILING, len(FIVE_CARDS))
    for rank, own in enumerate(hand_classes(), 1):
        found[RANK_CEILING - rank] = places.get(own.category, len(FIVE_CARDS))
    return found


def _first(conditions: list[NDArray[Any]]) -> Keys:
    """The place of the first that holds, or the one after them."""
    return np.select(conditions, list(range(len(conditions))), len(conditions))


def _made(scorer: Scorer, hands: Keys, boards: Keys) -> Keys:
    score, alone = scorer.score_masks(hands | boards), scorer.score_masks(boards)
    own, shown, counts = rank_bits(hands), rank_bits(boards), rank_keys(boards)
    is_pocket, paired = sizes(own) == 1, own & shown
    top, bottom = 1 << np.log2(shown).astype(np.int64), shown & -shown
    # In a rank key, the second bit of a digit is set for two or three cards, the third for four.
    has_quads, doubled = counts >> 2 & CLUBS != 0, rank_bits(counts >> 1 & CLUBS)
    category, is_own = _five_card_hands()[score], (score > alone) & ~has_quads
    return _first(
        [
            *(is_own & (category == at) for at in range(len(FIVE_CARDS))),
            category < len(FIVE_CARDS),
            is_pocket & (paired != 0),
            paired & doubled != 0,
            sizes(paired) == 2,
            is_pocket & (own > top),
            paired == top,
            is_pocket & (own > bottom),
            paired > bottom,
            paired == bottom,
            is_pocket,
            own >> ACE != 0,
        ]
    )


def _draws(hands: Keys, boards: Keys, made: Keys) -> Keys:
    """A draw counts only toward something better, and with a card to come."""
    may_draw, own, shown = sizes(boards) < FIVE, rank_bits(hands), rank_bits(boards)
    pairs = list(zip(map(sizes, suit_keys(hands)), map(sizes, suit_keys(boards)), strict=True))
    has_four = np.any([(held > 0) & (held + laid == FIVE - 1) for held, laid in pairs], axis=0)
    has_three = np.any([(held == 2) & (laid == 1) for held, laid in pairs], axis=0)
    to_flush = has_four & may_draw & (made > MADE.index("flush"))
    every, best = own | shown, straights()
    outs = sum((best[every | 1 << n] > best[shown | 1 << n]) << n for n in range(len(RANKS)))
    outs = outs * (may_draw & (made > MADE.index("the board")))
    # The two ends of four in a row lie five apart, with the ace also below the deuce.
    ladder = outs << 1 | outs >> ACE
    to_straights = [ladder & ladder >> FIVE != 0, sizes(outs) > 1, outs != 0]
    is_backdoor = has_three & (sizes(boards) == FLOP) & (made > MADE.index("flush"))
    return _first([*(to_flush & own for own in to_straights), to_flush, *to_straights, is_backdoor])


def hits(scorer: Scorer, weights: Weights, board: int, dead: int) -> Weights:
    """The weight of each outcome, as [made, draw]. With no board, it is over all flops."""
    boards, counts = np.array([board]), np.ones(1, np.int64)
    if not board:
        boards, counts = suits.runouts(dead, FLOP, suits.NAMINGS[: 1 if dead else None])
    if not board and not dead:
        # Over all flops, the hands of a class fare alike.
        weights = weights.copy()
        for alike in OF_CLASS.values():
            weights[alike] = weights[alike].mean()
    places, found = np.arange(len(HANDS))[weights > 0], np.zeros(len(MADE) * len(DRAWS))
    for start in range(0, len(boards), BOARDS_AT_ONCE):
        some, hands = boards[start : start + BOARDS_AT_ONCE, None], MASKS[places]
        made = _made(scorer, hands, some)
        ways = counts[start : start + BOARDS_AT_ONCE, None] * weights[places] * (some & hands == 0)
        outcomes = made * len(DRAWS) + _draws(hands, some, made)
        found += np.bincount(outcomes.ravel(), ways.ravel(), len(found))
    return found.reshape(len(MADE), len(DRAWS))
