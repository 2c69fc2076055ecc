"""What players call a ready hand's wait."""

from handtables.game.state import Counts
from handtables.game.state_kernel import shanten_in
from handtables.support.bits import count_bits, has_bit, lowest_index, without_lowest
from handtables.support.jit import routine, step
from handtables.tiles.encoding import EAST_TILE
from handtables.tiles.shanten.arrays_kernel import Lookups
from handtables.tiles.shanten.lookup_kernel import ORPHANS
from handtables.tiles.shanten.ukeire_kernel import copies_of

SHAPES = (
    *("two-sided", "closed", "edge", "pair", "single"),
    *("double single", "three-sided", "thirteen orphans", "complex"),
)
TWO_SIDED, CLOSED, EDGE, PAIR, SINGLE, DOUBLE_SINGLE, THREE_SIDED, ORPHAN, COMPLEX = range(9)
# Two and three kinds that are three apart.
TWO_IN_A_LINE, THREE_IN_A_LINE = 0b1001, 0b1001001


@routine
def _waits_with(held: Counts, one: int, other: int, lookups: Lookups) -> bool:
    """Whether the hand is complete but for a meld that it has begun with these two."""
    if held[one] == 0 or held[other] <= (one == other):
        return False
    held[one] -= 1
    held[other] -= 1
    is_complete = shanten_in(held, lookups) == -1
    held[one] += 1
    held[other] += 1
    return is_complete


@step
def _of_one_kind(held: Counts, wait: int, lookups: Lookups) -> int:
    rank = wait % 9 if wait < EAST_TILE else -1
    if 0 < rank < 8 and _waits_with(held, wait - 1, wait + 1, lookups):
        return CLOSED
    if rank == 2 and _waits_with(held, wait - 2, wait - 1, lookups):
        return EDGE
    if rank == 6 and _waits_with(held, wait + 1, wait + 2, lookups):
        return EDGE
    return SINGLE if held[wait] == 1 else COMPLEX


@step
def shape_of(held: Counts, waits: int, lookups: Lookups) -> int:
    kinds, first, once = count_bits(waits), lowest_index(waits), copies_of(held)[1]
    is_line = first < EAST_TILE and first % 9 + 3 * (kinds - 1) < 9
    if once | waits == ORPHANS and count_bits(once) >= 12:
        return ORPHAN
    if kinds == 1:
        return _of_one_kind(held, first, lookups)
    if is_line and waits == THREE_IN_A_LINE << first:
        return THREE_SIDED
    if kinds > 2:
        return COMPLEX
    if is_line and has_bit(waits, first + 3) and _waits_with(held, first + 1, first + 2, lookups):
        return TWO_SIDED
    second = lowest_index(without_lowest(waits))
    if _waits_with(held, first, first, lookups) and _waits_with(held, second, second, lookups):
        return PAIR
    return DOUBLE_SINGLE if is_line and waits == TWO_IN_A_LINE << first else COMPLEX
