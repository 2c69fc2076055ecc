"""The look-ups that name and rank a hand, and the classes of the standard deck."""

from math import comb

import numpy as np
import polars as pl

from handtables.cards.decks import DECKS, HAND_SIZES, STANDARD, Deck
from handtables.cards.ranking.categories import category_evaluator
from handtables.cards.ranking.classes import RANK_CEILING, hand_classes, rank_evaluator
from handtables.cards.ranking.counting import count_hands
from handtables.stages.poker_counts import CATEGORY, DECK, STRENGTH
from handtables.store.schema import Column, Frames, Invariant, Stage, Table, Type

SUITED = Column("suited", Type.BOOLEAN, "Whether the key is of one suit's cards, or of all cards.")
KEY = Column(
    "key", Type.INT64, "The natural cards of each rank as hexadecimal digits, deuces the lowest."
)
RANK = Column("rank", Type.INT16, "From 1, the royal flush, to 7462, seven high.")

CATEGORY_LOOKUP = Table(
    "poker_category_lookup",
    "What 5 to 7 cards make by their ranks alone, and what the cards of one suit make. "
    "A hand's category is the strongest that its ranks and its four suits find here.",
    key=("suited", "deck", "wilds", "key"),
    columns=(
        SUITED,
        DECK,
        Column("wilds", Type.INT8, "The number of wild cards in the hand."),
        KEY,
        CATEGORY,
        STRENGTH,
    ),
    invariants=(
        Invariant(
            "Exactly the suited rows are flushes.",
            "FROM this WHERE suited != ends_with(category, 'flush')",
        ),
    ),
)

RANK_LOOKUP = Table(
    "poker_rank_lookup",
    "The rank of 5 to 7 cards of the standard deck: by the flush's suit, or else by all cards.",
    key=("suited", "key"),
    columns=(SUITED, KEY, RANK),
    invariants=(
        Invariant(
            "A rank's category is the one in poker_category_lookup.",
            """FROM this JOIN poker_classes USING (rank)
               ANTI JOIN (FROM poker_category_lookup WHERE deck = 'standard')
               USING (suited, key, category)""",
        ),
    ),
)

CLASSES = Table(
    "poker_classes",
    "The classes of equally good hands of the standard deck, and how often each is dealt.",
    key=("rank",),
    columns=(
        RANK,
        CATEGORY,
        Column("description", Type.TEXT, "The class in words."),
        Column("example", Type.TEXT, "Five cards of the class."),
        *(
            Column(f"combinations_{size}", Type.INT64, f"Hands of {size} cards with this rank.")
            for size in HAND_SIZES
        ),
    ),
    invariants=tuple(
        Invariant(
            f"The hands of {size} cards add up to C(52, {size}).",
            f"SELECT 1 FROM this HAVING sum(combinations_{size})"
            f" != {comb(len(STANDARD.cards), size)}",
        )
        for size in HAND_SIZES
    ),
)


def _category_frame(deck: Deck) -> pl.DataFrame:
    evaluator = category_evaluator(deck)
    return pl.DataFrame({**evaluator.columns(), "strength": evaluator.scores}).with_columns(
        deck=pl.lit(deck.name), category=pl.col("strength").replace_strict(deck.categories)
    )


def _class_frame() -> pl.DataFrame:
    classes = hand_classes()
    ranks = np.arange(len(classes)) + 1
    counts = {size: count_hands(rank_evaluator(), size, wilds=0) for size in HAND_SIZES}
    return pl.DataFrame(
        {
            "rank": ranks,
            "category": [found.category for found in classes],
            "description": [found.description for found in classes],
            "example": [found.example for found in classes],
            **{f"combinations_{n}": found[RANK_CEILING - ranks] for n, found in counts.items()},
        }
    )


def compute(_: Frames) -> Frames:
    ranks = {**rank_evaluator().columns(), "rank": RANK_CEILING - rank_evaluator().scores}
    return {
        CATEGORY_LOOKUP.name: pl.concat(map(_category_frame, DECKS.values())),
        RANK_LOOKUP.name: pl.DataFrame(ranks).drop("wilds"),
        CLASSES.name: _class_frame(),
    }


STAGE = Stage(
    "The tables behind poker_category and poker_rank.",
    (CATEGORY_LOOKUP, RANK_LOOKUP, CLASSES),
    compute,
    name="poker_evaluator",
)
