"""Each tile's chance to deal in against each opponent, and what that would cost."""

from typing import NamedTuple

import numpy as np

from handtables.advice.opponents import danger_kernel, view_kernel
from handtables.advice.opponents.forecast import DANGER
from handtables.advice.opponents.view import VIEW
from handtables.advice.opponents.waits import Floats
from handtables.game.position import Position, tables_of
from handtables.game.state import Record
from handtables.support.jit import directly


class Danger(NamedTuple):
    """A row for each opponent in the order of play, and a column for each kind."""

    ready: Floats  # one for each opponent
    if_ready: Floats
    points: Floats

    @property
    def deal_in(self) -> Floats:
        return self.ready[:, None] * self.if_ready

    @property
    def total(self) -> Floats:
        """By kind: the chance to deal in to any opponent."""
        chances: Floats = 1 - (1 - self.deal_in).prod(0)
        return chances


def view_of(position: Position) -> Record:
    """An array of one."""
    views = np.zeros(1, VIEW)
    directly(view_kernel.read, *tables_of(position), views)
    return views


def danger_of(views: Record, models: Record) -> Danger:
    dangers, others = np.zeros(1, DANGER), views["players"][0] - 1
    directly(danger_kernel.weigh, views, models, dangers)
    return Danger._make(dangers[name][0, :others] for name in Danger._fields)
