"""Every number of the model that can be tuned, but for measures and weights, declared once."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from handtables.errors import InputError
from handtables.support.names import unknown

# What sets a parameter.
OUTCOMES = "fitted to how the rounds of the games ended"
FOLDS = "fitted to how often far hands dealt in"
COUNTED = "counted in the games"
INPUT = "shapes what the estimate sees; its weights are fitted to that"
WORK = "a bound on work"
CHOSEN = "chosen"


class Parameter(NamedTuple):
    """`start` is its value before any fit."""

    name: str
    start: float
    lowest: float
    highest: float
    source: str
    meaning: str


def _of(source: str, *rows: tuple[str, float, float, float, str]) -> list[Parameter]:
    return [Parameter(*row[:4], source, row[4]) for row in rows]


PARAMETERS = (
    *_of(
        OUTCOMES,
        ("fading", 0.9, 0, 1, "What a turn leaves of the signs that an opponent is ready."),
        ("further_riichi", 2.5, 0, 8, "Turns' chance of a second new riichi that count as there."),
        ("swapping", 0.7, 0.3, 1.5, "What is left of a drawn tile's risk, if another may go."),
        ("offered_last", 0.55, 0.1, 1.2, "The share of the measured offers after the last draw."),
        ("offered_per_draw", 0.035, 0, 0.15, "What each draw that is left adds to it, up to 1."),
        ("offered_to_riichi", 0.88, 0.4, 1.4, "The share of the measured offers to a riichi."),
        ("wary", 0.1, 0, 0.24, "The share of a hand's waits that each meld has kept back."),
        ("thinning", 0.03, 0, 0.06, "What each later turn adds to the chance of a hand's tiles."),
    ),
    *_of(
        FOLDS,
        ("fold_next", 0.5, 0.2, 0.9, "The chance that a fold needs each next safest tile too."),
        ("quiet_exposure", 2, 0, 6, "The mean draws' risk of a later fold, with no riichi."),
        ("meld_exposure", 0.5, 0, 1.5, "The share that each meld adds to the risk of a fold."),
    ),
    *_of(
        COUNTED,
        ("unbroken", 0.85, 0, 1, "The share of riichi whose go-round no call breaks."),
        ("win_spread", 0.6, 0.2, 1.5, "The spread of the logarithm of wins that look alike."),
    ),
    *_of(
        INPUT,
        ("copy_chance", 0.011, 0.001, 0.1, "What each missing copy weighs in a hand's reach."),
        ("wide_chance", 0.04, 0.001, 0.2, "The same in the reach that counts upgrades for more."),
        ("han_factor", 1.3, 1, 3, "The factor on a complete hand in reach, for each han."),
        ("pon_factor", 1.5, 1, 5, "The same for a triplet of numbers that may be called."),
        ("honour_pon_factor", 2.5, 1, 5, "The same for one of honours."),
        ("typical_wait", 7, 1, 15, "The live tiles of a typical ready hand."),
        ("typical_step", 15, 1, 20, "What each shanten adds to a typical hand's ukeire."),
        ("typical_calls", 0.5, 0, 1, "The share of its ukeire that a typical open hand can call."),
        ("typical_rons", 0.7, 0, 2, "How readily a typical wait is offered, beside a mean tile."),
    ),
    *_of(
        WORK,
        ("quick_hands", 4000, 1000, 1e6, "The most hands of one search at the effort quick."),
        ("normal_hands", 30_000, 1000, 1e6, "The same at normal."),
        ("deep_hands", 400_000, 1000, 1e6, "The same at deep."),
        ("search_margin", 0.1, 0, 1e6, "How far below the best estimate an option is searched."),
        ("most_upgrades", 2, 1, 3, "The most upgrades that a search follows."),
        ("narrow_choice", 0.7, 0, 1, "The share of the widest ukeire that a later discard needs."),
        ("upgrade_gain", 1.1, 1, 2, "The factor on ukeire that makes a draw an upgrade."),
        ("narrow_upgrade", 0.5, 0, 1, "The share of ukeire that an upgrade for value must keep."),
        ("dora_promise", 2, 1, 4, "The steps toward a yaku that a dora counts for in an upgrade."),
        ("near_yaku", 3, 1, 6, "A yaku counts in an upgrade if it lacks fewer tiles than this."),
        ("late_draws", 5, 0, 18, "With so few draws left, calls with no yaku are followed too."),
    ),
    *_of(
        CHOSEN,
        ("points_a_rank", 16_000, 16_000, 16_000, "The unit of merit: the points of one rank."),
        ("keeping", 0.35, 0, 1, "What a turn leaves of the edge that today's safe tiles give."),
        ("usual_exposure", 0.4, 0, 2, "The mean draws' risk of a usual fold against a riichi."),
        ("spare_stays", 0.75, 0, 1, "The chance that a turn leaves a hand the same spare tile."),
        ("tie_share", 0.01, 0, 1, "The share of the points in merit, for a near tie in rank."),
        (
            "feared_ready",
            0.8,
            0,
            1,
            "How likely each seat is taken to be ready, if a win is let go.",
        ),
        (
            "feared_offers",
            0.5,
            0,
            1,
            "The share of its offers that a riichi on a yakuman is given.",
        ),
    ),
)
BY_NAME = {parameter.name: parameter for parameter in PARAMETERS}
STARTS = {parameter.name: float(parameter.start) for parameter in PARAMETERS}
WHOLE = {"most_upgrades", "dora_promise", "near_yaku", "late_draws"}
WHOLE |= {name for name in BY_NAME if name.endswith("_hands")}
# As kernels take them.
VALUES = np.dtype([(name, "f8") for name in BY_NAME])


def named(*sources: str) -> list[str]:
    return [parameter.name for parameter in PARAMETERS if parameter.source in sources]


def within_range(name: str, value: float) -> float:
    return float(min(max(value, BY_NAME[name].lowest), BY_NAME[name].highest))


def read_value(name: str, text: str) -> float:
    if name not in BY_NAME:
        raise unknown("parameter", name, BY_NAME)
    with suppress(ValueError):
        value = float(text)
        if within_range(name, value) == value and (name not in WHOLE or value.is_integer()):
            return value
    span = f"{BY_NAME[name].lowest:g} to {BY_NAME[name].highest:g}"
    number = "whole number" if name in WHOLE else "number"
    raise InputError(f"the parameter {name} is {text!r:.40}; it must be a {number} from {span}")


def read_changes(changes: Iterable[str]) -> dict[str, float]:
    """Each is NAME=VALUE."""
    values: dict[str, float] = {}
    for name, _, text in (change.lower().replace(" ", "").partition("=") for change in changes):
        if values.setdefault(name, value := read_value(name, text)) != value:
            raise InputError(f"the parameter {name} is given twice, with different values")
    return values
