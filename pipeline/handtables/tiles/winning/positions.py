"""One suit as a small game of its own. Its position is the tiles held and their nearest targets T:

    drawing x leads to      (held + x, the targets in T that lack x)
    discarding x leads to   (held - x, the targets in T that do without x)

A move exists where some target is left. All positions that play alike get one number, whatever
their tiles or suit.

A suit's tiles are a mask of copies: bit 9c + r is the (c+1)th copy of rank r. A target also has one
bit above those for its share of the hand.
"""

from typing import NamedTuple

from handtables.support.bits import (
    count_bits,
    low_bits,
    lowest_bit,
    lowest_index,
    without_lowest,
    word,
    wrapping_product,
    zero,
)
from handtables.support.jit import routine, step
from handtables.tiles.rules import COPIES
from handtables.tiles.winning.workspace import (
    BY_PLAY,
    BY_SHARES,
    BY_TILES,
    FULL,
    KEPT,
    KEY_BITS,
    POSITIONS,
    Words,
    Workspace,
    mixed,
    recall,
    remember,
    take,
)

RANKS = 9
TILE_BITS = RANKS * COPIES
ALL_COPIES, FIRST_COPIES = (1 << TILE_BITS) - 1, (1 << RANKS) - 1
COPIES_OF_ONE = sum(1 << RANKS * copy for copy in range(COPIES))
SHARES = 20
# A share's code holds its distance from this bit up. Four codes add up to a form's code exactly
# when they make a nearest hand of that form.
DISTANCE = 26
# A move holds the live copies of its tile below the position that it leads to.
COPY_BITS = 6
SUIT_IN_KEY = TILE_BITS + SHARES
FNV_PRIME = 0x100000001B3

# A position's row. The columns before SUIT say how it plays, and are its identity.
SIZE = 0  # the held tiles that some target uses
ALIVE = 1  # a mask of the targets' shares
CODE_COUNT, CODES = 2, 3  # a code for each of those shares, in order
DRAWS = CODES + SHARES  # a list of moves that ends in 0, as does the next
DISCARDS = DRAWS + RANKS + 1
SUIT = DISCARDS + RANKS + 1
HELD = SUIT + 1
FIRST_TARGET, LAST_TARGET = HELD + 1, HELD + 2  # a slice of the workspace's `kept`
WIDTH = LAST_TARGET + 1
POSITION_BITS = 15
# Positions being worked on take the first rows: one for each depth of recursion.
DRAFTS = 32


class Setting(NamedTuple):
    live: Words  # [suit, bit]: the live copies of a rank when this bit is its next copy
    share_codes: Words
    forms: Words  # the three forms' codes; -1 for one that does not apply
    size: int  # of the hand after a draw
    unseen: int  # at turn 0


@step
def shares_of(targets: int) -> int:
    return targets >> TILE_BITS


@step
def lacking(target: int, held: int) -> int:
    return target & ALL_COPIES & ~held


@step
def copies_of(held: int, rank: int) -> int:
    return held & COPIES_OF_ONE << rank


@step
def _next_copies(held: int) -> int:
    """Beside those held, the copy of each rank that a draw would add."""
    return held << RANKS | FIRST_COPIES


@step
def last_copies(held: int) -> int:
    """The copy of each rank that a discard would take."""
    return held & ~(held >> RANKS)


@step
def _stays_nearest(target: int, copy: int, drawn: int) -> bool:
    """`drawn` is the copy if it is drawn, and 0 if it is discarded."""
    return target & copy == drawn


@step
def destination(move: int) -> int:
    return move >> COPY_BITS


@step
def live_copies(move: int) -> int:
    return low_bits(move, COPY_BITS)


@step
def add_share(setting: Setting, row: Words, share: int, distance: int) -> None:
    row[CODES + row[CODE_COUNT]] = setting.share_codes[share] + (distance << DISTANCE)
    row[CODE_COUNT] += 1
    row[ALIVE] |= 1 << share


@step
def _add_move(row: Words, moves: int, position: int, copies: int) -> None:
    """Into the sorted list at column `moves`. Moves to the same position are one."""
    place = moves
    while destination(row[place]) > position:
        place += 1
    if destination(row[place]) != position:
        for later in range(moves + RANKS - 1, place, -1):
            row[later] = row[later - 1]
        row[place] = position << COPY_BITS
    row[place] += copies


@step
def _digest(row: Words) -> int:
    """A hash of how a position plays."""
    digest = 0
    for column in range(SUIT):
        digest = word(wrapping_product(digest, FNV_PRIME) + row[column])
    return digest


@step
def _intern(work: Workspace, draft: Words, first: int, last: int) -> int:
    """The number of the position that plays like the draft."""
    digest = _digest(draft)
    # Hash again for as long as the key belongs to a position that plays otherwise.
    while True:
        digest = mixed(digest + 1)
        key = BY_PLAY | low_bits(digest, KEY_BITS)
        position, is_same = recall(work, key), True
        if position == 0:
            break
        for column in range(SUIT):
            is_same &= work.positions[position, column] == draft[column]
        if is_same:
            return position
    position = take(work, POSITIONS, 1, len(work.positions))
    kept = take(work, KEPT, last - first, len(work.kept))
    if work.counters[FULL]:
        return 0
    for index in range(last - first):
        work.kept[kept + index] = work.stack[first + index]
    draft[FIRST_TARGET], draft[LAST_TARGET] = kept, kept + last - first
    for column in range(WIDTH):
        work.positions[position, column] = draft[column]
    remember(work, key, position)
    return position


@step
def _tiles_key(suit: int, held: int, union: int) -> int:
    """`union` is all targets together. Tiles that none of them uses are left out."""
    shares = union & ~ALL_COPIES
    return BY_TILES | suit << SUIT_IN_KEY | shares | held & union


@step
def _shares_key(position: int, shares: int) -> int:
    return BY_SHARES | position << SHARES | shares


@routine
def _position(
    setting: Setting, work: Workspace, suit: int, held: int, first: int, last: int, depth: int
) -> int:
    """The position of a suit whose nearest targets are `stack[first:last]`, grouped by share."""
    stack, union, needed, unneeded = work.stack, 0, 0, 0
    for index in range(first, last):
        union |= stack[index]
    key = _tiles_key(suit, held, union)
    known = recall(work, key)
    if known or work.counters[FULL]:
        return known
    held &= union
    draft = work.positions[depth]
    for column in range(WIDTH):
        draft[column] = 0
    draft[SIZE], draft[SUIT], draft[HELD] = count_bits(held), suit, held
    for index in range(first, last):
        target = stack[index]
        needed, unneeded = needed | lacking(target, held), unneeded | held & ~target
        if not draft[ALIVE] & shares_of(target):
            share = lowest_index(shares_of(target))
            add_share(setting, draft, share, count_bits(lacking(target, held)))
    draws = needed & _next_copies(held) if draft[SIZE] < setting.size else 0
    discards = unneeded & last_copies(held)
    moves = draws | discards
    while moves:
        copy, moves = lowest_bit(moves), without_lowest(moves)
        drawn, held_after = copy & draws, held ^ copy
        live = setting.live[suit, lowest_index(copy)] if drawn else 0
        if drawn and live == 0:
            continue
        end, union = last, 0
        for index in range(first, last):
            if _stays_nearest(stack[index], copy, drawn):
                stack[end] = stack[index]
                end, union = end + 1, union | stack[index]
        after = recall(work, _tiles_key(suit, held_after, union))
        if after == 0:
            after = _position(setting, work, suit, held_after, last, end, depth + 1)
        _add_move(draft, DRAWS if drawn else DISCARDS, after, live)
    position = _intern(work, draft, first, last)
    remember(work, key, position)
    return position


@step
def position_of(setting: Setting, work: Workspace, suit: int, held: int, targets: int) -> int:
    """For a suit with this many nearest targets, at the bottom of the stack."""
    return _position(setting, work, suit, held, zero(), targets, zero())


@step
def with_shares(setting: Setting, work: Workspace, position: int, shares: int) -> int:
    """The position once only these shares can still be part of a nearest hand."""
    row = work.positions[position]
    if row[ALIVE] == shares:
        return position
    key = _shares_key(position, shares)
    found = recall(work, key)
    if found:
        return found
    end = 0
    for index in range(row[FIRST_TARGET], row[LAST_TARGET]):
        if shares_of(work.kept[index]) & shares:
            work.stack[end] = work.kept[index]
            end += 1
    found = position_of(setting, work, row[SUIT], row[HELD], end)
    remember(work, key, found)
    return found
