"""The pay tables that come with handtables, and their returns under best play."""

from collections.abc import Iterator
from itertools import groupby

import polars as pl

from handtables.cards.decks import Deck
from handtables.cards.video.deals import deals_of
from handtables.cards.video.game import Game
from handtables.cards.video.play import Play
from handtables.cards.video.shipped import SHIPPED
from handtables.stages import poker_draws
from handtables.stages.poker_counts import DECK
from handtables.stages.poker_draws import LINE
from handtables.store.schema import (
    Column,
    Frames,
    Invariant,
    Stage,
    Table,
    Type,
    within_unit_interval,
)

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


def _plays() -> Iterator[tuple[str, Deck, Play]]:
    for deck, names in groupby(SHIPPED, lambda name: SHIPPED[name][0]):
        for name in names:
            game = Game(deck, SHIPPED[name][1])
            yield name, deck, game.play(game.best)
        # One deck's deals are in memory at a time.
        deals_of.cache_clear()


def compute(_: Frames) -> Frames:
    lines, returns = [], []
    for name, deck, play in _plays():
        frame = play.lines().with_row_index("position", 1)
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
    # Unread, but whoever builds the pay tables needs the draws to look up their holds.
    inputs=(poker_draws.STAGE,),
    name="poker_paytables",
)
