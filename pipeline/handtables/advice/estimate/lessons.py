"""What the estimate is fitted to: hands, with the outlooks that a search gives them.

A hand of up to 2-shanten is searched to the end, with at most one upgrade. A further one is
searched one step, to hands that are estimated. So the network learns one shanten after another.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.advice.decision import NEAR, ONE_STEP, ONE_STEP_WITH_UPGRADES, TO_THE_END
from handtables.advice.estimate.network import INPUTS, NEVER, TYPICAL
from handtables.advice.model import Model
from handtables.advice.outlook import CASES, DEAL_IN, HOLDS, POINTS, TENPAI, WIN, WON
from handtables.advice.samples import Sample, for_each
from handtables.advice.search.hands import LEFT_OUT, SEARCHED
from handtables.advice.weighing import Scales, scales
from handtables.game.position import without_rivers, without_scores
from handtables.support.lanes import LANES, Floats


class Stage(NamedTuple):
    """Hands that are learnt together. It replaces the lessons of an earlier one on the same."""

    distances: range
    looks_ahead: int
    lessons: float  # the share of the samples that give one
    steps: float  # of training, for each sample


STAGES = (
    Stage(range(1, NEAR + 1), TO_THE_END, 0.8, 0.1),
    Stage(range(3, 4), ONE_STEP, 0.06, 0.02),
    Stage(range(3, 4), ONE_STEP_WITH_UPGRADES, 0.15, 0.03),
    Stage(range(4, 5), ONE_STEP, 0.04, 0.02),
    Stage(range(4, 5), ONE_STEP_WITH_UPGRADES, 0.09, 0.03),
    Stage(range(5, 9), ONE_STEP, 0.06, 1.2),
)
# The lanes that are fitted, each with the points that a unit of it counts as.
FITTED_LANES = {POINTS: 1, WIN: 1200, WON: 0.3, DEAL_IN: 1500, TENPAI: 400}
HANDS_A_LESSON = 6
# The share of lessons whose hands have no upgrade left, like those that going back leads to.
WITHOUT_UPGRADES = 0.2
# One sample in so many is learnt without its rivers, as hands are typed.
TYPED = 5
# The likelier choices are taken, but for so much noise in the logarithm of their reach.
NOISE = 0.5


class Lessons(NamedTuple):
    """Each has hands that one seat may choose between. Outlooks are less that of never winning."""

    features: Floats  # [lesson, hand, feature]
    is_used: Floats  # [lesson, hand]
    typical: Floats  # [lesson, typical hand, lane]
    safety: Floats  # [lesson, hand, lane]: if it never wins, with its own safe tiles
    searched: Floats  # [lesson, hand, lane]


def joined(parts: Sequence[Lessons]) -> Lessons:
    return Lessons._make(map(np.concatenate, zip(*parts, strict=True)))


def _chosen(
    weigher: Scales, is_due: NDArray[np.bool_], random: np.random.Generator
) -> NDArray[np.intp]:
    seen = weigher.features[: len(is_due)]
    closed = np.where(seen["is_open"], -np.inf, seen["closed_or_pairs"] + seen["closed_han"])
    promise = seen["reach"] + np.maximum(closed, seen["open_yaku"] + seen["open_han"] - 1)
    order = np.argsort(-promise - NOISE * random.gumbel(size=len(seen)), kind="stable")
    return order[is_due[order]][:HANDS_A_LESSON]


def _lesson(
    weigher: Scales, group: int, stage: Stage, random: np.random.Generator
) -> Lessons | None:
    first, end = weigher.decision["groups"][group][["first", "end"]].tolist()
    options = weigher.decision["options"][first:end]
    hands, is_due = options["hand"], np.isin(options["distance"], stage.distances)
    if not (is_due.any() and weigher.foresee(group)):
        return None
    hands["upgrades"] = hands["upgrades"].clip(0, random.random() > WITHOUT_UPGRADES)
    weigher.grow()
    weigher.estimate()
    chosen, typical = _chosen(weigher, is_due, random), int(weigher.graph.sizes["typical"][0])
    values = weigher.graph.values.reshape(-1, len(CASES), LANES)[typical:, 0][
        : TYPICAL + len(hands)
    ]
    never = values[NEVER].copy()
    safety = values[TYPICAL + np.cumsum(hands["shanten"] > 0)[chosen] - 1] - never
    seen, gains = weigher.inputs.reshape(-1, INPUTS)[chosen], values[:TYPICAL] - never
    is_near = stage.looks_ahead == TO_THE_END
    hands["role"], weigher.decision["looks_ahead"] = LEFT_OUT, stage.looks_ahead
    hands["role"][chosen] = SEARCHED
    has_grown, weigher.decision["looks_ahead"] = weigher.grow(), TO_THE_END
    if not has_grown or not (is_near or weigher.has_room_to_estimate()):
        return None
    weigher.search() if is_near else weigher.estimate()
    searched = weigher.solved.reshape(-1, len(HOLDS), LANES)[chosen, 0] - never
    lanes, units = [*FITTED_LANES], np.array([*FITTED_LANES.values()], np.float32)

    def padded(rows: Floats) -> Floats:
        return np.concatenate(
            [rows, np.zeros((HANDS_A_LESSON - len(rows), *rows.shape[1:]), np.float32)]
        )[None]

    outlooks = (padded(rows[:, lanes] * units) for rows in (safety, searched))
    is_used = padded(np.ones(len(chosen), np.float32))
    return Lessons(padded(seen), is_used, (gains[:, lanes] * units)[None], *outlooks)


def lessons_of(samples: Sequence[Sample], model: Model, stage: Stage) -> list[Lessons]:
    """Without the scores, since what a hand is like does not depend on them."""

    def of_sample(number: int, sample: Sample) -> list[Lessons | None]:
        weigher, random = scales(), np.random.default_rng(number)
        position, effort = without_scores(sample.position), "normal"
        position = without_rivers(position) if number % TYPED == TYPED - 1 else position
        groups = weigher.begin(position, sample.legal, model, effort, sample.lookups)
        return [_lesson(weigher, group, stage, random) for group in range(groups)]

    return [lesson for some in for_each(samples, of_sample) for lesson in some if lesson]


def least_distances(samples: Sequence[Sample], model: Model) -> Iterator[int]:
    weigher = scales()
    for sample in samples:
        weigher.begin(sample.position, sample.legal, model, "quick", sample.lookups)
        yield int(weigher.decision["options"]["distance"][: weigher.decision["option_count"]].min())
