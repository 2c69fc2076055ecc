"""What is counted in some games, and the measures that follow from it."""

import numpy as np

from handtables.advice.opponents.measures import MEASURES, POINTS, WAIT_WEIGHTS, Grid, Measured
from handtables.advice.opponents.smoothing import smoothed
from handtables.advice.opponents.view import RIICHI_STATE, STATES, VIEW
from handtables.advice.opponents.wait_weights import SAMPLE, wait_weights
from handtables.advice.opponents.waits import SIGN_COUNT
from handtables.game.state import Record
from handtables.tiles.rules import KINDS

# Each ready hand is a sample of waits at one discard in so many, by its state. More than so many
# samples of a state would hardly move the weights.
EVERY, MOST_SAMPLES = (2, 3, 5), 30_000
# A cell has its total, the weight that it is a total over, and its samples.
TOTAL, WEIGHT, SAMPLES = range(3)
TALLIED = [measure for measure in MEASURES if measure is not WAIT_WEIGHTS]

TALLIES = np.dtype(
    [
        *((measure.name, "f8", (*measure.shape, 3)) for measure in TALLIED),
        ("log_points", "f8", (*POINTS.shape, 2)),  # their sum, and that of their squares
        ("unbroken", "f8", 3),
        ("sample_count", "i8", len(STATES)),
        ("discards", "i8"),
        # Room to work in. The rest is of each seat's latest discard.
        ("in_view", VIEW),
        ("unseen", "i8", (4, KINDS)),
        *((name, "i8", 4) for name in ("winning", "can_win", "faced", "calls", "unseen_total")),
    ],
    align=True,
)
# How a round ended, and the end of its moves. A seat's `change` is to the game's end.
ENDING = np.dtype(
    [
        *((name, "i8") for name in ("end_move", "hands_left", "is_exhausted", "has_changes")),
        *((name, "i8", 4) for name in ("points", "payer", "kind", "is_ready", "change")),
    ]
)


def new_tallies() -> tuple[Record, Record]:
    """With room for the samples of waits, by state."""
    return np.zeros(1, TALLIES), np.zeros((len(STATES), MOST_SAMPLES), SAMPLE)


def measured_of(tally: Record, samples: Record, games: int) -> Measured:
    """The other states' weights start from those of riichi, which has the most samples."""
    by_state = [rows[:count] for rows, count in zip(samples, tally["sample_count"], strict=True)]
    riichi = wait_weights(by_state[RIICHI_STATE], np.ones(SIGN_COUNT))
    weights = [*(wait_weights(rows, riichi.values) for rows in by_state[:RIICHI_STATE]), riichi]
    grids = {WAIT_WEIGHTS: Grid(*map(np.array, zip(*weights, strict=True)))}
    for measure in TALLIED:
        totals, over, counts = np.moveaxis(tally[measure.name], -1, 0)
        grids[measure] = smoothed(measure, totals, over, counts.astype(np.int64))
    return Measured(games, grids)


def counted_parameters(tallies: list[Record]) -> dict[str, float]:
    """Of all numbers of players together."""
    wins = np.array([tally[POINTS.name][..., SAMPLES] for tally in tallies])
    sums, squares = np.moveaxis(np.array([tally["log_points"] for tally in tallies]), -1, 0)
    spread = (squares - sums**2 / wins.clip(1)).sum() / max((wins - 1).clip(0).sum(), 1)
    unbroken = np.sum([tally["unbroken"] for tally in tallies], 0)
    return {"unbroken": unbroken[TOTAL] / max(unbroken[WEIGHT], 1), "win_spread": spread**0.5}
