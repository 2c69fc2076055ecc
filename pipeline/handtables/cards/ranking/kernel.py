"""Scoring columns of hands at native speed. The empty hand scores 0."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import FIVE, HAND_SIZES, JOKER
from handtables.cards.games import HIGH, Ranking
from handtables.cards.keys import CLUBS, Keys, hand_of
from handtables.cards.ranking.choosing import low_scores
from handtables.cards.ranking.evaluator import SUITED, WILDS_UNIT, Evaluator
from handtables.cards.text.parsing_kernel import Bytes, read_ids, read_texts, spelling_tree
from handtables.support.jit import in_parallel, kernel, step

Scores = NDArray[np.int16]

SLOT_BITS = 18
LAST_SLOT = (1 << SLOT_BITS) - 1
GOLDEN_RATIO = 0x61C8864680B583EB


@step
def _slot(slots: Keys, entry: int) -> int:
    """Where an entry is in the hash table, or the free slot for it."""
    slot = entry * GOLDEN_RATIO >> 64 - SLOT_BITS & LAST_SLOT
    while slots[slot] != entry and slots[slot] != 0:
        slot = slot + 1 & LAST_SLOT
    return slot


@kernel
def _place(entries: Keys, slots: Keys, places: Keys) -> None:
    for index in range(len(entries)):
        places[index] = _slot(slots, entries[index])
        slots[places[index]] = entries[index]


@step
def _digit_sum(key: int) -> int:
    return key * CLUBS >> JOKER - 4 & 15


@kernel
def _score(
    hands: Keys,
    wild_cards: int,
    four: int,
    four_score: int,
    slots: Keys,
    slot_scores: Scores,
    out: Scores,
) -> None:
    for row in range(len(hands)):
        naturals, wild = hands[row] & ~wild_cards, hands[row] & wild_cards
        wilds = 0
        while wild:
            wild, wilds = wild & wild - 1, wilds + 1
        ranks, best = 0, four_score if hands[row] & four == four else 0
        for suit in range(4):
            key = naturals >> suit & CLUBS
            ranks += key
            if _digit_sum(key) + wilds >= FIVE:
                best = max(best, slot_scores[_slot(slots, key + wilds * WILDS_UNIT + SUITED)])
        out[row] = max(best, slot_scores[_slot(slots, ranks + wilds * WILDS_UNIT)])


class Scorer:
    """An evaluator as a hash table, for whole columns."""

    def __init__(self, evaluator: Evaluator, ranking: Ranking = HIGH) -> None:
        self._ranking = ranking
        self._ids_end = evaluator.deck.cards.stop
        self._deck = hand_of(evaluator.deck.cards)
        self._wilds = hand_of(evaluator.deck.wild_cards), *evaluator.wild_four
        self._slots = np.zeros(LAST_SLOT + 1, np.int64)
        self._scores = np.zeros(LAST_SLOT + 1, np.int16)
        places = np.empty_like(evaluator.entries)
        _place(evaluator.entries, self._slots, places)
        self._scores[places] = evaluator.scores

    def _score(self, read: Callable[[slice, Keys], None], rows: int) -> Scores:
        scores = np.empty(rows, np.int16)

        def work(part: slice) -> None:
            hands = np.empty(part.stop - part.start, np.int64)
            read(part, hands)
            if self._ranking.is_low:
                scores[part] = low_scores(self._ranking, self.score_masks, hands)
            else:
                _score(hands, *self._wilds, self._slots, self._scores, scores[part])

        in_parallel(work, rows)
        return scores

    def score_masks(self, hands: Keys) -> Scores:
        """Of any shape, on the caller's thread."""
        scores = np.empty(hands.shape, np.int16)
        _score(hands.ravel(), *self._wilds, self._slots, self._scores, scores.ravel())
        return scores

    def score_texts(self, offsets: Keys, data: Bytes) -> Scores:
        tree = spelling_tree()
        return self._score(
            lambda part, hands: read_texts(offsets[part.start :], data, *tree, self._deck, hands),
            len(offsets) - 1,
        )

    def score_ids(self, ids: NDArray[np.integer[Any]]) -> Scores:
        if ids.shape[1] not in HAND_SIZES:
            return np.zeros(len(ids), np.int16)
        return self._score(
            lambda part, hands: read_ids(ids[part], self._deck, self._ids_end, hands), len(ids)
        )
