"""The memory of a search: its memo, and the places that it hands out."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.support.bits import word
from handtables.support.jit import step

Words = NDArray[np.int64]

# A key of the memo has its kind above these bits.
KEY_BITS = 60
BY_TILES, BY_SHARES, BY_PLAY, DRAWING, DISCARDING = (kind << KEY_BITS for kind in range(1, 6))
KEY_BODY = (1 << KEY_BITS) - 1
KEY, VALUE = range(2)
# The counters of a workspace.
POSITIONS, KEPT, VALUES, MEMOS, FULL = range(5)


class Workspace(NamedTuple):
    counters: Words
    memo: Words  # [slot, (key, value)]; zeroed, with a power of two of slots
    positions: Words
    stack: Words  # the targets of the positions being worked on
    kept: Words  # the targets of each finished position
    values: NDArray[np.float64]  # [hand, 2 * turn + (0 win, 1 tenpai)]; row 0 is a complete hand


@step
def kind_of(key: int) -> int:
    return key & ~KEY_BODY


@step
def mixed(key: int) -> int:
    key = (key ^ key >> 29) * 0x2545F4914F6CDD1D
    return key ^ key >> 32


@step
def _slot(memo: Words, key: int) -> int:
    """Where the key is, or would go."""
    last = len(memo) - 1
    slot = mixed(key) & last
    while memo[slot, KEY] != 0 and memo[slot, KEY] != key:
        slot = slot + 1 & last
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
