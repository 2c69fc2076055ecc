"""Suji and walls against one opponent. A set of kinds is a mask; `safe` has the furiten ones."""

from handtables.tiles.encoding import EAST_TILE

NUMBERS = (1 << EAST_TILE) - 1
# The ends of the 18 two-sided waits: 1 to 6 in each suit, and 4 to 9.
LOWER_ENDS = sum(0b111111 << 9 * suit for suit in range(3))
UPPER_ENDS = LOWER_ENDS << 3


def live_suji(safe: int) -> int:
    """The lower ends of the two-sided waits that would not be furiten."""
    return LOWER_ENDS & ~safe & ~(safe >> 3)


def half_suji(safe: int) -> int:
    """The numbers that are suji from at least one side."""
    return LOWER_ENDS & safe >> 3 | UPPER_ENDS & safe << 3


def shut_off(safe: int, gone: int) -> int:
    """The numbers on which each two-sided wait is furiten or needs a kind that is `gone`."""
    upward = LOWER_ENDS & ~(safe >> 3 | gone >> 1 | gone >> 2)
    downward = UPPER_ENDS & ~(safe << 3 | gone << 1 | gone << 2)
    return NUMBERS & ~(upward | downward)
