"""How a seat that does not declare riichi goes on from each turn, by the measures."""

import numpy as np

from handtables.advice.opponents.measures import (
    ENDINGS,
    FORCED_DISCARD,
    MOVES,
    READY,
    READY_BY_YAKU,
    TENPAI,
    Measured,
)
from handtables.advice.opponents.smoothing import LEAST_CHANCE
from handtables.advice.opponents.view import OPEN_STATE
from handtables.advice.opponents.waits import Floats
from handtables.tiles.rules import MELDS, TURNS

MOST_STEPS = 26
# A cell of so many discards, which come from some fifty hands, has half of its say.
HALF_TRUSTED = 300
# The first three are chances, as [facing a riichi, melds now, turn now, step]. The last is that of
# a ready hand to win on one tile, as [drawn, chosen or forced, state, turn now, step].
COURSE = {
    **dict.fromkeys(
        ("later_ready", "later_riichi", "later_tenpai"), (2, MELDS + 1, TURNS, MOST_STEPS)
    ),
    "later_wins": (3, 3, TURNS, MOST_STEPS),
}


def ready_odds(measured: Measured) -> Floats:
    """By the yaku and dora that a seat shows: the factor on its odds to be ready."""
    chances, samples = measured.grids[READY_BY_YAKU]
    chances = chances.clip(max=1 - LEAST_CHANCE)
    usual = np.average(chances, (-2, -1), samples + 0.01, keepdims=True)
    trust = samples / (samples + HALF_TRUSTED)
    odds: Floats = (chances / (1 - chances) * (1 - usual) / usual) ** trust
    return odds


def course_of(measured: Measured) -> dict[str, Floats]:
    values, samples = measured.grids[READY]
    ready = np.average(values, 2, samples + 0.01).transpose(1, 2, 0)
    declares, calls = measured[MOVES].transpose(0, 2, 3, 1)
    wins = measured[ENDINGS].transpose(1, 0, 2)
    turns = np.minimum(np.arange(TURNS)[:, None] + np.arange(MOST_STEPS), TURNS - 1)
    # As [facing, melds now, turn now, melds then].
    melds = np.broadcast_to(np.eye(MELDS + 1)[:, None], (2, MELDS + 1, TURNS, MELDS + 1))
    chances = np.zeros((3, *COURSE["later_ready"]))
    for step, then in enumerate(turns.T):
        by_melds = (
            ready[:, None, then],
            declares[:, None, then] * (np.arange(MELDS + 1) == 0),
            measured[TENPAI][:, None, None],
        )
        chances[..., step] = [(melds * chance).sum(-1) for chance in by_melds]
        winning = by_melds[0] * wins[:FORCED_DISCARD, OPEN_STATE, then].sum(0)[:, None]
        staying = melds * (1 - by_melds[1] - winning)
        calling = staying * calls[:, None, then] * (np.arange(MELDS + 1) < MELDS)
        melds = staying - calling + np.roll(calling, 1, -1)
        melds = melds / melds.sum(-1, keepdims=True)
    return dict(zip(COURSE, (*chances, wins[:, :, turns]), strict=True))
