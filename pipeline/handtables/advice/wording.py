"""Figures and tiles, as notes give them."""

from handtables.support.numbers import rough_percent
from handtables.tiles.hand import mpsz
from handtables.tiles.rules import KINDS

ITS_RISK = "it risks"
UNEXPLAINED = "for no one reason that stands out"


def hundreds(points: float) -> str:
    return f"{round(points, -2):,.0f}"


def share(chance: float) -> str:
    return rough_percent(chance) if chance < 0.095 else f"{chance:.0%}"


def tiles_named(kinds: int) -> str:
    return mpsz(kind for kind in range(KINDS) if kinds >> kind & 1)
