"""Danger as rows."""

from functools import cache
from typing import NamedTuple

import numpy as np

from handtables.game.opponents.danger import REASONS, danger_of, reasons_of
from handtables.game.opponents.reading import sight_of
from handtables.game.position import SIDES, Position, hand_of
from handtables.mahjong.opponents import checked_position, measured
from handtables.store.folder import Location
from handtables.support.deferred import pl
from handtables.tiles.rules import KINDS, TILE_NAMES

FIGURES = ("ready", "if_ready", "deal_in", "points")


class Held(NamedTuple):
    """A held kind. `cost` is the mean of a deal-in. The lists go by opponent."""

    tile: str
    total: float
    cost: float
    deal_in: list[float]
    reasons: list[str]


@cache
def _names(players: int) -> "pl.DataFrame":
    sides = SIDES[players]
    return pl.DataFrame({"opponent": np.repeat(sides, KINDS), "tile": TILE_NAMES * len(sides)})


def frame(position: Position, opponents: Location) -> "pl.DataFrame":
    sight = sight_of(checked_position(position))
    found, names = danger_of(sight, measured(opponents, len(sight.seats))), _names(len(sight.seats))
    figures = found.ready.repeat(KINDS), found.if_ready, found.deal_in, found.points
    reasons = list(map(REASONS.__getitem__, reasons_of(sight).ravel().tolist()))
    columns = [
        *map(pl.Series, FIGURES, map(np.ravel, figures)),
        pl.Series("reason", reasons, pl.String),
    ]
    return names.hstack(columns)


def safest_first(position: Position, opponents: Location) -> tuple[list[float], list[Held]]:
    """Each opponent's chance to be ready, and the held kinds."""
    sight = sight_of(position)
    found, reasons = danger_of(sight, measured(opponents, position.players)), reasons_of(sight)
    costs = (found.deal_in * found.points).sum(0) / np.maximum(found.deal_in.sum(0), 1e-300)
    held = [
        Held(
            TILE_NAMES[kind],
            found.total[kind].item(),
            costs[kind].item(),
            found.deal_in[:, kind].tolist(),
            [REASONS[place] for place in reasons[:, kind]],
        )
        for kind in sorted(set(hand_of(position).concealed))
    ]
    return found.ready.tolist(), sorted(held, key=lambda own: own.total)
