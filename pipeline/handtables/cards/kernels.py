"""Reading and scoring columns of hands at native speed.

The kernels only mark a bad row, as the empty hand with a score of 0. notation.py words the cause.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import FIVE, HAND_SIZES, JOKER
from handtables.cards.evaluator import SUITED, WILDS_UNIT, Evaluator
from handtables.cards.keys import CLUBS, Keys, hand_of
from handtables.cards.notation import MAX_CHARACTERS, SEPARATORS, SPELLINGS
from handtables.jit import in_parallel, kernel, step

Bytes = NDArray[np.uint8]
Scores = NDArray[np.int16]
States = NDArray[np.uint16]

MOST_CARDS = HAND_SIZES[-1]
SEPARATOR, NO_CARD = 254, 255
SLOT_BITS = 18
LAST_SLOT = (1 << SLOT_BITS) - 1
GOLDEN_RATIO = 0x61C8864680B583EB


@cache
def _spelling_tree() -> tuple[States, Bytes]:
    """The state after each state and byte (0 if none), and the card that a state has spelled."""
    states = {b"": 0}
    meanings = {**SPELLINGS, **dict.fromkeys(SEPARATORS, SEPARATOR)}
    for spelling in map(str.encode, meanings):
        for length in range(len(spelling)):
            states.setdefault(spelling[: length + 1], len(states))
    following = np.zeros((len(states), 256), np.uint16)
    for start, state in list(states.items())[1:]:
        following[states[start[:-1]], start[-1]] = state
    spelled = np.full(len(states), NO_CARD, np.uint8)
    for text, card in meanings.items():
        spelled[states[text.encode()]] = card
    return following, spelled


@step
def _with_card(hand: int, card: int, deck: int) -> int:
    """The hand and one more card, or 0 if the deck has no such card left."""
    bit = 1 << card
    if card >= JOKER:
        bit = (1 << JOKER) + (hand >> JOKER << JOKER)
    return hand | bit if bit & deck & ~hand else 0


@step
def _is_too_long(text: Bytes) -> bool:
    if len(text) <= MAX_CHARACTERS:
        return False
    characters = 0
    for byte in text:
        characters += (byte & 0xC0) != 0x80
    return characters > MAX_CHARACTERS


@step
def _read_text(text: Bytes, following: States, spelled: Bytes, deck: int) -> int:
    hand = size = start = 0
    while start < len(text):
        card, state = NO_CARD, 0
        for place in range(start, len(text)):
            state = int(following[state, text[place]])
            if state == 0:
                break
            if spelled[state] != NO_CARD:
                card, start = int(spelled[state]), place + 1
        if card == NO_CARD:
            return 0
        if card != SEPARATOR:
            hand, size = _with_card(hand, card, deck), size + 1
            if hand == 0:
                return 0
    return hand if FIVE <= size <= MOST_CARDS else 0


@kernel
def _read_texts(
    offsets: Keys, data: Bytes, following: States, spelled: Bytes, deck: int, hands: Keys
) -> None:
    for row in range(len(hands)):
        text = data[offsets[row] : offsets[row + 1]]
        hands[row] = 0 if _is_too_long(text) else _read_text(text, following, spelled, deck)


@kernel
def _read_ids(ids: NDArray[np.integer[Any]], deck: int, ids_end: int, hands: Keys) -> None:
    for row in range(len(hands)):
        hand = 0
        for place in range(ids.shape[1]):
            card: Any = np.int64(ids[row, place])
            hand = _with_card(hand, card, deck) if 0 <= card < ids_end else 0
            if hand == 0:
                break
        hands[row] = hand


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
def _score(hands: Keys, wild_cards: int, slots: Keys, slot_scores: Scores, out: Scores) -> None:
    for row in range(len(hands)):
        naturals, wild = hands[row] & ~wild_cards, hands[row] & wild_cards
        wilds = 0
        while wild:
            wild, wilds = wild & wild - 1, wilds + 1
        ranks = best = 0
        for suit in range(4):
            key = naturals >> suit & CLUBS
            ranks += key
            if _digit_sum(key) + wilds >= FIVE:
                best = max(best, slot_scores[_slot(slots, key + wilds * WILDS_UNIT + SUITED)])
        out[row] = max(best, slot_scores[_slot(slots, ranks + wilds * WILDS_UNIT)])


class Scorer:
    """An evaluator as a hash table, for whole columns."""

    def __init__(self, evaluator: Evaluator) -> None:
        self._ids_end = evaluator.deck.cards.stop
        self._deck = hand_of(evaluator.deck.cards)
        self._wild_cards = hand_of(evaluator.deck.wild_cards)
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
            _score(hands, self._wild_cards, self._slots, self._scores, scores[part])

        in_parallel(work, rows)
        return scores

    def score_texts(self, offsets: Keys, data: Bytes) -> Scores:
        tree = _spelling_tree()
        return self._score(
            lambda part, hands: _read_texts(offsets[part.start :], data, *tree, self._deck, hands),
            len(offsets) - 1,
        )

    def score_ids(self, ids: NDArray[np.integer[Any]]) -> Scores:
        if ids.shape[1] not in HAND_SIZES:
            return np.zeros(len(ids), np.int16)
        return self._score(
            lambda part, hands: _read_ids(ids[part], self._deck, self._ids_end, hands), len(ids)
        )
