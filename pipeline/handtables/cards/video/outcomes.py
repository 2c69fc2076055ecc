"""The outcomes of a draw that the draw tables count, and the lines that pay them."""

from collections.abc import Collection

import numpy as np

from handtables.cards.decks import ACE, DECKS, FOUR, KING, STANDARD, Deck
from handtables.cards.keys import Keys, hand_of, rank_counts, rank_keys
from handtables.cards.ranking.categories import category_evaluator
from handtables.cards.video.deals import Counts, Deals

DRAW_DECKS = tuple(DECKS[name] for name in ("standard", "deuces_wild", "one_joker", "two_jokers"))

# Best first, with what each pays. A hand counts once, under the first line that it makes.
LINES = {
    "royal_flush": "A royal flush without a wild card",
    "four_deuces": "Four wild deuces",
    "wild_royal_flush": "A royal flush with a wild card",
    "five_of_a_kind": "Five of a kind",
    "straight_flush": "A straight flush",
    "four_aces_with_2_4": "Four aces with a 2, 3 or 4",
    "four_2_4_with_a_4": "Four 2s, 3s or 4s with an ace, 2, 3 or 4",
    "four_aces": "Four aces",
    "four_2_4": "Four 2s, 3s or 4s",
    "four_5_k": "Four 5s to kings",
    "four_of_a_kind": "Four of a kind",
    "full_house": "A full house",
    "flush": "A flush",
    "straight": "A straight",
    "three_of_a_kind": "Three of a kind",
    "two_pair": "Two pair",
    "kings_or_better": "A pair of kings or aces",
    "jacks_or_better": "A pair of jacks or better",
    "low_pair": "A natural pair of tens or lower",
    "joker_anything": "A pair of tens or lower made with a wild card",
    "high_card": "No pair",
    "nothing": "Less than a pair of jacks",
}

# The line that pays a hand when a pay table leaves out the hand's own.
GENERAL_LINES = {
    "four_aces_with_2_4": "four_aces",
    "four_2_4_with_a_4": "four_2_4",
    "four_aces": "four_of_a_kind",
    "four_2_4": "four_of_a_kind",
    "four_5_k": "four_of_a_kind",
    "kings_or_better": "jacks_or_better",
    "low_pair": "nothing",
    "joker_anything": "nothing",
    "high_card": "nothing",
}

# The finest line that a hand makes is its outcome.
OUTCOMES = tuple(line for line in LINES if line != "nothing")


def paying_lines(outcome: str) -> list[str]:
    """The lines that can pay an outcome, its own first."""
    return [outcome, *(paying_lines(GENERAL_LINES[outcome]) if outcome in GENERAL_LINES else ())]


def paying_line(outcome: str, listed: Collection[str]) -> str:
    """The finest of a pay table's lines that pays an outcome, or else the most general one."""
    lines = paying_lines(outcome)
    return next((line for line in lines if line in listed), lines[-1])


def stored_lines(deck: Deck) -> set[str]:
    """The lines that a deck's outcomes tell apart."""
    lacking = {line for line in GENERAL_LINES if line.startswith("four") and deck is not STANDARD}
    lacking |= {"four_deuces"} - {deck.wild_four and deck.wild_four_category}
    return LINES.keys() - lacking


def are_stored(deck: Deck, lines: Collection[str]) -> bool:
    """Whether the draw tables can price these lines."""
    return deck in DRAW_DECKS and stored_lines(deck).issuperset(lines)


def _outcomes_of(deck: Deck, hands: Keys) -> Keys:
    """The place in OUTCOMES of each hand of five cards."""
    by_strength = [OUTCOMES.index(category) for _, category in sorted(STANDARD.categories.items())]
    found = np.array(by_strength)[category_evaluator(deck).score(hands) - 1]
    wild_cards = hand_of(deck.wild_cards)
    counts = rank_counts(rank_keys(hands & ~wild_cards))
    kings = counts[KING:].max(axis=0) + ((hands & wild_cards) != 0) >= 2
    refinements = {"kings_or_better": kings & (found == OUTCOMES.index("jacks_or_better"))}
    if deck is STANDARD:
        low, aces = counts[: FOUR + 1], counts[ACE]
        four_low, low_kicker = (low == 4).any(axis=0), (low == 1).any(axis=0)
        refinements |= {
            "four_aces_with_2_4": (aces == 4) & low_kicker,
            "four_2_4_with_a_4": four_low & (low_kicker | (aces == 1)),
            "four_aces": aces == 4,
            "four_2_4": four_low,
            "four_5_k": found == OUTCOMES.index("four_of_a_kind"),
        }
    return np.select(list(refinements.values()), list(map(OUTCOMES.index, refinements)), found)


def outcome_completions(deals: Deals) -> Counts:
    """A column for each outcome."""
    outcomes = _outcomes_of(deals.deck, deals.keys)
    return deals.completions(np.eye(len(OUTCOMES), dtype=np.int32)[outcomes])
