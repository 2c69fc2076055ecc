"""The memory of a search: its memo, and the places that it hands out.

The memo is a hash table with linear probing. A key's tag says which of these it records:

    BY_TILES     a suit's held tiles and targets    -> its position
    BY_SHARES    a position and some of its shares  -> the position with only those
    BY_PLAY      a hash of how a position plays     -> that position
    DRAWING      four positions, about to draw      -> their row of values
    DISCARDING   four positions, about to discard   -> their row of values
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.support.bits import bits_from, word, wrapping_product
from handtables.support.jit import step

Words = NDArray[np.int64]

# A key of the memo has its tag above these bits.
KEY_BITS = 60
BY_TILES, BY_SHARES, BY_PLAY, DRAWING, DISCARDING = (tag << KEY_BITS for tag in range(1, 6))
KEY, VALUE = range(2)
# The counters of a workspace: the places taken of each sort, and whether any have run out.
POSITIONS, KEPT, VALUES, MEMOS, FULL = COUNTERS = range(5)
# A row of values has a chance for each goal at turn 0, then at turn 1, and so on.
WIN, TENPAI, GOALS = range(3)
# The row of a complete hand.
COMPLETE = 0


class Workspace(NamedTuple):
    counters: Words
    memo: Words  # [slot, (key, value)]; zeroed, with a power of two of slots
    positions: Words
    stack: Words  # the targets of the positions being worked on
    kept: Words  # the targets of each finished position
    values: NDArray[np.float64]  # [hand, GOALS * turn + goal]


@step
def tag_of(key: int) -> int:
    return bits_from(key, KEY_BITS)


@step
def mixed(key: int) -> int:
    """A hash whose low bits depend on the high bits of the key too."""
    key = wrapping_product(key ^ key >> 29, 0x2545F4914F6CDD1D)
    return key ^ key >> 32


@step
def _slot(memo: Words, key: int) -> int:
    """Where the key is, or would go."""
    last = len(memo) - 1
    slot = mixed(key) & last
    while memo[slot, KEY] != 0 and memo[slot, KEY] != key:
        slot = (slot + 1) & last
    return slot


@step
def recall(work: Workspace, key: int) -> int:
    """0 for an unknown key."""
    return word(work.memo[_slot(work.memo, key), VALUE])


@step
def take(work: Workspace, counter: int, count: int, capacity: int) -> int:
    """The first of `count` new places. When they run out, the search winds down as FULL."""
    if work.counters[counter] + count > capacity:
        work.counters[FULL] = 1
        return 0
    work.counters[counter] += count
    return word(work.counters[counter] - count)


@step
def remember(work: Workspace, key: int, value: int) -> None:
    take(work, MEMOS, 1, len(work.memo) * 3 // 4)
    if not work.counters[FULL]:
        slot = _slot(work.memo, key)
        work.memo[slot, KEY], work.memo[slot, VALUE] = key, value
