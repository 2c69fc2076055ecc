"""A pattern's summary: what shanten needs of one suit, in one 32-bit word.

Adding the four suits' words adds every field but the distance class.
"""

from handtables.support.jit import step
from handtables.tiles.rules import FULL_HAND

# Each field's lowest bit. It ends where the next begins.
TILES, KINDS, PAIRS, ORPHAN_KINDS, ORPHAN_PAIRS, CLASS = 0, 6, 12, 17, 21, 24
# The pattern tables' columns that fill them. A suit counts at most one orphan pair.
FIELDS = {
    "tiles": TILES,
    "kinds": KINDS,
    "pairs": PAIRS,
    "orphan_kinds": ORPHAN_KINDS,
    "orphan_pairs": ORPHAN_PAIRS,
    "distance_class": CLASS,
}
NO_PATTERN = FULL_HAND + 1 << TILES


@step
def _field(summary: int, first: int, end: int) -> int:
    return summary >> first & (1 << end - first) - 1


@step
def tiles(summary: int) -> int:
    return _field(summary, TILES, KINDS)


@step
def kinds(summary: int) -> int:
    return _field(summary, KINDS, PAIRS)


@step
def pairs(summary: int) -> int:
    return _field(summary, PAIRS, ORPHAN_KINDS)


@step
def orphan_kinds(summary: int) -> int:
    return _field(summary, ORPHAN_KINDS, ORPHAN_PAIRS)


@step
def orphan_pairs(summary: int) -> int:
    return _field(summary, ORPHAN_PAIRS, CLASS)


@step
def distance_class(summary: int) -> int:
    return summary >> CLASS
