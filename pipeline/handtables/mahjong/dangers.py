"""Danger as rows."""

from functools import cache
from typing import NamedTuple

import numpy as np

from handtables.advice.opponents.danger import Danger, danger_of, view_of
from handtables.advice.opponents.reasons import REASONS, reasons_of
from handtables.advice.opponents.waits import Words
from handtables.game.position import SIDES, Position, hand_of
from handtables.mahjong.models import checked_position, model_in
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


def _danger(position: Position, opponents: Location) -> tuple[Danger, Words]:
    views, players = view_of(checked_position(position)), position.players
    return danger_of(views, model_in(opponents, players).record(players)), reasons_of(views[0])


def frame(position: Position, opponents: Location) -> "pl.DataFrame":
    (danger, places), names = _danger(position, opponents), _names(position.players)
    figures = danger.ready.repeat(KINDS), danger.if_ready, danger.deal_in, danger.points
    reasons = list(map(REASONS.__getitem__, places.ravel().tolist()))
    columns = [
        *map(pl.Series, FIGURES, map(np.ravel, figures)),
        pl.Series("reason", reasons, pl.String),
    ]
    return names.hstack(columns)


def safest_first(position: Position, opponents: Location) -> tuple[list[float], list[Held]]:
    """Each opponent's chance to be ready, and the held kinds."""
    danger, reasons = _danger(position, opponents)
    costs = (danger.deal_in * danger.points).sum(0) / np.maximum(danger.deal_in.sum(0), 1e-300)
    held = [
        Held(
            TILE_NAMES[kind],
            danger.total[kind].item(),
            costs[kind].item(),
            danger.deal_in[:, kind].tolist(),
            [REASONS[place] for place in reasons[:, kind]],
        )
        for kind in sorted(set(hand_of(position).concealed))
    ]
    return danger.ready.tolist(), sorted(held, key=lambda tile: tile.total)
