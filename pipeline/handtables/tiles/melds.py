"""A hand's melds in one word, for kernels: each has its kind above its first tile."""

from handtables.support.jit import step

RUN, TRIPLET, OPEN_KAN, CLOSED_KAN = range(1, 5)
TILE_BITS, MELD_BITS = 6, 9


def with_meld(melds: int, kind: int, first: int) -> int:
    return melds << MELD_BITS | kind << TILE_BITS | first


@step
def last_meld(melds: int) -> tuple[int, int, int]:
    """Its kind and first tile, and the melds without it."""
    meld = melds & (1 << MELD_BITS) - 1
    return meld >> TILE_BITS, meld & (1 << TILE_BITS) - 1, melds >> MELD_BITS
