"""What is counted in some games, and the measures that follow from it."""

import numpy as np

from handtables.advice.opponents.measures import (
    AS_OF_NOW,
    DRAWS_BY_HELD,
    MEASURES,
    OFFERS_BY_COPIES,
    POINTS,
    WAIT_WEIGHTS,
    Grid,
    Measure,
    Measured,
)
from handtables.advice.opponents.smoothing import smoothed
from handtables.advice.opponents.view import RIICHI_STATE, STATES, VIEW
from handtables.advice.opponents.wait_weights import SAMPLE, wait_weights
from handtables.advice.opponents.waits import SIGN_COUNT, Floats
from handtables.game.state import Record
from handtables.tiles.rules import KINDS, MAX_TURNS

# Each ready hand is a sample of waits at one discard in so many, by its state. More than so many
# samples of a state would hardly move the weights.
EVERY, MOST_SAMPLES = (2, 3, 5), 30_000
# A cell has its total, the weight that it is a total over, and its samples.
TOTAL, WEIGHT, SAMPLES = range(3)
TALLIED = [measure for measure in MEASURES if measure is not WAIT_WEIGHTS]

SEEN_COPIES = np.dtype([("held", "i8", KINDS), ("unseen", "i8", KINDS), ("total", "i8")])
TALLIES = np.dtype(
    [
        *((measure.name, "f8", (*measure.shape, 3)) for measure in TALLIED),
        ("log_points", "f8", (*POINTS.shape, 2)),  # their sum, and that of their squares
        ("unbroken", "f8", 3),
        ("sample_count", "i8", len(STATES)),
        ("discards", "i8"),
        # Room to work in: what each seat saw at each of its discards, and then of its latest.
        ("in_view", VIEW),
        ("copies", SEEN_COPIES, (4, MAX_TURNS)),
        *((name, "i8", 4) for name in ("winning", "can_win", "faced", "calls")),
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


def _pooled(totals: Floats, weights: Floats, axes: tuple[int, ...]) -> Floats:
    rate: Floats = (totals.sum(axes, keepdims=True) + 1) / (weights.sum(axes, keepdims=True) + 1)
    return rate


def _expected(measure: Measure, totals: Floats, weights: Floats) -> Floats:
    """A factor is over what the same tiles would have, whatever their copies and the dora."""
    if measure is DRAWS_BY_HELD:
        return weights * _pooled(totals, weights, (2, 3))
    if measure is not OFFERS_BY_COPIES:
        return weights
    expected = weights * _pooled(totals, weights, (3, 4, 5))[:, [AS_OF_NOW]]
    # An older count only moves offers from tile to tile. It would seem to add some, since the
    # tiles that have become safe since then are left out.
    return expected * _pooled(totals, expected, (3, 4, 5, 6))


def measured_of(tally: Record, samples: Record, games: int) -> Measured:
    """The other states' weights start from those of riichi, which has the most samples."""
    by_state = [rows[:count] for rows, count in zip(samples, tally["sample_count"], strict=True)]
    riichi = wait_weights(by_state[RIICHI_STATE], np.ones(SIGN_COUNT))
    weights = [*(wait_weights(rows, riichi.values) for rows in by_state[:RIICHI_STATE]), riichi]
    grids = {WAIT_WEIGHTS: Grid(*map(np.array, zip(*weights, strict=True)))}
    for measure in TALLIED:
        totals, over, counts = np.moveaxis(tally[measure.name], -1, 0)
        over = _expected(measure, totals, over)
        grids[measure] = smoothed(measure, totals, over, counts.astype(np.int64))
    return Measured(games, grids)


def counted_parameters(tallies: list[Record]) -> dict[str, float]:
    """Of all numbers of players together."""
    wins = np.array([tally[POINTS.name][..., SAMPLES] for tally in tallies])
    sums, squares = np.moveaxis(np.array([tally["log_points"] for tally in tallies]), -1, 0)
    spread = (squares - sums**2 / wins.clip(1)).sum() / max((wins - 1).clip(0).sum(), 1)
    unbroken = np.sum([tally["unbroken"] for tally in tallies], 0)
    return {"unbroken": unbroken[TOTAL] / max(unbroken[WEIGHT], 1), "win_spread": spread**0.5}
