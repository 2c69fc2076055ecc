"""The exact equity of ranges: what `sweep_kernel.py` is given, and when it would take too long."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from math import comb, prod
from typing import NamedTuple

import numpy as np

from handtables.cards.decks import FIVE, RANKS, STANDARD, SUITS
from handtables.cards.holdem import suits
from handtables.cards.holdem.hands import HANDS, MASKS, Weights
from handtables.cards.holdem.next_card import CARDS, by_card
from handtables.cards.holdem.sweep_kernel import Boards, Deals, Hands, Room, sweep
from handtables.cards.keys import Keys, multisets, one_of_each, rank_keys
from handtables.cards.ranking.evaluator import Evaluator
from handtables.cards.ranking.kernel import Scores
from handtables.support.jit import in_parallel

# Work is counted in hands on a board, of which a core does about a hundred million a second.
MOST_WORK, WORK_A_TASK, WORK_A_BOARD = 1_000_000_000, 400_000, 100
MOST_DEALS = 2_000_000

_HIGHS, _LOWS = np.array(HANDS).T.copy()
_PAIRS, _RANKS = np.unique(rank_keys(MASKS), return_inverse=True)
_SUITED = np.array(
    [
        sum((cards % len(SUITS) == suit) << cards // len(SUITS) for cards in (_HIGHS, _LOWS))
        for suit in range(len(SUITS))
    ]
)


class Shares(NamedTuple):
    """For each hand of one range: the weight of its showdowns, and of its shares of their pots."""

    met: Weights
    won: Weights


@cache
def _scores(evaluator: Evaluator) -> tuple[Keys, Scores, Scores]:
    """The rank keys of boards; and `plain` and `flushes`, as in `Boards`."""
    keys, ranks = multisets(range(len(RANKS)), FIVE, len(SUITS)), np.arange(len(RANKS))
    in_suit = (np.arange(1 << len(RANKS))[:, None] >> ranks & 1) @ one_of_each(range(len(RANKS)))
    plain = evaluator.look_up(_PAIRS[:, None] + keys, 0, False).T
    flushes = evaluator.look_up(in_suit, 0, True)
    return keys, np.ascontiguousarray(plain, np.int16), flushes.astype(np.int16)


def boards_of(evaluator: Evaluator, masks: Keys, counts: Keys) -> Boards:
    keys, plain, flushes = _scores(evaluator)
    return Boards(masks, counts, keys.searchsorted(rank_keys(masks)), plain, flushes)


def hands_of(places: Keys, weights: Weights, first_of_last: int) -> Hands:
    facts = (own.take(places, -1) for own in (_HIGHS, _LOWS, _RANKS, _SUITED))
    return Hands._make((first_of_last, MASKS[places], weights, *facts))


def _deals(places: Sequence[Keys], hands: Hands) -> Deals:
    """`places` has each range's hands, as places in `HANDS`."""
    chosen, first = np.arange(len(places[0]))[:, None], len(places[0])
    masks = MASKS[places[0]]
    for own in places[1:-1]:
        deal, hand = np.nonzero(masks[:, None] & MASKS[own] == 0)
        chosen, masks = (
            np.column_stack([chosen[deal], first + hand]),
            masks[deal] | MASKS[own[hand]],
        )
        first += len(own)
    by_cards = np.full((len(STANDARD.cards),) * 2, -1, np.int16)
    last = np.arange(first, len(hands.masks))
    by_cards[hands.highs[last], hands.lows[last]] = last
    by_cards[hands.lows[last], hands.highs[last]] = last
    cards = np.hstack([hands.highs[chosen], hands.lows[chosen]]).T
    twice = np.column_stack([by_cards[one, other] for one, other in combinations(cards, 2)])
    starts = np.append(0, (twice >= 0).sum(axis=1).cumsum())
    weights = hands.weights[chosen].prod(axis=1)
    return Deals(chosen, masks, weights, starts, twice[twice >= 0].astype(np.int64))


class Sweep:
    """Of ranges in which no hand has a card of the board or a dead one."""

    def __init__(self, ranges: Sequence[Weights], board: int, dead: int) -> None:
        self.ranges, self.board, self.left = ranges, board, FIVE - board.bit_count()
        self.places = [np.flatnonzero(weights) for weights in ranges]
        # A card that all hands of a range hold never comes.
        self.gone = board | dead
        for own in self.places:
            self.gone |= int(np.bitwise_and.reduce(MASKS[own]))
        self.namings = [
            naming
            for naming in suits.keeping(board, self.gone)
            if all((own == own[suits.renamed_hands(naming)]).all() for own in ranges)
        ]
        # The widest range is the one not to go through.
        self.order = sorted(range(len(ranges)), key=lambda at: len(self.places[at]))

    def _work_a_board(self, order: Sequence[int]) -> float:
        sizes = [len(self.places[at]) for at in order]
        deals = prod(sizes[:-1])
        work = WORK_A_BOARD + sum(sizes) + deals * (len(sizes) - 1)
        return work if deals * len(sizes) <= 3 * MOST_DEALS else np.inf

    def _orders(self, by_hand: bool) -> list[list[int]]:
        """The last range's hands need a sweep of their own."""
        return [self.order] + [[*self.order[:-2], *self.order[:-3:-1]]] * by_hand

    def is_quick(self, by_hand: bool) -> bool:
        live = len(STANDARD.cards) - self.gone.bit_count()
        boards = comb(live, self.left) / len(self.namings)
        return boards * sum(map(self._work_a_board, self._orders(by_hand))) <= MOST_WORK

    def _swept(self, order: Sequence[int], boards: Boards, by_board: Weights) -> dict[int, Shares]:
        places = [self.places[at] for at in order]
        every = np.concatenate(places)
        weights = np.concatenate([self.ranges[at][self.places[at]] for at in order])
        hands = hands_of(every, weights, len(every) - len(places[-1]))
        deals, sums = _deals(places, hands), {}
        owners = np.repeat(range(len(places)), list(map(len, places)))

        def work(part: slice) -> None:
            sums[part.start] = met, won = np.zeros((2, hands.first_of_last))
            sweep(hands, deals, boards.some(part), Room.of(hands), won, met, owners, by_board[part])

        chunk = max(int(WORK_A_TASK / self._work_a_board(order)), len(boards.masks) // 256) + 1
        in_parallel(work, len(boards.masks), chunk)
        # In a fixed order, so that the last digits repeat.
        total = sum((sums[start] for start in sorted(sums)), np.zeros((2, hands.first_of_last)))
        found, first = {}, 0
        for at, own in zip(order[:-1], places, strict=False):
            by_hand = np.zeros((2, len(HANDS)))
            by_hand[:, own], first = total[:, first : first + len(own)], first + len(own)
            renamed = (by_hand[:, suits.renamed_hands(naming)] for naming in self.namings)
            found[at] = Shares(*sum(renamed, 0 * by_hand) / len(self.namings))
        return found

    def _boards(self, evaluator: Evaluator) -> Boards:
        runouts, counts = suits.runouts(self.gone, self.left, self.namings)
        return boards_of(evaluator, runouts | self.board, counts)

    def shares(self, evaluator: Evaluator, by_hand: bool) -> dict[int, Shares]:
        """By the range's place. Without `by_hand`, the widest is left out."""
        boards = self._boards(evaluator)
        found: dict[int, Shares] = {}
        for order in self._orders(by_hand):
            found |= self._swept(order, boards, np.zeros((0, 0)))
        return found

    def by_next_card(self, evaluator: Evaluator) -> tuple[Weights, Weights]:
        """The weight of each card's showdowns, and as [range, card], that of the shares of pots."""
        boards = self._boards(evaluator)
        self._swept(self.order, boards, by_board := np.zeros((len(boards.masks), len(self.order))))
        sums, suit = by_card(boards.masks ^ self.board, by_board.T), np.arange(CARDS) % len(SUITS)
        renamed = (np.arange(CARDS) - suit + np.take(naming, suit) for naming in self.namings)
        *won, met = np.mean([sums[:, cards] for cards in renamed], axis=0)
        return met, np.array([*won, met - sum(won)])[np.argsort(self.order)]
