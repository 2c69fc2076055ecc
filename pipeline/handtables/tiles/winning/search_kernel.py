"""The win and tenpai chances of a real hand, for all turns at once.

Along any line of play that keeps shanten, the set of nearest complete hands only shrinks. So each
suit is a small game of its own: its nearest targets, thinned by draws and discards. `_position`
solves the shape of that game and gives one number to all positions that play alike, whatever their
tiles or suit. A hand is then four such numbers, and far fewer hands remain to be valued.

A suit's tiles are a mask: bit 9c + r is the (c+1)th copy of rank r. A target also has one bit above
those for its share of the hand.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.support.jit import kernel, step

Words = NDArray[np.int64]
Suits = tuple[int, int, int, int]

TILE_BITS = 36
TILES = (1 << TILE_BITS) - 1
SHARES = 20
# A share's code holds its distance from this bit up. Four codes add up to a form's code exactly
# when they make a nearest hand of that form.
DISTANCE = 26

# A position's row. The columns before SUIT say how it plays, and are its identity. Lists end in 0.
SIZE, ALIVE, CODE_COUNT, CODES = 0, 1, 2, 3
DRAWS = CODES + SHARES  # position * 64 + live copies
DISCARDS = DRAWS + 10
SUIT = DISCARDS + 10
HELD, FIRST_TARGET, LAST_TARGET, WIDTH = SUIT + 1, SUIT + 2, SUIT + 3, SUIT + 4
POSITION_BITS = 15
# Positions being worked on take the first rows: one for each depth of recursion.
DRAFTS = 32

# The kinds of key in the memo.
BY_TILES, BY_SHARES, BY_PLAY, DRAWING, DISCARDING = (tag << 60 for tag in range(1, 6))
# The counters of a workspace.
POSITIONS, KEPT, VALUES, MEMOS, FULL = range(5)


class Setting(NamedTuple):
    live: Words  # [suit, bit]: the live copies of a rank when this bit is its next copy
    share_codes: Words
    forms: Words  # the three forms' codes; -1 for one that does not apply
    size: int  # of the hand after a draw
    unseen: int  # at turn 0


class Workspace(NamedTuple):
    counters: Words
    memo: Words  # [slot, (key, value)]; zeroed, with a power of two of slots
    positions: Words
    stack: Words  # the targets of the positions being worked on
    kept: Words  # the targets of each finished position
    values: NDArray[np.float64]  # [hand, 2 * turn + (0 win, 1 tenpai)]; row 0 is a complete hand


@step
def _count(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


@step
def _mix(key: int) -> int:
    key = (key ^ key >> 29) * 0x2545F4914F6CDD1D
    return key ^ key >> 32


@step
def _slot(memo: Words, key: int) -> int:
    """Where the key is, or would go."""
    slot = _mix(key) & len(memo) - 1
    while memo[slot, 0] != 0 and memo[slot, 0] != key:
        slot = slot + 1 & len(memo) - 1
    return slot


@step
def _recall(work: Workspace, key: int) -> int:
    """0 for an unknown key."""
    return int(np.int64(work.memo[_slot(work.memo, key), 1]))


@step
def _take(work: Workspace, counter: int, count: int, capacity: int) -> int:
    """The first of `count` new places. When they run out, the search winds down as FULL."""
    if work.counters[counter] + count > capacity:
        work.counters[FULL] = 1
        return 0
    work.counters[counter] += count
    return int(np.int64(work.counters[counter] - count))


@step
def _remember(work: Workspace, key: int, value: int) -> None:
    _take(work, MEMOS, 1, len(work.memo) * 3 // 4)
    if not work.counters[FULL]:
        slot = _slot(work.memo, key)
        work.memo[slot, 0], work.memo[slot, 1] = key, value


@step
def _insert(row: Words, first: int, position: int, copies: int) -> None:
    """Add a move to a sorted list. Moves to the same position are one."""
    place = first
    while row[place] >> 6 > position:
        place += 1
    if row[place] >> 6 != position:
        for later in range(first + 8, place, -1):
            row[later] = row[later - 1]
        row[place] = position << 6
    row[place] += copies


@step
def _intern(work: Workspace, draft: Words, first: int, last: int) -> int:
    """The number of the position that plays like the draft."""
    digest = 0
    for column in range(SUIT):
        digest = digest * 0x100000001B3 + draft[column]
    while True:
        digest = _mix(digest + 1)
        key = BY_PLAY | digest & (1 << 60) - 1
        position, is_same = _recall(work, key), True
        if position == 0:
            break
        for column in range(SUIT):
            is_same &= work.positions[position, column] == draft[column]
        if is_same:
            return position
    position = _take(work, POSITIONS, 1, len(work.positions))
    kept = _take(work, KEPT, last - first, len(work.kept))
    if work.counters[FULL]:
        return 0
    for index in range(last - first):
        work.kept[kept + index] = work.stack[first + index]
    draft[FIRST_TARGET], draft[LAST_TARGET] = kept, kept + last - first
    for column in range(WIDTH):
        work.positions[position, column] = draft[column]
    _remember(work, key, position)
    return position


@step
def _tiles_key(suit: int, held: int, union: int) -> int:
    """`union` is all targets together. Tiles that none of them uses are left out."""
    return BY_TILES | suit << 56 | union & (held | ~TILES)


@kernel
def _position(
    setting: Setting, work: Workspace, suit: int, held: int, first: int, last: int, depth: int
) -> int:
    """The position of a suit whose nearest targets are `stack[first:last]`, grouped by share."""
    stack, union, needed, unneeded = work.stack, 0, 0, 0
    for index in range(first, last):
        union |= stack[index]
    key = _tiles_key(suit, held, union)
    known = _recall(work, key)
    if known or work.counters[FULL]:
        return known
    held &= union
    draft = work.positions[depth]
    for column in range(WIDTH):
        draft[column] = 0
    draft[SIZE], draft[ALIVE], draft[SUIT], draft[HELD] = (
        _count(held),
        union >> TILE_BITS,
        suit,
        held,
    )
    share = 0
    for index in range(first, last):
        target = stack[index]
        needed, unneeded = needed | target & ~held, unneeded | held & ~target
        if target >> TILE_BITS != share:
            share = target >> TILE_BITS
            code = setting.share_codes[_count(share - 1)] + (
                _count(target & TILES & ~held) << DISTANCE
            )
            draft[CODES + draft[CODE_COUNT]] = code
            draft[CODE_COUNT] += 1
    draws = needed & TILES & (held << 9 | 0x1FF) if draft[SIZE] < setting.size else 0
    moves = draws | unneeded & ~(held >> 9)
    while moves:
        move = moves & -moves
        moves ^= move
        copies = setting.live[suit, _count(move - 1)] if move & draws else 0
        if move & draws and copies == 0:
            continue
        end, union = last, 0
        for index in range(first, last):
            if stack[index] & move == draws & move:
                stack[end] = stack[index]
                end, union = end + 1, union | stack[index]
        after = _recall(work, _tiles_key(suit, held ^ move, union))
        if after == 0:
            after = _position(setting, work, suit, held ^ move, last, end, depth + 1)
        _insert(draft, DRAWS if copies else DISCARDS, after, copies)
    position = _intern(work, draft, first, last)
    _remember(work, key, position)
    return position


@step
def _top_position(setting: Setting, work: Workspace, suit: int, held: int, last: int) -> int:
    zero = 0 * last  # numba cannot type a recursion that starts from a literal
    return _position(setting, work, suit, held, zero, last, zero)


@step
def _with_shares(setting: Setting, work: Workspace, position: int, shares: int) -> int:
    """The position once only these shares can still be part of a nearest hand."""
    row = work.positions[position]
    if row[ALIVE] == shares:
        return position
    key = BY_SHARES | position << SHARES | shares
    found = _recall(work, key)
    if found:
        return found
    end = 0
    for index in range(row[FIRST_TARGET], row[LAST_TARGET]):
        if work.kept[index] >> TILE_BITS & shares:
            work.stack[end] = work.kept[index]
            end += 1
    found = _top_position(setting, work, row[SUIT], row[HELD], end)
    _remember(work, key, found)
    return found


@step
def _fitting(setting: Setting, m: Words, p: Words, s: Words, z: Words, distance: int) -> Suits:
    """For each suit's row, the shares that fit with some of the others' into a nearest hand."""
    fit_m, fit_p, fit_s, fit_z, rest_m = 0, 0, 0, 0, m[ALIVE]
    for i in range(m[CODE_COUNT]):
        rest_p = p[ALIVE]
        for j in range(p[CODE_COUNT]):
            rest_s = s[ALIVE]
            for k in range(s[CODE_COUNT]):
                three = m[CODES + i] + p[CODES + j] + s[CODES + k] - (distance << DISTANCE)
                rest_z = z[ALIVE]
                for n in range(z[CODE_COUNT]):
                    form = three + z[CODES + n]
                    if (
                        (form == setting.forms[0])
                        | (form == setting.forms[1])
                        | (form == setting.forms[2])
                    ):
                        fit_m, fit_p = fit_m | rest_m & -rest_m, fit_p | rest_p & -rest_p
                        fit_s, fit_z = fit_s | rest_s & -rest_s, fit_z | rest_z & -rest_z
                    rest_z &= rest_z - 1
                rest_s &= rest_s - 1
            rest_p &= rest_p - 1
        rest_m &= rest_m - 1
    return fit_m, fit_p, fit_s, fit_z


@step
def _pack(a: int, b: int, c: int, d: int) -> int:
    """Four positions as one hand. They are sorted, since it does not matter which suit is which."""
    a, b, c, d = min(a, b), max(a, b), min(c, d), max(c, d)
    a, b, c, d = min(a, c), min(b, d), max(a, c), max(b, d)
    b, c = min(b, c), max(b, c)
    return ((a << POSITION_BITS | b) << POSITION_BITS | c) << POSITION_BITS | d


@step
def _part(hand: int, index: int) -> int:
    return hand >> POSITION_BITS * (index & 3) & (1 << POSITION_BITS) - 1


@step
def _settle(
    setting: Setting, work: Workspace, a: int, b: int, c: int, d: int, distance: int
) -> int:
    """The hand of four positions, without the shares that no longer fit."""
    rows = work.positions
    fit = _fitting(setting, rows[a], rows[b], rows[c], rows[d], distance)
    return _pack(
        _with_shares(setting, work, a, fit[0]),
        _with_shares(setting, work, b, fit[1]),
        _with_shares(setting, work, c, fit[2]),
        _with_shares(setting, work, d, fit[3]),
    )


@step
def _look_back(setting: Setting, value: NDArray[np.float64], accepted: int, is_ready: bool) -> None:
    """Turn the sum over draws of live copies times chance into the chance itself, in place."""
    turns = len(value) // 2 - 1
    win, tenpai = 0.0, 1.0 if is_ready else 0.0
    for turn in range(turns, -1, -1):
        win_sum, tenpai_sum = value[2 * turn], value[2 * turn + 1]
        value[2 * turn], value[2 * turn + 1] = win, tenpai
        share = 1 / max(setting.unseen - turn + 1, accepted, 1)
        win += (win_sum - accepted * win) * share
        tenpai += (tenpai_sum - accepted * tenpai) * share


@kernel
def _value(setting: Setting, work: Workspace, key: int, distance: int) -> int:
    """The row of values for a DRAWING or DISCARDING hand that lacks `distance` tiles."""
    number = _take(work, VALUES, 1, len(work.values))
    if work.counters[FULL]:
        return 0
    rows, value, is_drawing = work.positions, work.values[number], key >> 60 == DRAWING >> 60
    for column in range(len(value)):
        value[column] = 0
    left, accepted, used = distance - is_drawing, 0, 0
    for index in range(5):
        moved = _part(key, index)
        b, c, d = _part(key, index + 1), _part(key, index + 2), _part(key, index + 3)
        for column in range(DRAWS if is_drawing else DISCARDS, SUIT):
            if index < 4:
                a, copies = rows[moved, column] >> 6, rows[moved, column] & 63
            else:
                # After the suits' own moves: discarding a tile that no target uses.
                a, copies = moved if column == DISCARDS and used < setting.size else 0, 0
            if a == 0:
                break
            after = 0
            if left:
                if rows[a, ALIVE] == rows[moved, ALIVE]:
                    hand = _pack(a, b, c, d)
                else:
                    hand = _settle(setting, work, a, b, c, d, left)
                hand |= DISCARDING if is_drawing else DRAWING
                after = _recall(work, hand)
                if after == 0:
                    after = _value(setting, work, hand, left)
            later = work.values[after]
            if is_drawing:
                accepted += copies
                for place in range(len(value)):
                    value[place] += copies * later[place]
            else:
                for place in range(len(value)):
                    value[place] = max(value[place], later[place])
        used += rows[moved, SIZE]
    if is_drawing:
        _look_back(setting, value, accepted, distance == 1)
    _remember(work, key, number)
    return number


@kernel
def nearest_targets(
    setting: Setting, targets: Words, bounds: Words, held: Words, rows: Words, nearest: Words
) -> int:
    """Keep in `nearest[suit]` the targets of nearest hands, up to a 0. Returns their distance.

    `targets[bounds[suit, share] : bounds[suit, share + 1]]` are all those of one share. `rows` is
    room for four positions.
    """
    for suit in range(4):
        row, end = rows[suit], 0
        for share in range(SHARES):
            least, first = 8, end
            for index in range(bounds[suit, share], bounds[suit, share + 1]):
                lacking = _count(targets[index] & TILES & ~held[suit])
                if lacking < least:
                    least, end = lacking, first
                if lacking == least:
                    nearest[suit, end] = targets[index]
                    end += 1
            if end > first:
                row[CODES + row[CODE_COUNT]] = setting.share_codes[share] + (least << DISTANCE)
                row[ALIVE] |= 1 << share
                row[CODE_COUNT] += 1
        row[LAST_TARGET] = end
    distance, fit = -1, (0, 0, 0, 0)
    while fit[0] == 0:
        distance += 1
        fit = _fitting(setting, rows[0], rows[1], rows[2], rows[3], distance)
    for suit in range(4):
        end = 0
        for index in range(rows[suit, LAST_TARGET]):
            if nearest[suit, index] >> TILE_BITS & fit[suit]:
                nearest[suit, end] = nearest[suit, index]
                end += 1
        nearest[suit, end] = 0
    return distance


@kernel
def solve(
    setting: Setting, work: Workspace, nearest: Words, held: Words, distance: int, discard: int
) -> int:
    """The row of values after discarding a tile, or -1 if that loses shanten.

    Pass -1 as the discard for a hand that is about to draw.
    """
    found = 0
    for suit in range(4):
        copies = held[suit] >> discard % 9 & 0x8040201 if discard // 9 == suit else 0
        gone, end = (copies & ~(copies >> 9)) << discard % 9, 0
        for target in nearest[suit]:
            if target == 0:
                break
            if target & gone == 0:
                work.stack[end] = target
                end += 1
        if end == 0:
            return -1
        position = _top_position(setting, work, suit, held[suit] ^ gone, end)
        found = found << POSITION_BITS | position
    a, b, c, d = _part(found, 0), _part(found, 1), _part(found, 2), _part(found, 3)
    key = _settle(setting, work, a, b, c, d, distance) | DRAWING
    return _recall(work, key) or _value(setting, work, key, distance)
