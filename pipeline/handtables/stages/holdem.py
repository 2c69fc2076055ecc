"""Hold'em before the flop: every heads-up match-up, by hand and by class."""

import numpy as np
import polars as pl

from handtables.cards.holdem.hands import (
    HANDS,
    HEADS_UP_BOARDS,
    MASKS,
    OPPONENTS,
    class_name,
    hand_name,
)
from handtables.store.schema import Column, Frames, Invariant, Stage, Table, Type

COUNTS = ("wins", "ties", "losses")
BOARDS = " + ".join(COUNTS)
EQUITY = Invariant(
    "Equity is the wins and half the ties, over all boards.",
    f"FROM this WHERE abs(equity - (wins + ties / 2) / ({BOARDS})) > 1e-15",
)
MIRRORED = Invariant(
    "Each match-up is there from both sides, with wins and losses swapped.",
    """FROM this ANTI JOIN (FROM this) mirror(hand_b, hand_a, losses, ties, wins)
       USING (hand_a, hand_b, wins, ties, losses)""",
)


def _results(hand: str, kind: Type) -> tuple[Column, ...]:
    return (
        Column("wins", kind, f"The boards on which {hand} wins."),
        Column("ties", kind, "The boards on which the pot is split."),
        Column("losses", kind, f"The boards on which {hand} loses."),
        Column("equity", Type.DOUBLE, f"The share of the pot that {hand} wins, on average."),
    )


MATCHUPS = Table(
    "holdem_matchups",
    "Each hold'em hand against each other one, heads-up before the flop, over every board.",
    key=("hand_a", "hand_b"),
    columns=(
        Column("hand_a", Type.TEXT, "Two cards, the higher id first: AdAc, Kc7s."),
        Column("hand_b", Type.TEXT, "Two other cards."),
        *_results("`hand_a`", Type.INT32),
    ),
    invariants=(
        Invariant(
            "The counts add up to C(48, 5).",
            f"FROM this WHERE {BOARDS} != {HEADS_UP_BOARDS} OR least({', '.join(COUNTS)}) < 0",
        ),
        MIRRORED,
        EQUITY,
    ),
)

CLASS_MATCHUPS = Table(
    "holdem_class_matchups",
    "holdem_matchups, summed over the pairs of hands of two classes that share no card.",
    key=("hand_a", "hand_b"),
    columns=(
        Column("hand_a", Type.TEXT, "A class: a pair, suited or offsuit, such as AA, AKs or AKo."),
        Column("hand_b", Type.TEXT, "Any class."),
        *_results("`hand_a`", Type.INT64),
    ),
    invariants=(
        Invariant(
            "The counts add up to those of holdem_matchups.",
            """SELECT sum(wins), sum(ties) FROM this
               EXCEPT SELECT sum(wins), sum(ties) FROM holdem_matchups""",
        ),
        MIRRORED,
        EQUITY,
    ),
)

STARTING_HANDS = Table(
    "holdem_starting_hands",
    "One hand of each hold'em class against all 1,225 others, over every board.",
    key=("hand",),
    columns=(
        Column("hand", Type.TEXT, "A class, such as AA, AKs or AKo."),
        Column("combinations", Type.INT8, "The hands in the class: 6, 4 or 12."),
        *_results("the hand", Type.INT64),
    ),
    invariants=(
        Invariant(
            "The counts add up to C(50, 2) C(48, 5).",
            f"FROM this WHERE {BOARDS} != {OPPONENTS * HEADS_UP_BOARDS}",
        ),
        Invariant(
            "A class's hands together have its counts in holdem_class_matchups.",
            """SELECT hand, combinations * wins, combinations * ties FROM this EXCEPT
               SELECT hand_a, sum(wins), sum(ties) FROM holdem_class_matchups GROUP BY hand_a""",
        ),
        EQUITY,
    ),
)


def _matchups() -> pl.DataFrame:
    """The hands are their places in `HANDS`, in the order of their names."""
    from handtables.cards.holdem.matchups import heads_up_wins

    order = np.argsort([*map(hand_name, HANDS)]).astype(np.int16)
    a, b = (order[at] for at in np.nonzero(MASKS[order, None] & MASKS[order] == 0))
    wins = heads_up_wins().astype(np.int32)
    found = pl.DataFrame({"hand_a": a, "hand_b": b, "wins": wins[a, b], "losses": wins[b, a]})
    return found.with_columns(ties=HEADS_UP_BOARDS - pl.col("wins") - pl.col("losses"))


def compute(_: Frames) -> Frames:
    names, classes = (pl.Series([*map(name, HANDS)]) for name in (hand_name, class_name))
    numbered = _matchups()
    by_hand, by_class = (
        numbered.with_columns(labels[numbered[side]].alias(side) for side in MATCHUPS.key)
        for labels in (names, classes)
    )
    by_class = by_class.group_by(MATCHUPS.key).agg(pl.col(*COUNTS).cast(pl.Int64).sum())
    starting = (
        by_class.group_by(hand="hand_a")
        .agg(pl.sum(*COUNTS))
        .join(classes.alias("hand").value_counts(name="combinations"), "hand")
        .with_columns(pl.col(*COUNTS) // pl.col("combinations"))
    )
    equity = (pl.col("wins") + pl.col("ties") / 2) / pl.sum_horizontal(COUNTS)
    found = {MATCHUPS: by_hand, CLASS_MATCHUPS: by_class, STARTING_HANDS: starting}
    return {table.name: frame.with_columns(equity=equity) for table, frame in found.items()}


STAGE = Stage(
    "Every heads-up hold'em match-up before the flop.",
    (MATCHUPS, CLASS_MATCHUPS, STARTING_HANDS),
    compute,
    name="holdem",
)
