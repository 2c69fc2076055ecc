"""Fitting the forecast's parameters to how rounds really ended.

The model gives each played discard its chances to win, to deal in and to be ready at an exhaustive
draw. Gauss-Newton steps make the real outcomes likelier, and a prior holds each parameter near its
declared start where the games say little.

What a fold costs is fitted to the far hands alone, which mostly fold. A near hand's outcome would
pull it to whatever explains the pushes, and a player that pushes too much would go on doing so.
The other parameters are fitted to the near hands alone, which owe nothing to the estimate.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from handtables.advice import parameters
from handtables.advice.model import Model
from handtables.advice.opponents.waits import Floats
from handtables.advice.outlook import DEAL_IN, TENPAI, WIN
from handtables.advice.samples import Sample, for_each
from handtables.advice.weighing import scales
from handtables.game import moves

EVENTS = {"win": WIN, "deal_in": DEAL_IN, "tenpai": TENPAI}
# As shares of a parameter's range: the step that finds its slope, and the spread of its prior.
STEP, PRIOR = 0.04, 0.2
ROUNDS = 2
# It keeps a chance near 0 from outweighing all the others.
LEAST_VARIANCE = 0.01
# Far hands that face no riichi are many and slow to value, so one in so many is taken.
QUIET_EVERY = 4


class Fitted(NamedTuple):
    """The errors take the samples as independent, and those of one round are not quite so."""

    values: dict[str, float]
    errors: dict[str, float]


def chances_of(place: int, sample: Sample, models: Sequence[Model]) -> Floats:
    """As [model, lane], with NaN where the parameters do not decide it.

    A far hand's wins are the estimate's, but its deal-ins are still the forecast's.
    """
    weigher, chances = scales(), np.full((len(models), len(EVENTS)), np.nan)
    for number, model in enumerate(models):
        weigher.begin(sample.position, [sample.move], model, "quick", sample.lookups)
        is_near = weigher.decision["options"][0]["hand"]["shanten"] <= weigher.decision["farthest"]
        is_taken = weigher.decision["in_view"]["has_riichi"] or place % QUIET_EVERY == 0
        if not (is_near or (model.network and is_taken)):
            break
        weigher.value(0, estimates=not is_near)
        weigher.rank()
        best = weigher.decision["rows"][0]
        if is_near and best["is_searched"]:
            chances[number] = best["outlook"][[*EVENTS.values()]]
        elif not is_near:
            chances[number, [*EVENTS].index("deal_in")] = best["outlook"][DEAL_IN]
    return chances


def predicted(samples: Sequence[Sample], models: Sequence[Model]) -> tuple[Floats, Floats, Floats]:
    """The chances as [model, event]; whether each happened, and whether the hand was far."""
    played = [sample for sample in samples if moves.type_of(sample.move) == moves.DISCARD]
    chances = np.stack(for_each(played, partial(chances_of, models=models)), 1)
    happened = np.array([[sample.outcome == name for name in EVENTS] for sample in played], float)
    is_known = ~np.isnan(chances).any(0)
    is_far = np.broadcast_to(np.isnan(chances[0]).any(1, keepdims=True), is_known.shape)
    return chances[:, is_known].clip(0, 1), happened[is_known], is_far[is_known]


def fit(samples: Sequence[Sample], model: Model, names: Sequence[str]) -> Fitted:
    declared = [parameters.BY_NAME[name] for name in names]
    start, lowest, highest = np.array([each[1:4] for each in declared], float).reshape(-1, 3).T
    values, span = np.array([model.parameters[name] for name in names]), highest - lowest
    for _ in range(ROUNDS):
        steps = STEP * span * np.where(values + STEP * span > highest, -1, 1)
        trials = [
            dict(zip(names, trial, strict=True)) for trial in (values, *(values + np.diag(steps)))
        ]
        (chances, *moved), happened, is_far = predicted(samples, list(map(model.varied, trials)))
        slopes = (np.reshape(moved, (len(names), len(chances))) - chances) / steps[:, None]
        weighted, prior = slopes / (chances * (1 - chances) + LEAST_VARIANCE), (PRIOR * span) ** -2
        weighted *= np.equal.outer([each.source == parameters.FOLDS for each in declared], is_far)
        firmness = weighted @ slopes.T + np.diag(prior)
        pull = weighted @ (happened - chances) + prior * (start - values)
        values = (values + np.linalg.solve(firmness, pull)).clip(lowest, highest)
    errors = np.sqrt(np.linalg.inv(firmness).diagonal())
    return Fitted(*(dict(zip(names, each.tolist(), strict=True)) for each in (values, errors)))
