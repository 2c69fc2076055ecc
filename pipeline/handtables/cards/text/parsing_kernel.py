"""Columns of text or ids to hands. A bad row is the empty hand; parsing.py words the cause."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import FIVE, HAND_SIZES, JOKER, Deck
from handtables.cards.keys import Keys, hand_of
from handtables.cards.text.parsing import MAX_CHARACTERS, SEPARATORS, SPELLINGS
from handtables.support.bits import word
from handtables.support.jit import kernel, step

Bytes = NDArray[np.uint8]
States = NDArray[np.uint16]

MOST_CARDS = HAND_SIZES[-1]
SEPARATOR, NO_CARD = 254, 255


@cache
def spelling_tree() -> tuple[States, Bytes]:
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
def _read_text(text: Bytes, following: States, spelled: Bytes, deck: int) -> tuple[int, int, int]:
    """The hand, its size, and its ids in order, the last one in the lowest byte."""
    hand = size = order = start = 0
    if _is_too_long(text):
        return 0, 0, 0
    while start < len(text):
        card, state = NO_CARD, 0
        for place in range(start, len(text)):
            state = int(following[state, text[place]])
            if state == 0:
                break
            if spelled[state] != NO_CARD:
                card, start = int(spelled[state]), place + 1
        if card == NO_CARD:
            return 0, 0, 0
        if card != SEPARATOR:
            order = order << 8 | card + (card >= JOKER) * (hand >> JOKER)
            hand, size = _with_card(hand, card, deck), size + 1
            if hand == 0:
                return 0, 0, 0
    return hand, size, order


@kernel
def read_texts(
    offsets: Keys, data: Bytes, following: States, spelled: Bytes, deck: int, hands: Keys
) -> None:
    for row in range(len(hands)):
        text = data[offsets[row] : offsets[row + 1]]
        hand, size, _ = _read_text(text, following, spelled, deck)
        hands[row] = hand if FIVE <= size <= MOST_CARDS else 0


@kernel
def _read_in_order(
    offsets: Keys, data: Bytes, following: States, spelled: Bytes, deck: int, cards: Keys
) -> None:
    for row in range(cards.shape[1]):
        _, size, order = _read_text(data[offsets[row] : offsets[row + 1]], following, spelled, deck)
        for place in range(size if size <= len(cards) else 0):
            cards[place, row] = order >> 8 * (size - 1 - place) & 255


def cards_in_order(offsets: Keys, data: Bytes, deck: Deck, most: int = FIVE) -> Keys:
    """Up to `most` ids for each text, a row for each place, and then -1. A bad text has none."""
    cards = np.full((most, len(offsets) - 1), -1)
    _read_in_order(offsets, data, *spelling_tree(), hand_of(deck.cards), cards)
    return cards


@kernel
def read_ids(ids: NDArray[np.integer[Any]], deck: int, ids_end: int, hands: Keys) -> None:
    for row in range(len(hands)):
        hand = 0
        for place in range(ids.shape[1]):
            card = word(ids[row, place])
            hand = _with_card(hand, card, deck) if 0 <= card < ids_end else 0
            if hand == 0:
                break
        hands[row] = hand
