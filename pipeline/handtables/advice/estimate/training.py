"""Fitting the network to lessons, by Adam.

What decides a discard is the difference between two hands of one lesson, so the part of the error
that all of its hands share counts for less.
"""

from math import cos, pi

import numpy as np

from handtables.advice.estimate.lessons import Lessons
from handtables.advice.estimate.network import OWN_SAFETY, SHAPES, TYPICAL, Network
from handtables.support.lanes import Floats

BATCH, RATE, DECAYS, SHRINKING = 128, 0.004, (0.9, 0.99), 0.01
# What a lesson's shared error counts for. An error is a share of its mean gain plus some points,
# and a large one counts only linearly.
SHARED, LEAST_GAIN, LARGE_ERROR = 0.1, 500, 0.08
# A hand counts half if it is so many points behind the best, by the search and by the estimate.
FAR_BEHIND = 200


def fresh_network() -> Network:
    """For inputs with a mean of 0 and a spread of 1."""
    random = np.random.default_rng(0)
    layers = {name: random.normal(0, shape[0] ** -0.5, shape) for name, shape in SHAPES.items()}
    return {name: weights.astype(np.float32) for name, weights in layers.items()}


def _forward(layers: list[Floats], inputs: Floats) -> list[Floats]:
    """The inputs of each layer, and then the outputs."""
    units = [inputs]
    for number, weights in enumerate(layers, 1):
        sums = units[-1] @ weights[:-1] + weights[-1]
        units.append(np.maximum(sums, 0) if number < len(layers) else sums)
    return units


def _blended(outputs: Floats, lessons: Lessons) -> tuple[Floats, Floats, Floats]:
    """The typical hands' weights, their blend, and the outlooks."""
    outputs = outputs.reshape(*lessons.is_used.shape, -1)
    weights = np.exp(outputs[..., :TYPICAL] - outputs[..., :TYPICAL].max(-1, keepdims=True))
    weights /= weights.sum(-1, keepdims=True)
    blend = weights @ lessons.typical
    return weights, blend, blend + outputs[..., OWN_SAFETY, None] * lessons.safety


def estimated(network: Network, lessons: Lessons) -> Floats:
    """As the kernel would give them."""
    inputs = lessons.features.reshape(-1, lessons.features.shape[-1])
    return _blended(_forward([*network.values()], inputs)[-1], lessons)[-1]


def _slopes(layers: list[Floats], lessons: Lessons) -> list[Floats]:
    units = _forward(layers, lessons.features.reshape(-1, lessons.features.shape[-1]))
    weights, blend, outlooks = _blended(units[-1], lessons)
    points = np.where(lessons.is_used, lessons.searched[..., 0], -np.inf)
    behind = points.max(1, keepdims=True) - np.maximum(points, outlooks[..., 0])
    used = (lessons.is_used / (1 + behind.clip(0) / FAR_BEHIND))[..., None]
    shares = used / used.sum(1, keepdims=True)
    scale = abs((shares * lessons.searched).sum(1, keepdims=True)[..., :1]) + LEAST_GAIN
    errors = (outlooks - lessons.searched) / scale
    shared = (shares * errors).sum(1, keepdims=True)
    apart = (errors - shared).clip(-LARGE_ERROR, LARGE_ERROR)
    apart -= (shares * apart).sum(1, keepdims=True)
    pull = used * (apart + SHARED * shared.clip(-2 * LARGE_ERROR, 2 * LARGE_ERROR)) / scale
    slope = np.zeros((*used.shape[:2], units[-1].shape[1]), np.float32)
    by_typical = pull @ lessons.typical.transpose(0, 2, 1) - (pull * blend).sum(-1, keepdims=True)
    slope[..., :TYPICAL], slope[..., OWN_SAFETY] = (
        weights * by_typical,
        (pull * lessons.safety).sum(-1),
    )
    slope, slopes = slope.reshape(len(units[-1]), -1), []
    for layer, inputs in zip(layers[::-1], units[-2::-1], strict=True):
        slopes.append(np.vstack([inputs.T @ slope, slope.sum(0)]))
        slope = slope @ layer[:-1].T * (inputs > 0)
    return slopes[::-1]


def trained(network: Network, lessons: Lessons, steps: int) -> Network:
    """An empty network starts afresh."""
    seen, random = lessons.features[lessons.is_used > 0], np.random.default_rng(steps)
    mean, spread = (
        seen.mean(0, float).astype(np.float32),
        seen.std(0, float).astype(np.float32) + 0.1,
    )
    lessons = lessons._replace(features=(lessons.features - mean) / spread)
    layers = [weights.copy() for weights in (network or fresh_network()).values()]
    if network:
        layers[0][-1] += mean @ layers[0][:-1]
        layers[0][:-1] *= spread[:, None]
    moments = [np.zeros((2, *weights.shape), np.float32) for weights in layers]
    for step in range(1, steps + 1):
        batch = random.integers(len(lessons.is_used), size=BATCH)
        rate = RATE * min(step / 200, 1) * (1 + cos(pi * step / steps)) / 2
        slopes = _slopes(layers, Lessons._make(part[batch] for part in lessons))
        for weights, slope, (first, second) in zip(layers, slopes, moments, strict=True):
            first += (1 - DECAYS[0]) * (slope - first)
            second += (1 - DECAYS[1]) * (slope * slope + 1e-20 - second)
            size = np.sqrt(second / (1 - DECAYS[1] ** step)) + 1e-7
            weights -= rate * (first / size + SHRINKING * weights)
    layers[0][:-1] /= spread[:, None]
    layers[0][-1] -= mean @ layers[0][:-1]
    return dict(zip(SHAPES, layers, strict=True))
