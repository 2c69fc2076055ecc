"""Win probability for every likely path of acceptance counts."""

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
from handtables.tiles.rules import TURNS, unseen_at_start
from handtables.tiles.winning.acceptance import win_probabilities

UNSEEN = unseen_at_start(4)
# The greatest count in the grid, by shanten.
MOST_ACCEPTED = {2: 64, 1: 48, 0: 23}
MODELS = {"with_replacement": True, "without_replacement": False}

GRID = Table(
    "mahjong_win_grid",
    f"The chance to win by self-draw from given acceptance counts, with {UNSEEN} unseen tiles.",
    key=("shanten", "accepted_2", "accepted_1", "accepted_0", "draws"),
    columns=(
        Column("shanten", Type.INT8, "The hand's shanten now: 0, 1 or 2."),
        *(
            Column(
                f"accepted_{shanten}",
                Type.INT16,
                f"Live accepted tiles at {shanten}-shanten, 1 to {most}"
                + ("; 0 if the hand is past that stage." if shanten else "."),
            )
            for shanten, most in MOST_ACCEPTED.items()
        ),
        Column("draws", Type.INT16, f"Draws left, 1 to {TURNS}."),
        Column("with_replacement", Type.DOUBLE, "The chance if the wall never shrinks."),
        Column("without_replacement", Type.DOUBLE, "The chance if each draw leaves the wall."),
    ),
    invariants=(
        within_unit_interval(*MODELS),
        Invariant(
            "A win takes one draw more than the shanten.",
            "FROM this WHERE (draws <= shanten) != (with_replacement = 0)",
        ),
        Invariant(
            "A shrinking wall never lowers the chance.",
            "FROM this WHERE without_replacement < with_replacement - 1e-15",
        ),
    ),
)


def _rows(shanten: int) -> pl.DataFrame:
    ranges = [most if stage <= shanten else 1 for stage, most in MOST_ACCEPTED.items()]
    ahead = np.array([stage <= shanten for stage in MOST_ACCEPTED])
    accepted = np.indices(ranges).reshape(len(ranges), -1) + ahead[:, None]
    return pl.DataFrame(
        {
            "shanten": shanten,
            **{
                f"accepted_{stage}": counts.astype(np.int16).repeat(TURNS)
                for stage, counts in zip(MOST_ACCEPTED, accepted, strict=True)
            },
            "draws": np.tile(np.arange(1, TURNS + 1, dtype=np.int16), accepted.shape[1]),
            **{
                name: win_probabilities(accepted[ahead], TURNS, UNSEEN, replacement).ravel()
                for name, replacement in MODELS.items()
            },
        }
    )


def compute(_: Frames) -> Frames:
    return {GRID.name: pl.concat(_rows(shanten) for shanten in sorted(MOST_ACCEPTED))}


STAGE = Stage("Win probability from acceptance counts.", (GRID,), compute, name="mahjong_win")
