"""The equilibrium of heads-up push or fold, for the usual stacks and antes."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

import polars as pl

from handtables.stages import holdem
from handtables.stages.holdem import CLASS_MATCHUPS, COUNTS
from handtables.store.schema import (
    Basis,
    Column,
    Frames,
    Invariant,
    Stage,
    Table,
    Type,
    within_unit_interval,
)

if TYPE_CHECKING:
    from handtables.cards.holdem.push_fold import PushOrFold

STACKS = [tenths / 10 for tenths in range(10, 201)]
ANTES = (0.0, 0.1, 0.125)
# Beyond these, the digits are the solver's own.
SHARE_DECIMALS, VALUE_DECIMALS = 5, 8
MOST_GAIN = 1e-6

STACK = Column("stack", Type.DOUBLE, "The shorter stack before posting, in big blinds: 1 to 20.")
ANTE = Column("ante", Type.DOUBLE, "What each player adds to the blind: 0, 0.1 or 0.125.")

# What each seat's classes gain by going on rather than folding, against the other's strategy.
GAINS = """
    WITH deals AS (
        SELECT hand_a, hand_b, (wins + ties + losses) / sum(wins + ties + losses) OVER () AS chance,
               2 * equity - 1 AS edge
        FROM holdem_class_matchups),
    play AS (SELECT *, least(0.5 + ante, stack) AS small, least(1 + ante, stack) AS big
             FROM holdem_push_fold),
    gains AS (
        SELECT stack, ante, hand_a AS hand, any_value(small) AS small,
               sum(chance * (small + big + "call" * (stack * edge - big))) AS pushing,
               sum(chance * push * (stack * edge + big)) AS calling
        FROM play JOIN deals ON hand = hand_b GROUP BY ALL)
"""

PUSH_FOLD = Table(
    "holdem_push_fold",
    "Heads-up hold'em in which the small blind goes all in or folds: the equilibrium.",
    key=("stack", "ante", "hand"),
    basis=Basis.SOLVED,
    columns=(
        STACK,
        ANTE,
        Column("hand", Type.TEXT, "A class, such as AA, AKs or AKo."),
        Column("push", Type.DOUBLE, "How often the small blind goes all in with it."),
        Column("call", Type.DOUBLE, "How often the big blind then calls with it."),
    ),
    invariants=(within_unit_interval("push", '"call"'),),
)

VALUES = Table(
    "holdem_push_fold_values",
    "What push or fold is worth to the small blind.",
    key=("stack", "ante"),
    basis=Basis.SOLVED,
    columns=(STACK, ANTE, Column("value", Type.DOUBLE, "Its mean gain, in big blinds.")),
    invariants=(
        Invariant(
            f"The value is that of holdem_push_fold, and no best response gains {MOST_GAIN} on it.",
            f"""{GAINS} SELECT stack, ante
                FROM gains JOIN holdem_push_fold USING (stack, ante, hand)
                JOIN this USING (stack, ante) GROUP BY stack, ante, small, value
                HAVING greatest(
                    abs(sum(push * pushing) - small - value),
                    sum(greatest(pushing, 0) - push * pushing),
                    sum(greatest(calling, 0) - "call" * calling)) > {MOST_GAIN}""",
        ),
    ),
)


def game_of(matchups: pl.DataFrame) -> tuple[pl.Series, PushOrFold]:
    """The classes, and the game on them."""
    from handtables.cards.holdem.push_fold import PushOrFold

    classes = matchups["hand_a"].unique(maintain_order=True).alias("hand")
    columns = matchups.select(pl.sum_horizontal(COUNTS), "equity")
    return classes, PushOrFold(*(own.to_numpy().reshape(len(classes), -1) for own in columns))


def strategies(classes: pl.Series, game: PushOrFold, stack: float, ante: float) -> pl.DataFrame:
    found = game.solved(stack, ante)
    shares = {name: getattr(found, name).round(SHARE_DECIMALS) + 0.0 for name in ("push", "call")}
    told = {"stack": stack, "ante": ante, "hand": classes}
    return pl.DataFrame(told | shares | {"value": round(found.value, VALUE_DECIMALS) + 0.0})


def compute(inputs: Frames) -> Frames:
    game = game_of(inputs[CLASS_MATCHUPS.name])
    found = pl.concat(strategies(*game, stack, ante) for ante, stack in product(ANTES, STACKS))
    return {
        PUSH_FOLD.name: found.select(PUSH_FOLD.column_names),
        VALUES.name: found.select(VALUES.column_names).unique(),
    }


STAGE = Stage("Heads-up push or fold.", (PUSH_FOLD, VALUES), compute, (holdem.STAGE,))
