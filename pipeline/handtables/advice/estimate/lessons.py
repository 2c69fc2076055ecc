"""What the estimate is fitted to: hands, with the outlooks that a search gives them.

A hand of up to 2-shanten is searched to the end, with at most one upgrade. A further one is
searched one step, to hands that are estimated. So the network learns one shanten after another.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.advice.estimate.network import INPUTS, NEVER, TYPICAL
from handtables.advice.model import Model
from handtables.advice.outlook import CASES, DEAL_IN, HOLDS, POINTS, TENPAI, WIN, WON
from handtables.advice.samples import Sample, for_each
from handtables.advice.search.hands import LEFT_OUT, SEARCHED
from handtables.advice.weighing import EFFORTS, Scales, scales
from handtables.game.position import without_scores
from handtables.support.lanes import LANES, Floats

NEAR = EFFORTS["normal"]
# The shanten that are learnt together, in their order.
STAGES = (range(1, NEAR + 1), range(3, 4), range(4, 5), range(5, 9))
# The lanes that are fitted, each with the points that a unit of it counts as.
FITTED_LANES = {POINTS: 1, WIN: 1200, WON: 0.3, DEAL_IN: 1500, TENPAI: 400}
HANDS_A_LESSON = 6
# The share of lessons whose hands have no upgrade left, like those that going back leads to.
WITHOUT_UPGRADES = 0.2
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
    weigher: Scales, group: int, stage: range, random: np.random.Generator
) -> Lessons | None:
    first, end = weigher.decision["groups"][group][["first", "end"]].tolist()
    hands = weigher.decision["options"]["hand"][first:end]
    is_due = np.isin(hands["shanten"], stage)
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
    is_near = stage[-1] <= NEAR
    hands["role"], weigher.decision["looks_one_ahead"] = LEFT_OUT, not is_near
    hands["role"][chosen] = SEARCHED
    has_grown, weigher.decision["looks_one_ahead"] = weigher.grow(), False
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


def lessons_of(samples: Sequence[Sample], model: Model, stage: range) -> list[Lessons]:
    """Without the scores, since what a hand is like does not depend on them."""

    def of_sample(number: int, sample: Sample) -> list[Lessons | None]:
        weigher, random = scales(), np.random.default_rng(number)
        position, effort = without_scores(sample.position), "normal"
        groups = weigher.begin(position, sample.legal, model, effort, sample.lookups)
        return [_lesson(weigher, group, stage, random) for group in range(groups)]

    return [lesson for some in for_each(samples, of_sample) for lesson in some if lesson]


def least_shanten(samples: Sequence[Sample], model: Model) -> Iterator[int]:
    weigher = scales()
    for sample in samples:
        weigher.begin(sample.position, sample.legal, model, "quick", sample.lookups)
        yield int(
            weigher.decision["options"]["hand"]["shanten"][: weigher.decision["option_count"]].min()
        )
