"""Every deal of draw poker, its 32 holds, and what each hold draws to."""

from math import comb

import numpy as np
import polars as pl

from handtables.cards.decks import CARD_NAMES, FIVE, Deck
from handtables.cards.video.deals import HOLDS, card_ids
from handtables.cards.video.draws import Draws, Numbers, draws
from handtables.cards.video.outcomes import DRAW_DECKS, LINES, OUTCOMES, paying_lines
from handtables.stages.poker_counts import DECK
from handtables.store.schema import (
    Column,
    Frames,
    Invariant,
    Stage,
    Table,
    Type,
    binomial_sql,
    wide_column,
)

DEAL = Column("deal", Type.INT32, "The number of a class of deals, unique across decks.")
VECTOR = Column("vector", Type.INT32, "The number of a row of poker_draw_vectors.")
LINE = Column("line", Type.TEXT, "A line of a pay table.")

DECK_SIZES = "(VALUES {}) AS decks(deck, size, deals)".format(
    ", ".join(f"('{d.name}', {len(d.cards)}, {comb(len(d.cards), FIVE)})" for d in DRAW_DECKS)
)

DEALS = Table(
    "poker_draw_deals",
    "The classes of five-card deals that differ only in the names of their suits, or in which "
    "wild cards they hold.",
    key=("deal",),
    lookups=("key",),
    columns=(
        DEAL,
        DECK,
        Column("cards", Type.TEXT, "One deal of the class, lowest card id first."),
        wide_column("key", "Mask of those cards; see poker_decks."),
        Column("weight", Type.INT32, "The number of deals in the class."),
    ),
    invariants=(
        Invariant(
            "A deck's weights add up to C(size, 5).",
            f"""FROM (SELECT deck, sum(weight) AS total FROM this GROUP BY deck)
                JOIN {DECK_SIZES} USING (deck) WHERE total != deals""",
        ),
    ),
)

HOLD_TABLE = Table(
    "poker_draw_holds",
    "The outcome counts of each of the 32 holds of each class of deals.",
    key=("deal", "hold"),
    columns=(
        DEAL,
        Column("hold", Type.INT8, "Mask of the cards kept; bit 0 is the deal's first card."),
        VECTOR,
    ),
    invariants=(
        Invariant(
            "Every deal has 32 holds, and each draws as many cards as it discards.",
            """SELECT deal FROM this JOIN poker_draw_vectors USING (vector)
               WHERE bit_count(hold) + drawn = 5 GROUP BY deal HAVING count(*) != 32""",
        ),
    ),
)

VECTORS = Table(
    "poker_draw_vectors",
    "Each distinct set of outcome counts, once. A draw counts under its first outcome only. "
    "Of two holds that are worth the same, best play takes the one with the lower vector.",
    key=("vector",),
    columns=(
        Column("vector", Type.INT32, "Rises with `drawn`, then as the better outcomes get fewer."),
        DECK,
        Column("drawn", Type.INT8, "The number of cards drawn."),
        Column("draws", Type.INT32, "The number of ways to draw them."),
        *(Column(outcome, Type.INT32, f"{LINES[outcome]}: the draws.") for outcome in OUTCOMES),
    ),
    invariants=(
        Invariant(
            "The outcomes add up to the draws.",
            f"FROM this WHERE {' + '.join(OUTCOMES)} != draws OR least({', '.join(OUTCOMES)}) < 0",
        ),
        Invariant(
            "The draws are C(size - 5, drawn).",
            f"""FROM (SELECT DISTINCT deck, drawn, draws FROM this) JOIN {DECK_SIZES} USING (deck)
                WHERE draws != {binomial_sql("size - 5", "drawn")}""",
        ),
    ),
)

LINE_TABLE = Table(
    "poker_draw_lines",
    "The lines that can pay each outcome of a deck. Of those that a pay table lists, the one "
    "with the least `generality` pays.",
    key=("deck", "outcome", "generality"),
    columns=(
        DECK,
        Column("outcome", Type.TEXT, "A column of poker_draw_vectors."),
        Column("generality", Type.INT8, "0 for the outcome's own line, 1 for the next wider one."),
        LINE,
        Column("description", Type.TEXT, "The hands that the line pays."),
    ),
)


def _deal_frame(deck: Deck, found: Draws) -> pl.DataFrame:
    names = [pl.Series(CARD_NAMES)[cards] for cards in card_ids(found.deals)]
    return pl.DataFrame({"key": found.deals, "weight": found.weights}).with_columns(
        deck=pl.lit(deck.name), cards=pl.concat_str(names, separator=" ")
    )


def _vector_frame(deck: Deck, found: Draws) -> pl.DataFrame:
    total = found.vectors.sum(axis=1, dtype=np.int32)
    drawn = np.unique(total).searchsorted(total).astype(np.int8)
    counts = dict(zip(OUTCOMES, found.vectors.T, strict=True))
    return pl.DataFrame({**counts, "draws": total, "drawn": drawn, "deck": deck.name})


def _line_frame(deck: Deck, found: Draws) -> pl.DataFrame:
    rows = [
        (deck.name, outcome, generality, line, LINES[line])
        for outcome in found.outcomes
        for generality, line in enumerate(paying_lines(outcome))
    ]
    return pl.DataFrame(rows, LINE_TABLE.column_names, orient="row")


def _deck_frames() -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame, Numbers]:
    """The deals, vectors and lines of all decks, and the vector of every hold."""
    deals, lines, holds = [], [], []
    vectors: list[pl.DataFrame] = []
    for deck in DRAW_DECKS:
        found = draws(deck)
        holds.append(found.holds.ravel() + sum(map(len, vectors)))
        deals.append(_deal_frame(deck, found))
        vectors.append(_vector_frame(deck, found))
        lines.append(_line_frame(deck, found))
        del found
    return pl.concat(deals), pl.concat(vectors), pl.concat(lines), np.concatenate(holds)


def compute(_: Frames) -> Frames:
    deals, vectors, lines, holds = _deck_frames()
    numbers = np.arange(deals.height, dtype=np.int32)
    return {
        DEALS.name: deals.with_columns(deal=numbers),
        HOLD_TABLE.name: pl.DataFrame(
            {
                "deal": numbers.repeat(len(HOLDS)),
                "hold": np.tile(np.array(HOLDS, np.int8), len(numbers)),
                "vector": holds,
            }
        ),
        VECTORS.name: vectors.with_row_index("vector"),
        LINE_TABLE.name: lines,
    }


STAGE = Stage(
    "The outcomes of every hold in draw poker, for any pay table.",
    (DEALS, HOLD_TABLE, VECTORS, LINE_TABLE),
    compute,
    name="poker_draws",
)
