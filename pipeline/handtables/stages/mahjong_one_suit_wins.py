"""The win chance of every one-suit hand, with play solved in full."""

import numpy as np
import polars as pl

from handtables.store.schema import (
    Column,
    Frames,
    Invariant,
    Stage,
    Table,
    Type,
    within_unit_interval,
)
from handtables.tiles.rules import NUMBERS, TURNS, unseen_at_start
from handtables.tiles.shanten.patterns import patterns
from handtables.tiles.text.writing import pattern_texts
from handtables.tiles.winning.one_suit import win_grid

WINS = Table(
    "mahjong_one_suit_win",
    "The chance that a one-suit hand of 13 tiles wins by self-draw. Any draw from the suit may be "
    "kept and any tile discarded.",
    key=("pattern", "turn"),
    columns=(
        Column("pattern", Type.TEXT, "The tiles as sorted digits."),
        Column("turn", Type.INT8, f"Draws already made, 0 to {TURNS - 1}."),
        Column("win", Type.DOUBLE, f"The chance to win by turn {TURNS} under the best play."),
    ),
    invariants=(
        within_unit_interval("win"),
        Invariant(
            "A later turn never has the better chance.",
            """FROM this earlier JOIN this later
               ON later.pattern = earlier.pattern AND later.turn = earlier.turn + 1
               WHERE later.win > earlier.win""",
        ),
    ),
)


def compute(_: Frames) -> Frames:
    rows, chances = win_grid(unseen_at_start(4))
    texts = pattern_texts(patterns(NUMBERS).keys[rows])
    order = texts.arg_sort().to_numpy()
    columns = {
        "pattern": texts.gather(order.repeat(TURNS)),
        "turn": np.tile(np.arange(TURNS, dtype=np.int8), len(rows)),
        "win": chances[order].ravel(),
    }
    return {WINS.name: pl.DataFrame(columns)}


STAGE = Stage(
    "Win chances of one-suit hands by turn.", (WINS,), compute, name="mahjong_one_suit_wins"
)
