"""Reading cards from text, and the words for a bad hand. poker_cards.sql says the same in SQL."""

import re
from collections.abc import Iterable, Sequence
from itertools import product

from handtables.cards.decks import CARD_NAMES, FIVE, HAND_SIZES, JOKER, RANKS, SUITS, Deck
from handtables.errors import HandError, require_text

MAX_CHARACTERS = 200
SEPARATORS = " ,\t\r\n\u00a0\u3000"
SUIT_SYMBOLS = ("♣♧", "♦♢", "♥♡", "♠♤")
EMOJI_STYLE = "\ufe0f"
# A bad word longer than this is several cards run together.
LONGEST_CARD = len("joker")
# The sizes of a video poker deal, and of the cards held from it.
DEAL, HOLD = range(FIVE, FIVE + 1), range(FIVE + 1)
EXAMPLE = "As Kd 10h 9c 2s"
# Unicode has a row for each suit, spades first. It runs from the ace, with a knight after the jack.
PICTURES = {
    chr(0x1F0A1 + 16 * row + "A23456789TJCQK".index(rank)): CARD_NAMES.index(rank + suit)
    for row, suit in enumerate("shdc")
    for rank in RANKS
} | dict.fromkeys("🂿🃏🃟", JOKER)


def _in_any_case(word: str) -> list[str]:
    return sorted({"".join(case) for case in product(*((c.lower(), c.upper()) for c in word))})


def _spellings() -> dict[str, int]:
    found = {text: JOKER for word in ("joker", "jo", "w", "0r") for text in _in_any_case(word)}
    for card, (rank, suit) in enumerate(product(RANKS, SUITS)):
        symbols = SUIT_SYMBOLS[SUITS.index(suit)]
        ranks = _in_any_case(rank) + ["10"] * (rank == "T")
        suits = [*_in_any_case(suit), *symbols, *(symbol + EMOJI_STYLE for symbol in symbols)]
        for rank_text, suit_text in product(ranks, suits):
            found[rank_text + suit_text] = found[suit_text + rank_text] = card
    return found | PICTURES | {picture + EMOJI_STYLE: card for picture, card in PICTURES.items()}


# Every way to write a card. Where one spelling starts another, the longer is meant.
SPELLINGS = _spellings()


def _read_word(word: str) -> tuple[list[int], str]:
    """The cards that a word starts with, and the rest of it."""
    cards = []
    while starts := [word[:n] for n in range(LONGEST_CARD, 0, -1) if word[:n] in SPELLINGS]:
        cards.append(SPELLINGS[starts[0]])
        word = word[len(starts[0]) :]
    return cards, word


def _unknown_card(word: str, rest: str) -> str:
    shown = word if len(word) <= LONGEST_CARD else rest[: 3 if rest.startswith("10") else 2]
    odd = re.search("[^!-~]", shown)
    hint = f" with U+{ord(odd[0]):04X}" if odd else ""
    return f"has the unknown card '{shown}'{hint}; write cards like As Kd 10h"


def _fault(cards: Sequence[int], deck: Deck, sizes: range) -> str | None:
    for card in cards:
        if card not in deck.cards:
            return f"has {CARD_NAMES[card]}, which is not in the {deck.name} deck"
    if (jokers := sum(card >= JOKER for card in cards)) > deck.jokers:
        return f"has {jokers} jokers; the {deck.name} deck has {deck.jokers}"
    for place, card in enumerate(cards):
        if card < JOKER and card in cards[:place]:
            return f"has {CARD_NAMES[card]} twice"
    if len(cards) not in sizes:
        wanted = f"a hand has {sizes[0]} to {sizes[-1]}" if sizes[1:] else f"a deal has {sizes[0]}"
        return f"has {len(cards)} card{'s' * (len(cards) != 1)}; {wanted}"
    return None


def _checked(text: str, cards: Sequence[int], deck: Deck, sizes: range) -> list[int]:
    if cause := _fault(cards, deck, sizes):
        raise HandError(text, cause)
    jokers = iter(range(JOKER, deck.cards.stop))
    return [next(jokers) if card >= JOKER else card for card in cards]


def parse_cards(text: str, deck: Deck, sizes: range = HAND_SIZES) -> list[int]:
    """The card ids of a hand, in the order written."""
    require_text("the cards", text)
    if len(text) > MAX_CHARACTERS:
        raise HandError(text, f"is longer than {MAX_CHARACTERS} characters")
    cards = []
    for word in re.split(f"[{SEPARATORS}]", text):
        found, rest = _read_word(word)
        if rest:
            raise HandError(text, _unknown_card(word, rest))
        cards += found
    return _checked(text, cards, deck, sizes)


def check_ids(ids: list[int], deck: Deck, sizes: range = HAND_SIZES) -> list[int]:
    """The same for a hand of ids, where any id from 52 up in the deck is one more joker."""
    for card in ids:
        if card not in range(max(deck.cards.stop, JOKER + 1)):
            known = f"{deck.cards[0]} to {deck.cards[-1]}"
            raise HandError(str(ids), f"has the card id {card}; ids run from {known}")
    return _checked(str(ids), ids, deck, sizes)


def spell(cards: Iterable[int]) -> str:
    return " ".join(CARD_NAMES[card] for card in cards)
