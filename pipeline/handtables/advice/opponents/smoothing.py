"""From the tallies of a measure to its values."""

import numpy as np

from handtables.advice.opponents.measures import CHANCE, Grid, Measure
from handtables.advice.opponents.waits import Floats, Words

# How many samples, or expected events where those are rarer, a cell's neighbours count for.
NEIGHBOURS = 4
LEAST_CHANCE = 1e-4


def _trend(totals: Floats, weights: Floats, unit: float) -> Floats:
    """The product of a factor for each level of each axis that best fits the totals."""
    trend = np.full(totals.shape, (totals.sum() + unit) / (weights.sum() + 1))
    factors = [1.0] * totals.ndim
    for axis in [*range(totals.ndim)] * 20:
        others = tuple(other for other in range(totals.ndim) if other != axis)
        trend = trend / factors[axis]
        seen, expected = (grid.sum(others, keepdims=True) for grid in (totals, trend * weights))
        factors[axis] = (seen + unit / 2) / (expected + unit / 2)
        trend = trend * factors[axis]
    return trend


def _mean_of_neighbours(measure: Measure, ratios: Floats) -> Floats:
    """Along the axes that are in order, and with 1 as a further one."""
    total, count = np.ones(ratios.shape), np.ones(ratios.shape)
    for place in (place for place, axis in enumerate(measure.axes) if axis.is_ordered):
        cells, sums, counts = (np.moveaxis(grid, place, 0) for grid in (ratios, total, count))
        for one, other in ((np.s_[1:], np.s_[:-1]), (np.s_[:-1], np.s_[1:])):
            sums[one] += cells[other]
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
