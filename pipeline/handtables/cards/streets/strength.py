"""Strength is a hand's equity against one random hand. Before the river, it is a mean of rivers."""

from collections.abc import Callable
from itertools import pairwise
from math import comb

import numpy as np
from numpy.typing import NDArray

from handtables.cards.holdem import suits, sweep
from handtables.cards.holdem.hands import HANDS, HOLE_CARDS
from handtables.cards.holdem.sweep_kernel import Floats, Room
from handtables.cards.keys import Keys
from handtables.cards.ranking.classes import rank_evaluator
from handtables.cards.streets import strength_kernel
from handtables.cards.streets.index_kernel import first_indices
from handtables.cards.streets.numbering import SPOTS, STREETS, indexer
from handtables.cards.streets.strength_kernel import Group, River
from handtables.support.jit import in_parallel

RIVER = STREETS["river"]
# A river strength is a whole number of these parts.
PARTS = 2 * comb(SPOTS - RIVER, HOLE_CARDS)
MOST_ON_A_BOARD = comb(SPOTS - RIVER + HOLE_CARDS, HOLE_CARDS)
# The street that each is summed from.
LATER = dict(pairwise(STREETS.values()))
HANDS_AT_ONCE = 1 << 18


def sweep_rivers(indices: range, river: River) -> None:
    """Fill these places of the whole river's array, and the rest of their boards'."""
    known, every = indexer(), np.arange(len(HANDS))
    masks = known.board_masks(RIVER, known.boards(RIVER, indices))
    boards = sweep.boards_of(rank_evaluator(), masks, np.ones_like(masks))
    hands = sweep.hands_of(every, np.ones(len(HANDS)), 0)

    def work(part: slice) -> None:
        room, spots = Room.of(hands), np.empty(SPOTS, np.int64)
        strength_kernel.sweep_rivers(known.numbering, hands, boards.some(part), room, spots, river)

    in_parallel(work, len(masks), 512)


def _by_board(cards: int, indices: Keys, more: int, work: Callable[[Group, slice], None]) -> None:
    """The indices rise. `work` gets the hands of a board with their rows, and `more` cards come."""
    known, runouts = indexer(), suits.sets_of(more)

    def some(rows: slice) -> None:
        boards, holes = known.hands(cards, indices[rows])
        numbers, starts = np.unique(boards, return_index=True)
        ends, spots = pairwise([*starts.tolist(), len(boards)]), np.empty(SPOTS, np.int64)
        for board, (start, end) in zip(
            known.board_masks(cards, numbers).tolist(), ends, strict=True
        ):
            own = slice(rows.start + start, rows.start + end)
            work(Group(board, holes[start:end], runouts, spots), own)

    in_parallel(some, len(indices), min(HANDS_AT_ONCE, len(indices) // 2 + 1))


def summed(cards: int, later: River | Floats) -> Floats:
    """As [sum or sum of squares, index]: of the river strengths after every order of streets.

    `later` is the river, or this function's answer for the next street. Each sum is exact.
    """
    count, numbering = indexer().count(cards), indexer().numbering
    values, squares = (later, np.empty(0)) if later.ndim == 1 else later
    found = np.empty((2, count))

    def work(group: Group, rows: slice) -> None:
        sums = np.zeros((len(group.holes), 2))
        strength_kernel.add_up(numbering, group, values, squares, sums)
        found[:, rows] = sums.T

    _by_board(cards, np.arange(count), LATER[cards] - cards, work)
    return found


def terms(cards: int) -> int:
    """The river strengths in one of those sums."""
    return 1 if cards == RIVER else comb(SPOTS - cards, LATER[cards] - cards) * terms(LATER[cards])


def rivers_of(cards: int, indices: Keys, most_boards: int) -> Keys | None:
    """Indices that cover the rivers of these hands; None if they may lie on more boards."""
    known, runouts = indexer(), suits.sets_of(RIVER - cards)
    numbers = np.unique(known.hands(cards, indices)[0])
    if len(numbers) * len(runouts) > most_boards:
        return None
    shown = known.board_masks(cards, numbers)[:, None]
    firsts = np.empty_like(boards := (shown | runouts)[shown & runouts == 0])
    first_indices(known.numbering, boards, firsts)
    covered: Keys = np.unique(firsts)[:, None] + np.arange(MOST_ON_A_BOARD)
    return covered[covered < known.count(RIVER)]


def histograms(cards: int, indices: Keys, river: River, bins: int) -> NDArray[np.int32]:
    """The indices rise. A strength of 1 goes into the last bin."""
    found, numbering = np.zeros((len(indices), bins), np.int32), indexer().numbering
    by_strength = np.minimum(np.arange(PARTS + 1) * bins // PARTS, bins - 1)

    def work(group: Group, rows: slice) -> None:
        strength_kernel.count_runouts(numbering, group, river, by_strength, found[rows])

    _by_board(cards, indices, RIVER - cards, work)
    return found
