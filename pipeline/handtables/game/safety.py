"""What a tile's safety against one opponent is called. A set of kinds is a mask."""

from handtables.tiles.encoding import EAST_TILE
from handtables.tiles.rules import COPIES

SAFETIES = ["in river", "passed", "suji", "behind a wall", "half suji", "none"]
SAFETIES += [f"honour, {copies} seen" for copies in range(COPIES)]
IN_RIVER, PASSED, SUJI, WALLED, HALF_SUJI, NO_SIGN, HONOUR = range(7)
# The lower ends of the 18 two-sided waits: 1 to 6 in each suit.
LOWER_ENDS = sum(0b111111 << 9 * suit for suit in range(3))


def live_suji(safe: int) -> int:
    """The lower ends of the two-sided waits that would not be furiten."""
    return LOWER_ENDS & ~safe & ~(safe >> 3)


def safety_of(kind: int, river: int, passed: int, gone: int, seen: int) -> int:
    """`gone` has the kinds with all four in sight, and `seen` counts this one's other copies."""
    safe = river | passed
    if safe >> kind & 1:
        return IN_RIVER if river >> kind & 1 else PASSED
    if kind >= EAST_TILE:
        return HONOUR + seen
    sides = furiten = closed = 0
    for way in (-1, 1):
        if 0 <= kind % 9 + 3 * way < 9:
            is_furiten = safe >> kind + 3 * way & 1
            is_walled = (gone >> kind + way | gone >> kind + 2 * way) & 1
            sides, furiten, closed = (
                sides + 1,
                furiten + is_furiten,
                closed + (is_furiten | is_walled),
            )
    return (
        SUJI
        if furiten == sides
        else WALLED
        if closed == sides
        else HALF_SUJI
        if furiten
        else NO_SIGN
    )
