"""Counts of dealt hands, against published figures and against dealing every hand."""

from collections import Counter
from itertools import combinations
from math import comb

import numpy as np
import pytest

from handtables.cards.decks import DECKS, RANKS, Deck
from handtables.cards.ranking.categories import category_evaluator
from handtables.cards.ranking.counting import count_hands
from handtables.sql.running import find_query, run_query
from tests.cards import oracle

# Hands with no joker, one given joker and both; then the three decks. From SINTRA (2002).
FIVE_CARDS = {
    "royal_flush": (4, 0, 0, 4, 4, 4),
    "wild_royal_flush": (0, 20, 40, 0, 20, 80),
    "five_of_a_kind": (0, 13, 52, 0, 13, 78),
    "straight_flush": (36, 144, 216, 36, 180, 540),
    "four_of_a_kind": (624, 2496, 3744, 624, 3120, 9360),
    "full_house": (3744, 2808, 0, 3744, 6552, 9360),
    "flush": (5108, 2696, 888, 5108, 7804, 11388),
    "straight": (10200, 10332, 3840, 10200, 20532, 34704),
    "three_of_a_kind": (54912, 82368, 13320, 54912, 137280, 232968),
    "two_pair": (123552, 0, 0, 123552, 123552, 123552),
    "jacks_or_better": (337920, 143388, 0, 337920, 481308, 624696),
    "low_pair": (760320, 0, 0, 760320, 760320, 760320),
    "joker_anything": (0, 26460, 0, 0, 26460, 52920),
    "high_card": (1302540, 0, 0, 1302540, 1302540, 1302540),
}
# In the order of GROUPS. Seven cards and the bug are Brian Alspach's figures.
OTHER_DECKS = {
    ("standard", 7): "0 41584 224848 3473184 4047644 6180020 6461620 31433400 58627800 23294460",
    ("bug", 7): "1128 210964 307472 4188528 6172088 11236028 7470676 35553816 64221960 24780420",
    ("deuces_wild", 5): "672 2552 31552 12672 14472 62232 355080 95040 1225008 799680",
    ("short_deck", 5): "0 24 288 1728 480 6120 16128 36288 193536 122400",
    ("short_deck", 7): "0 10560 44640 633024 175560 1169940 607200 3157056 2316600 233100",
}
GROUPS = [
    ("five_of_a_kind", "four_deuces"),
    ("royal_flush", "wild_royal_flush", "straight_flush"),
    *zip(["four_of_a_kind", "full_house", "flush", "straight", "three_of_a_kind", "two_pair"]),
    ("jacks_or_better", "low_pair", "joker_anything"),
    ("high_card",),
]


@pytest.fixture(scope="module")
def counts(rows):
    query = "SELECT category, combinations FROM poker_counts WHERE deck = ? AND cards = ?"
    return lambda deck, cards: Counter(dict(rows(query, deck, cards)))


def saved(name, **parameters):
    with run_query(find_query(name), parameters) as (_, found):
        return list(found)


def test_the_joker_decks_side_by_side_are_the_published_counts():
    assert saved("poker_jokers") == [(name, *row[3:]) for name, row in FIVE_CARDS.items()]


@pytest.mark.parametrize("jokers", range(3))
def test_counts_by_wilds_are_the_published_ones_for_each_choice_of_jokers(rows, jokers):
    found = rows(
        "SELECT category, combinations FROM poker_counts_by_wilds"
        " WHERE deck = 'two_jokers' AND cards = 5 AND wilds = ?",
        jokers,
    )
    published = {name: comb(2, jokers) * row[jokers] for name, row in FIVE_CARDS.items()}
    assert dict(found) == +Counter(published)


@pytest.mark.parametrize(("deck", "cards"), OTHER_DECKS)
def test_other_decks_have_their_published_counts(counts, deck, cards):
    found = counts(deck, cards)
    grouped = [sum(found[name] for name in group) for group in GROUPS]
    assert grouped == list(map(int, OTHER_DECKS[deck, cards].split()))


@pytest.mark.parametrize("cards", [5, 6, 7])
@pytest.mark.parametrize("deck", oracle.DECK_CARDS)
def test_every_hand_is_counted_once(counts, deck, cards):
    assert counts(deck, cards).total() == comb(len(oracle.DECK_CARDS[deck]), cards)


@pytest.mark.parametrize("cards", [5, 6, 7])
@pytest.mark.parametrize("rules", [{"jokers": 2}, {"jokers": 1, "bug": True}])
def test_weighted_counting_equals_dealing_every_hand_of_a_small_deck(rules, cards):
    deck = Deck("small", "", lowest_rank=RANKS.index("T"), **rules)
    evaluator = category_evaluator(deck)
    hands = np.fromiter(map(sum, combinations([1 << c for c in deck.cards], cards)), np.int64)
    counted = sum(count_hands(evaluator, cards, wilds) for wilds in range(deck.jokers + 1))
    assert np.array_equal(counted, np.bincount(evaluator.score(hands)))


def test_seven_cards_with_four_deuces_are_all_four_deuces(counts):
    assert counts("deuces_wild", 7)["four_deuces"] == comb(48, 3)


@pytest.mark.parametrize("deck", DECKS)
def test_strength_follows_the_decks_own_order(rows, deck):
    query = "SELECT category FROM poker_counts WHERE deck = ? AND cards = 5 ORDER BY strength DESC"
    found = [name for (name,) in rows(query, deck)]
    assert found == sorted(found, key=oracle.order(deck).index)


def test_with_a_joker_trips_outnumber_two_pair():
    found = saved("poker_inversions")
    assert ("one_joker", "three_of_a_kind", 137280, "two_pair", 123552) in found
    assert "standard" not in {row[0] for row in found}


def test_six_and_seven_cards_reach_only_some_classes(rows):
    reached = ", ".join(f"count_if(combinations_{cards} > 0)" for cards in (5, 6, 7))
    assert rows(f"SELECT {reached} FROM poker_classes") == [(7462, 6075, 4824)]


def test_the_classes_add_up_to_their_categories(rows, counts):
    found = rows("SELECT category, sum(combinations_7) FROM poker_classes GROUP BY ALL")
    assert dict(found) == counts("standard", 7)


def test_classes_are_described_in_words(rows):
    found = rows(
        "SELECT description FROM poker_classes WHERE rank IN (10, 264, 7462) ORDER BY rank"
    )
    assert found == [
        ("straight flush, five high",),
        ("full house, sixes over kings",),
        ("seven high, five four three two kickers",),
    ]
