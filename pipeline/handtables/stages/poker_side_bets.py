"""Bets with no draw: the lines that dealt hands make, and the side bets that are shipped."""

from collections.abc import Iterator
from itertools import compress

import numpy as np
import polars as pl

from handtables.cards.decks import DECKS, HAND_SIZES, STANDARD, Deck
from handtables.cards.ranking.three_card import THREE
from handtables.cards.video.finals import Finals
from handtables.cards.video.finishes import finishes_of, takes
from handtables.cards.video.line_names import NATURAL_ROYAL, PAIR
from handtables.cards.video.payout import also_making, payout_of
from handtables.cards.video.play import as_dealt
from handtables.cards.video.shipped import SIDE_BETS
from handtables.stages.poker_counts import COMBINATIONS, DECK
from handtables.store.schema import Column, Frames, Invariant, Stage, Table, Type

CARDS = Column("cards", Type.INT8, "The number of cards dealt: 3, 5, 6 or 7.")
MADE_LINES = Table(
    "poker_made_lines",
    "Dealt hands by the lines of a pay table that can pay them. The first listed one of "
    "`own_lines` pays; if none is listed, the best paid of `other_lines` does.",
    key=("deck", "cards", "own_lines", "other_lines"),
    columns=(
        DECK,
        CARDS,
        Column("own_lines", Type.TEXT, "Those of its best category, the narrowest first."),
        Column("other_lines", Type.TEXT, "All else that it makes. Spaces part the names."),
        COMBINATIONS,
    ),
    invariants=(Invariant("Every row has hands.", "FROM this WHERE combinations < 1"),),
)
BETS = Table(
    "poker_side_bets",
    "The lines of each shipped side bet. There is no draw.",
    key=("paytable", "position"),
    columns=(
        Column("paytable", Type.TEXT, "The bet's name."),
        CARDS,
        Column("position", Type.INT8, "The line's place, from 1 for the best hand."),
        Column("line", Type.TEXT, "A line of its pay table."),
        Column("pay", Type.DOUBLE, "Paid for 1, the stake included."),
        COMBINATIONS,
        Column("probability", Type.DOUBLE, "Their share of all hands."),
        Column("contribution", Type.DOUBLE, "Its share of the return: pay * probability."),
    ),
    invariants=(
        Invariant(
            "A bet's probabilities add up to 1.",
            "SELECT 1 FROM this GROUP BY paytable HAVING abs(sum(probability) - 1) > 1e-12",
        ),
    ),
)


def _made_lines(deck: Deck, cards: int) -> Iterator[tuple[object, ...]]:
    finals = Finals(deck, cards)
    categories = [finals.categories[place] for place in np.unique(finals.best)]
    every = [NATURAL_ROYAL, "kings_or_better", *categories, PAIR, "nothing"]
    every.sort(key=lambda line: (line == "nothing", line == "joker_anything"))
    lines, of_case = [line for line in every if takes(finals, line)], finishes_of(finals)[1]
    own = [np.isin(of_case, [*takes(finals, line)]) for line in lines]
    others = [~taken & also_making(finals, line) for line, taken in zip(lines, own, strict=True)]
    masks = sum(flags.astype(np.int64) << bit for bit, flags in enumerate([*own, *others]))
    _, firsts, groups = np.unique(masks, return_index=True, return_inverse=True)
    for case, count in zip(firsts, np.bincount(groups, finals.weights), strict=True):
        names = (" ".join(compress(lines, (f[case] for f in some))) for some in (own, others))
        yield deck.name, cards, *names, int(count)


def compute(_: Frames) -> Frames:
    dealt = [(STANDARD, THREE), *((deck, size) for deck in DECKS.values() for size in HAND_SIZES)]
    made = [row for machine in dealt for row in _made_lines(*machine)]
    bets = (
        as_dealt(payout_of(STANDARD, pays, cards))
        .lines()
        .with_row_index("position", 1)
        .with_columns(paytable=pl.lit(name), cards=cards)
        for name, (cards, pays) in SIDE_BETS.items()
    )
    return {
        MADE_LINES.name: pl.DataFrame(made, MADE_LINES.column_names, orient="row"),
        BETS.name: pl.concat(bets),
    }


STAGE = Stage("Bets with no draw.", (MADE_LINES, BETS), compute)
