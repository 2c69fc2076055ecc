"""Every final hand of a deck, in the few cases that pay tables tell apart, and what each makes."""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import ACE, HAND_SIZES, JACK, JOKER, Deck
from handtables.cards.keys import Keys, rank_counts, rank_keys
from handtables.cards.ranking import three_card
from handtables.cards.ranking.categories import category_evaluator, made_by_ranks
from handtables.cards.ranking.counting import Traits, traits_of, weighted_traits
from handtables.cards.ranking.three_card import THREE
from handtables.cards.video.rank_lines import ANY, RankLine

Flags = NDArray[np.bool_]
SIZES_DEALT = (THREE, *HAND_SIZES)
ROYAL, WILD_ROYAL = "royal_flush", "wild_royal_flush"
# A case is a rank key, with the other traits in the digits above it.
SUITED_AT, WILDS_AT, WILD_FOUR_AT = JOKER, JOKER + 4, JOKER + 7


def _packed(traits: Traits) -> Keys:
    ranks, wilds, suited, has_wild_four = np.broadcast_arrays(*map(np.int64, traits))
    packed: Keys = ranks | suited << SUITED_AT | wilds << WILDS_AT | has_wild_four << WILD_FOUR_AT
    return packed


class Finals:
    """Arrays go by case. `made` has the cases that make each category, best first."""

    def __init__(self, deck: Deck, cards: int) -> None:
        self.deck, self.cards = deck, cards
        self.made = self._three_cards() if cards == THREE else self._five_or_more()
        self.categories = list(self.made)
        self.best: Keys = np.argmax([*self.made.values()], axis=0)
        self.makes = cache(self._makes)

    def _three_cards(self) -> dict[str, Flags]:
        hands = three_card.every_hand()
        self.weights, self.wilds = np.ones_like(hands), np.zeros(len(hands), np.int8)
        self.counts, made = rank_counts(rank_keys(hands)), three_card.made(hands)
        royal = made["straight_flush"] & (rank_keys(hands) == three_card.STRAIGHTS[-1])
        pair, high_card = made.pop("pair"), made.pop("high_card")
        pairs = {"jacks_or_better": self.counts[JACK:].max(axis=0) >= 2, "low_pair": pair}
        return {ROYAL: royal, **made, **pairs, "high_card": high_card}

    def _five_or_more(self) -> dict[str, Flags]:
        deck, evaluator = self.deck, category_evaluator(self.deck)
        parts = [
            np.array(np.broadcast_arrays(_packed(traits), weights)).reshape(2, -1)
            for wilds in range(len(deck.wild_cards) + 1)
            for traits, weights in weighted_traits(evaluator, self.cards, wilds)
        ]
        every, ways = np.hstack(parts)
        cases, places = np.unique(every, return_inverse=True)
        weights = np.bincount(places, ways).astype(np.int64)
        self._cases = cases = cases[weights > 0]
        self.weights, self.counts = weights[weights > 0], rank_counts(cases)
        self.wilds, suited = (cases >> WILDS_AT & 7).astype(np.int8), cases >> SUITED_AT & 15
        made = dict(made_by_ranks(deck, self.counts, self.wilds))
        made |= {
            name: suited >= deck.strengths[name]
            for name in (ROYAL, WILD_ROYAL, "straight_flush", "flush")
        }
        made[WILD_ROYAL] = made[WILD_ROYAL] & (self.wilds > 0)
        made[deck.wild_four_category] = cases >> WILD_FOUR_AT > 0
        # Toward so many of a kind, the bug is an ace.
        self.counts[ACE] += self.wilds * deck.bug
        order = sorted(deck.strengths, key=deck.strengths.__getitem__, reverse=True)
        return {name: np.broadcast_to(made[name], cases.shape) for name in order}

    def cases_of(self, hands: Keys) -> Keys:
        return self._cases.searchsorted(_packed(traits_of(category_evaluator(self.deck), hands)))

    def _makes(self, line: RankLine) -> Flags:
        """Whatever better hand they also make."""
        # The counts hold the bug, and no other wild card.
        usable = self.wilds * (line.wild is not False and not self.deck.bug)
        found = np.zeros(len(self.wilds), bool)
        for rank in line.ranks.intersection(self.deck.natural_ranks):
            own = self.counts[rank] + usable
            makes = own >= line.size
            if line.kickers != ANY:
                has_kicker = self.counts[sorted(line.kickers - {rank})].any(axis=0)
                makes &= has_kicker | (own > line.size)
            found |= makes
        return found & (self.wilds > 0) if line.wild else found


@lru_cache(8)
def finals_of(deck: Deck, cards: int) -> Finals:
    return Finals(deck, cards)
