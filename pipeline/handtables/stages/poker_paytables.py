"""The pay tables that come with handtables, and their returns under best play."""

import csv
from fractions import Fraction
from functools import cache
from pathlib import Path

import polars as pl

from handtables.cards.decks import DECKS, Deck
from handtables.cards.draws import HOLDS, Draws
from handtables.cards.lines import DRAW_DECKS, OUTCOMES
from handtables.cards.pays import Pays
from handtables.cards.strategy import Game, Play
from handtables.stages import poker_draws
from handtables.stages.poker_counts import DECK
from handtables.stages.poker_draws import DEALS, HOLD_TABLE, LINE, VECTORS
from handtables.store.schema import (
    Column,
    Frames,
    Invariant,
    Stage,
    Table,
    Type,
    within_unit_interval,
)

SOURCE = Path(__file__).with_name("paytables.csv")

PAYTABLE = Column("paytable", Type.TEXT, "The pay table's name.")

PAYTABLES = Table(
    "poker_paytables",
    "The lines of each shipped video poker pay table, and how often best play ends on them.",
    key=("paytable", "position"),
    columns=(
        PAYTABLE,
        DECK,
        Column("position", Type.INT8, "The line's place, from 1 for the best hand."),
        LINE,
        Column("pay", Type.DOUBLE, "Coins paid for each coin of a full bet, the stake included."),
        Column("combinations", Type.INT64, "Out of the pay table's `combinations` in all."),
        Column("probability", Type.DOUBLE, "The chance that a game ends on this line."),
        Column("contribution", Type.DOUBLE, "Its share of the return: pay * probability."),
    ),
    invariants=(
        within_unit_interval("probability"),
        Invariant(
            "The lines add up to the combinations and the return of poker_paytable_returns.",
            """FROM (SELECT paytable, sum(combinations) AS total, sum(contribution) AS paid
                     FROM this GROUP BY paytable)
               JOIN poker_paytable_returns USING (paytable)
               WHERE total != combinations OR abs(paid - expected_return) > 1e-12""",
        ),
    ),
)

RETURNS = Table(
    "poker_paytable_returns",
    "The return of each shipped video poker pay table under best play.",
    key=("paytable",),
    columns=(
        PAYTABLE,
        DECK,
        Column("expected_return", Type.DOUBLE, "Coins paid for each coin bet, on average."),
        Column("variance", Type.DOUBLE, "The variance of that pay."),
        Column("combinations", Type.INT64, "All deals, times a common multiple of their draws."),
    ),
)


@cache
def shipped() -> dict[str, tuple[Deck, Pays]]:
    """The deck and pays of each pay table, in the order of the file."""
    found: dict[str, tuple[Deck, dict[str, Fraction]]] = {}
    for row in csv.DictReader(SOURCE.read_text(encoding="utf-8").splitlines()):
        _, pays = found.setdefault(row["paytable"], (DECKS[row["deck"]], {}))
        pays[row["line"]] = Fraction(row["pay"])
    return dict(found)


def game_of(deck: Deck, deals: pl.LazyFrame, holds: pl.LazyFrame, vectors: pl.LazyFrame) -> Game:
    """One deck's part of the draw tables."""
    classes = deals.filter(deck=deck.name).select("deal", "key", "weight").collect()
    counts = vectors.filter(deck=deck.name).select("vector", *OUTCOMES).collect()
    rows = holds.slice(classes["deal"][0] * len(HOLDS), classes.height * len(HOLDS))
    numbers = rows.select(pl.col("vector") - counts["vector"][0]).collect().to_series()
    draws = Draws(
        classes["key"].to_numpy(),
        classes["weight"].to_numpy(),
        numbers.to_numpy().reshape(-1, len(HOLDS)),
        counts.drop("vector").to_numpy(),
    )
    return Game(deck, draws)


def line_frame(play: Play) -> pl.DataFrame:
    rows = [
        (line, float(pay), count, count / play.total, float(pay * count / play.total))
        for line, count in play.by_line().items()
        for pay in [play.pays.get(line, Fraction(0))]
    ]
    return pl.DataFrame(rows, PAYTABLES.column_names[3:], orient="row")


def _plays(deck: Deck, inputs: Frames) -> dict[str, Play]:
    game = game_of(deck, *(inputs[table.name].lazy() for table in (DEALS, HOLD_TABLE, VECTORS)))
    return {name: game.best_play(pays) for name, (own, pays) in shipped().items() if own is deck}


def compute(inputs: Frames) -> Frames:
    lines, returns = [], []
    for deck in DRAW_DECKS:
        for name, play in _plays(deck, inputs).items():
            frame = line_frame(play).with_row_index("position", 1)
            lines.append(frame.with_columns(paytable=pl.lit(name), deck=pl.lit(deck.name)))
            figures = float(play.expected_return), float(play.variance), play.total
            returns.append((name, deck.name, *figures))
    return {
        PAYTABLES.name: pl.concat(lines),
        RETURNS.name: pl.DataFrame(returns, RETURNS.column_names, orient="row"),
    }


STAGE = Stage(
    "The shipped video poker pay tables and their returns.",
    (PAYTABLES, RETURNS),
    compute,
    inputs=(poker_draws.STAGE,),
    data=(SOURCE,),
)
