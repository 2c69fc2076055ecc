"""The decks, and how often each deals each category."""

import numpy as np
import polars as pl

from handtables.cards.decks import DECKS, HAND_SIZES
from handtables.cards.keys import hand_of
from handtables.cards.ranking import three_card
from handtables.cards.ranking.categories import category_evaluator
from handtables.cards.ranking.counting import count_hands
from handtables.store.schema import (
    Column,
    Frames,
    Invariant,
    Stage,
    Table,
    Type,
    binomial_sql,
    wide_column,
    within_unit_interval,
)

DECK = Column("deck", Type.TEXT, "A deck of poker_decks.")
CATEGORY = Column("category", Type.TEXT, "The best category that five of the cards make.")
STRENGTH = Column("strength", Type.INT8, "The category's place in this deck; higher is stronger.")
CARDS = Column("cards", Type.INT8, "The number of cards dealt: 5, 6 or 7.")
COMBINATIONS = Column("combinations", Type.INT64, "The number of such hands.")
CHANCE = (
    Column("probability", Type.DOUBLE, "Their share of all hands."),
    Column("one_in", Type.DOUBLE, "1 / probability."),
)

DECK_TABLE = Table(
    "poker_decks",
    "The decks. A mask has bit 4 * rank + suit for a card (2c is 0, As is 51), then the jokers.",
    key=("deck",),
    columns=(
        Column("deck", Type.TEXT, "The deck's name."),
        Column("description", Type.TEXT, "Its cards and rules."),
        Column("size", Type.INT8, "The number of cards."),
        Column("jokers", Type.INT8, "The number of jokers."),
        Column("wilds", Type.INT8, "The number of wild cards, jokers included."),
        wide_column("card_mask", "Mask of its cards."),
        wide_column("wild_mask", "Mask of its wild cards."),
    ),
    invariants=(
        Invariant(
            "The masks hold `size` and `wilds` cards.",
            "FROM this WHERE bit_count(card_mask) != size OR bit_count(wild_mask) != wilds",
        ),
    ),
)

COUNTS = Table(
    "poker_counts",
    "How often each deck deals each category. A category that cannot occur has no row.",
    key=("deck", "cards", "strength"),
    columns=(
        DECK,
        CARDS,
        CATEGORY,
        STRENGTH,
        COMBINATIONS,
        *CHANCE,
    ),
    invariants=(
        Invariant(
            "A deck's counts add up to C(size, cards).",
            f"""FROM (SELECT deck, cards, sum(combinations) AS total FROM this GROUP BY ALL)
                JOIN poker_decks USING (deck) WHERE total != {binomial_sql("size", "cards")}""",
        ),
        within_unit_interval("probability"),
    ),
)

COUNTS_BY_WILDS = Table(
    "poker_counts_by_wilds",
    "The counts of poker_counts, split by the number of wild cards in the hand.",
    key=("deck", "cards", "wilds", "strength"),
    columns=(
        DECK,
        CARDS,
        Column("wilds", Type.INT8, "The number of wild cards among them, whichever they are."),
        CATEGORY,
        STRENGTH,
        COMBINATIONS,
    ),
    invariants=(
        Invariant(
            "The counts add up to the ways to choose the wild and the natural cards.",
            f"""FROM (SELECT deck, cards, wilds AS held, sum(combinations) AS total
                      FROM this GROUP BY ALL)
                JOIN poker_decks USING (deck)
                WHERE total != {binomial_sql("wilds", "held")}
                             * {binomial_sql("size - wilds", "cards - held")}""",
        ),
    ),
)


THREE_CARD_COUNTS = Table(
    "poker_three_card_counts",
    "How often three cards of the standard deck make each category of Three Card Poker.",
    key=("strength",),
    columns=(
        Column("category", Type.TEXT, "The best that they make."),
        STRENGTH,
        COMBINATIONS,
        *CHANCE,
    ),
    invariants=(
        Invariant(
            "The counts add up to C(52, 3).",
            f"SELECT 1 FROM this HAVING sum(combinations) != {binomial_sql('52', '3')}",
        ),
    ),
)


def _three_card_frame() -> pl.DataFrame:
    counts = np.bincount(three_card.places(three_card.every_hand()))
    return pl.DataFrame(
        {
            "category": three_card.CATEGORIES,
            "strength": np.arange(len(counts), 0, -1),
            "combinations": counts,
            "probability": counts / counts.sum(),
            "one_in": counts.sum() / counts,
        }
    )


def compute(_: Frames) -> Frames:
    decks = [
        (
            deck.name,
            deck.description,
            len(deck.cards),
            deck.jokers,
            len(deck.wild_cards),
            hand_of(deck.cards),
            hand_of(deck.wild_cards),
        )
        for deck in DECKS.values()
    ]
    rows = [
        (deck.name, size, wilds, deck.categories[strength], strength, count)
        for deck in DECKS.values()
        for size in HAND_SIZES
        for wilds in range(len(deck.wild_cards) + 1)
        for strength, count in enumerate(count_hands(category_evaluator(deck), size, wilds))
        if count
    ]
    by_wilds = pl.DataFrame(rows, COUNTS_BY_WILDS.column_names, orient="row")
    hands = pl.col("combinations")
    all_hands = hands.sum().over("deck", "cards")
    counts = by_wilds.group_by(*COUNTS.key, "category").agg(hands.sum())
    return {
        DECK_TABLE.name: pl.DataFrame(decks, DECK_TABLE.column_names, orient="row"),
        COUNTS.name: counts.with_columns(probability=hands / all_hands, one_in=all_hands / hands),
        COUNTS_BY_WILDS.name: by_wilds,
        THREE_CARD_COUNTS.name: _three_card_frame(),
    }


STAGE = Stage(
    "How often each deck deals each poker hand.",
    (DECK_TABLE, COUNTS, COUNTS_BY_WILDS, THREE_CARD_COUNTS),
    compute,
    name="poker_counts",
)
