"""How a seat that does not declare riichi goes on from each turn, by the measures."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from handtables.game.opponents.measures import (
    ENDINGS,
    FORCED_DISCARD,
    MOVES,
    READY,
    TENPAI,
    Measured,
)
from handtables.game.opponents.reading import OPEN
from handtables.game.opponents.waits import Floats
from handtables.tiles.rules import MELDS, TURNS

MOST_STEPS = 26


class Course(NamedTuple):
    """The first three are chances, as [facing a riichi, melds now, turn now, step]."""

    ready: Floats
    declares: Floats
    tenpai: Floats
    # If ready, its chance to win on one tile, as [drawn, chosen or forced, state, turn, step].
    wins: Floats


@lru_cache(maxsize=8)
def course_of(measured: Measured) -> Course:
    values, samples = measured.grids[READY]
    ready = np.average(values, 2, samples + 0.01).transpose(1, 2, 0)
    declares, calls = measured[MOVES].transpose(0, 2, 3, 1)
    wins = measured[ENDINGS].transpose(1, 0, 2)
    turns = np.minimum(np.arange(TURNS)[:, None] + np.arange(MOST_STEPS), TURNS - 1)
    # As [facing, melds now, turn now, melds then].
    melds = np.broadcast_to(np.eye(MELDS + 1)[:, None], (2, MELDS + 1, TURNS, MELDS + 1))
    found = np.zeros((3, 2, MELDS + 1, TURNS, MOST_STEPS))
    for step, then in enumerate(turns.T):
        figures = (
            ready[:, None, then],
            declares[:, None, then] * (np.arange(MELDS + 1) == 0),
            measured[TENPAI][:, None, None],
        )
        found[..., step] = [(melds * figure).sum(-1) for figure in figures]
        winning = figures[0] * wins[:FORCED_DISCARD, OPEN, then].sum(0)[:, None]
        staying = melds * (1 - figures[1] - winning)
        calling = staying * calls[:, None, then] * (np.arange(MELDS + 1) < MELDS)
        melds = staying - calling + np.roll(calling, 1, -1)
        melds = melds / melds.sum(-1, keepdims=True)
    return Course(found[0], found[1], found[2], np.ascontiguousarray(wins[:, :, turns]))
