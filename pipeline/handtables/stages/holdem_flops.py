"""The flops that differ in more than the names of their suits."""

from math import comb

import numpy as np
import polars as pl

from handtables.cards.decks import RANKS, STANDARD, SUITS
from handtables.cards.holdem.hands import hand_name
from handtables.store.schema import Column, Frames, Invariant, Stage, Table, Type

FLOPS = Table(
    "holdem_flops",
    "The 1,755 classes of flop, with their textures.",
    key=("flop",),
    columns=(
        Column("flop", Type.TEXT, "One of the class, the highest card first: AsKh7s."),
        Column("weight", Type.INT8, "The flops in the class, of 22,100."),
        Column("pairing", Type.TEXT, "unpaired, paired or trips."),
        Column("suits", Type.TEXT, "rainbow, two_tone or monotone."),
        *(
            Column(name, Type.TEXT, f"The {name} card's rank.")
            for name in ("high", "middle", "low")
        ),
        Column("straights", Type.INT8, "The pairs of ranks that make a straight with it: 0 to 3."),
    ),
    invariants=(
        Invariant(
            "The weights add up to C(52, 3).",
            f"SELECT 1 FROM this HAVING sum(weight) != {comb(len(STANDARD.cards), 3)}",
        ),
    ),
)


def _row(flop: int, weight: int) -> tuple[object, ...]:
    cards = [card for card in reversed(STANDARD.cards) if flop >> card & 1]
    ranks, suits = np.divmod(cards, len(SUITS))
    pairing = ("trips", "paired", "unpaired")[len(set(ranks)) - 1]
    straights = sum(len(set(ranks) & set(own)) == len(cards) for own in STANDARD.straights)
    tones = ("monotone", "two_tone", "rainbow")[len(set(suits)) - 1]
    return hand_name(cards), weight, pairing, tones, *(RANKS[rank] for rank in ranks), straights


def compute(_: Frames) -> Frames:
    from handtables.cards.holdem.suits import runouts

    rows = map(_row, *(own.tolist() for own in runouts(0, 3)))
    return {FLOPS.name: pl.DataFrame(list(rows), FLOPS.column_names, orient="row")}


STAGE = Stage("The classes of hold'em flop.", (FLOPS,), compute)
