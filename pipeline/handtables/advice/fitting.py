"""Fitting a model, each part to a truth of its own."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from handtables.advice import outcomes, parameters
from handtables.advice.estimate import lessons, training
from handtables.advice.model import Model
from handtables.advice.samples import Sample

# Of the samples, so many give a lesson at each stage; and the steps of training for each sample.
LESSONS, STEPS = (0.5, 0.15, 0.1, 0.05), (0.1, 0.03, 0.03, 0.2)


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
    names = [name for name in parameters.named(parameters.OUTCOMES) if name not in kept]
    values, errors = outcomes.fit(samples, model, names)
    model = Model(model.measured, {**model.parameters, **values}, model.network)
    shanten, learnt = np.fromiter(lessons.least_shanten(samples, model), int), []
    for stage, share, steps in zip(lessons.STAGES, LESSONS, STEPS, strict=True):
        progress(f"Fitting the estimate, from {stage[0]}-shanten")
        # A hand that is one nearer has such hands among its options too.
        due = np.flatnonzero((stage[0] - 1 <= shanten) & (shanten <= stage[-1]))
        learnt += lessons.lessons_of(
            [samples[n] for n in due[: int(share * len(samples))]], model, stage
        )
        network = training.trained(
            model.network, lessons.joined(learnt), int(steps * len(samples)) + 1
        )
        model = Model(model.measured, model.parameters, network)
    rounded = {name: float(f"{value:.3g}") for name, value in model.parameters.items()}
    measures = (*names, *parameters.named(parameters.COUNTED))
    values = {name: rounded[name] for name in measures if name not in kept}
    return Model(model.measured, {**model.parameters, **values}, model.network), errors
