"""From tallies of play to the values of the measures."""

import numpy as np
from numpy.typing import NDArray

from handtables.game.opponents import waits
from handtables.game.opponents.measures import CHANCE, Grid, Measure
from handtables.game.opponents.waits import SIGNS, WAITS, WINS, Floats, Words

# How many samples, or expected events where those are rarer, a cell's neighbours count for.
NEIGHBOURS = 4
LEAST_CHANCE = 1e-4
# How firmly a sign's weight is held to 1, and in how many steps the weights are found.
FIRMNESS, STEPS, ROWS_AT_ONCE = 3.0, 9, 2000


def _trend(totals: Floats, weights: Floats, unit: float) -> Floats:
    """The product of a factor for each level of each axis that best fits the totals."""
    found = np.full(totals.shape, (totals.sum() + unit) / (weights.sum() + 1))
    factors = [1.0] * totals.ndim
    for axis in [*range(totals.ndim)] * 20:
        others = tuple(own for own in range(totals.ndim) if own != axis)
        found = found / factors[axis]
        seen, expected = (own.sum(others, keepdims=True) for own in (totals, found * weights))
        factors[axis] = (seen + unit / 2) / (expected + unit / 2)
        found = found * factors[axis]
    return found


def _mean_of_neighbours(measure: Measure, ratios: Floats) -> Floats:
    """Along the axes that are in order, and with 1 as a further one."""
    total, count = np.ones(ratios.shape), np.ones(ratios.shape)
    for at in (at for at, axis in enumerate(measure.axes) if axis.is_ordered):
        own, sums, counts = (np.moveaxis(grid, at, 0) for grid in (ratios, total, count))
        for one, other in ((np.s_[1:], np.s_[:-1]), (np.s_[:-1], np.s_[1:])):
            sums[one] += own[other]
            counts[one] += 1
    return total / count


def smoothed(measure: Measure, totals: Floats, weights: Floats, samples: Words) -> Grid:
    """Each cell's total over its weight, drawn toward the trend and its neighbours where thin."""
    # An event adds 1 to a chance or a rate, and a sample adds about the mean to points.
    unit = max(totals.sum() / max(weights.sum(), 1), 1)
    trend, ratios = _trend(totals, weights, unit), np.ones(totals.shape)
    for _ in range(30):
        prior = NEIGHBOURS * unit * _mean_of_neighbours(measure, ratios)
        ratios = (totals + prior) / (trend * weights + NEIGHBOURS * unit)
    most = 1 - LEAST_CHANCE if measure.value == CHANCE else np.inf
    return Grid((trend * ratios).clip(LEAST_CHANCE, most), samples)


def _by_sign(is_shown: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """As [row, sign, wait and then tile]."""
    found = np.zeros((len(is_shown), len(SIGNS), sum(WINS.shape)), bool)
    found[:, waits.SIGN_OF, waits.WAIT_OF] = is_shown
    return found


def _slopes(facts: Words, unseen: Words, logs: Floats) -> tuple[Floats, Floats]:
    """The chances as [row, kind], and the slopes of their logarithms as [row, sign, kind]."""
    ways, is_shown = waits.counted(facts, unseen)
    signs, (shares, factors) = _by_sign(is_shown), waits.weighed(ways, is_shown, logs[None])
    shown, summed = signs[..., : len(WAITS)] * shares[:, None].astype("f4"), shares @ WINS
    by_tile = (shown.reshape(-1, len(WAITS)) @ WINS.astype("f4")).reshape(
        len(facts), len(SIGNS), -1
    )
    slopes = by_tile / np.maximum(summed, 1e-12)[:, None] - shown.sum(2, keepdims=True)
    return (summed * factors).clip(0, 0.9), slopes + signs[..., len(WAITS) :]


def wait_weights(facts: Words, unseen: Words, winning: Words, start: Floats) -> Grid:
    """The most likely weights, by Fisher's scoring. `winning` masks each row's real waits.

    Where the rows tell little, they stay near `start`.
    """
    logs, pieces = (
        np.log(start),
        [slice(n, n + ROWS_AT_ONCE) for n in range(0, len(facts), ROWS_AT_ONCE)],
    )
    for _ in range(STEPS):
        pull, firmness = FIRMNESS * (np.log(start) - logs), FIRMNESS * np.eye(len(SIGNS))
        for rows in pieces:
            chance, slopes = _slopes(facts[rows], unseen[rows], logs)
            is_won = (winning[rows, None] >> np.arange(chance.shape[1]) & 1) * (chance > 0)
            flat = slopes.transpose(1, 0, 2).reshape(len(SIGNS), -1)
            pull += flat @ ((is_won - chance) / (1 - chance)).ravel()
            firmness += flat * (chance / (1 - chance)).ravel() @ flat.T
        logs = logs + np.linalg.solve(firmness, pull).clip(-1, 1)
    samples = np.zeros(len(SIGNS), np.int64)
    for ways, is_shown in (waits.counted(facts[rows], unseen[rows]) for rows in pieces):
        is_possible = np.hstack([ways > 0, ways @ WINS > 0])
        samples += (_by_sign(is_shown) & is_possible[:, None]).any(2).sum(0)
    return Grid(np.exp(logs), samples)
