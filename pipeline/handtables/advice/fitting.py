"""Fitting a model, each part to a truth of its own."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain

import numpy as np

from handtables.advice import outcomes, parameters
from handtables.advice.estimate import lessons, training
from handtables.advice.model import Model
from handtables.advice.samples import Sample


def fitted(
    model: Model,
    samples: Sequence[Sample],
    kept: Mapping[str, float],
    progress: Callable[[str], None],
) -> tuple[Model, dict[str, float]]:
    """From the model's measures, and with its other parts as a start. `kept` are not fitted.

    Returns the fitted parameters' standard errors too. The samples are in a random order.
    """
    progress("Fitting the forecast to the outcomes")
    model = Model(model.measured, {**model.parameters, **kept}, model.network)
    names = [
        name for name in parameters.named(parameters.OUTCOMES, parameters.FOLDS) if name not in kept
    ]
    values, errors = outcomes.fit(samples, model, names)
    model = Model(model.measured, {**model.parameters, **values}, model.network)
    least = np.fromiter(lessons.least_distances(samples, model), int)
    learnt: dict[range, list[lessons.Lessons]] = {}
    for stage in lessons.STAGES:
        progress(f"Fitting the estimate, from {stage.distances[0]}-shanten")
        # A hand that is one nearer has such hands among its options too.
        due = np.flatnonzero((stage.distances[0] - 1 <= least) & (least <= stage.distances[-1]))
        chosen = [samples[number] for number in due[: int(stage.lessons * len(samples))]]
        learnt[stage.distances] = lessons.lessons_of(chosen, model, stage)
        taught = lessons.joined([*chain.from_iterable(learnt.values())])
        network = training.trained(model.network, taught, int(stage.steps * len(samples)) + 1)
        model = Model(model.measured, model.parameters, network)
    rounded = {name: float(f"{value:.3g}") for name, value in model.parameters.items()}
    measures = (*names, *parameters.named(parameters.COUNTED))
    values = {name: rounded[name] for name in measures if name not in kept}
    return Model(model.measured, {**model.parameters, **values}, model.network), errors
