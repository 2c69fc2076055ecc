"""A hand's score is the best of what its ranks make and of what each of its suits makes."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from handtables.cards.decks import JOKER, Deck
from handtables.cards.keys import Keys, hand_of, rank_keys, sizes, suit_keys

# An entry is a rank key with these two facts above its digits.
WILDS_UNIT = 1 << JOKER
SUITED = WILDS_UNIT << 3


def entries(keys: Keys, wilds: Keys | int, suited: Keys | bool) -> Keys:
    return keys + wilds * WILDS_UNIT + suited * SUITED


@dataclass(frozen=True, eq=False)
class Evaluator:
    """Scores above zero for sorted entries. A suit that makes no flush has no entry."""

    deck: Deck
    entries: Keys
    scores: Keys

    @staticmethod
    def of(deck: Deck, parts: Iterable[tuple[Keys, Keys]]) -> "Evaluator":
        found, scores = (np.concatenate(column) for column in zip(*parts, strict=True))
        order = np.argsort(found)
        return Evaluator(deck, found[order], scores[order])

    def columns(self) -> dict[str, Keys]:
        """The entries, taken apart."""
        return {
            "suited": self.entries // SUITED,
            "wilds": self.entries % SUITED // WILDS_UNIT,
            "key": self.entries % WILDS_UNIT,
        }

    def look_up(self, keys: Keys, wilds: Keys | int, suited: bool) -> Keys:
        wanted = entries(keys, wilds, suited)
        places = np.searchsorted(self.entries[:-1], wanted)
        return np.where(self.entries[places] == wanted, self.scores[places], 0)

    def score(self, hands: Keys) -> Keys:
        wild_cards = hand_of(self.deck.wild_cards)
        naturals, wilds = hands & ~wild_cards, sizes(hands & wild_cards)
        by_suit = (self.look_up(keys, wilds, suited=True) for keys in suit_keys(naturals))
        best = reduce(np.maximum, by_suit, self.look_up(rank_keys(naturals), wilds, suited=False))
        four, strength = self.wild_four
        return np.where(hands & four == four, np.maximum(best, strength), best)

    @property
    def wild_four(self) -> tuple[int, int]:
        """Four deuces and their score, or zeros. An entry cannot tell a joker from a deuce."""
        four = hand_of(self.deck.wild_four)
        return four, four and self.deck.strengths[self.deck.wild_four_category]
