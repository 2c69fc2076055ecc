"""The win and tenpai chances of a real hand, for all turns at once.

Along any line of play that keeps shanten, the set of nearest complete hands only shrinks. So each
suit is a small game of its own, and a hand is four of its `positions`. Far fewer hands then remain
to be valued.
"""

import numpy as np
from numpy.typing import NDArray

from handtables.support.bits import count_bits, lowest_bit, without_lowest
from handtables.support.jit import kernel, routine, step
from handtables.tiles.winning.positions import (
    ALIVE,
    CODE_COUNT,
    CODES,
    COPIES_OF_ONE,
    DISCARDS,
    DISTANCE,
    DRAWS,
    LAST_TARGET,
    POSITION_BITS,
    RANKS,
    SHARES,
    SIZE,
    SUIT,
    Setting,
    add_share,
    destination,
    lacking,
    last_copies,
    live_copies,
    position_of,
    shares_of,
    with_shares,
)
from handtables.tiles.winning.workspace import (
    DISCARDING,
    DRAWING,
    FULL,
    VALUES,
    Words,
    Workspace,
    kind_of,
    recall,
    remember,
    take,
)

Suits = tuple[int, int, int, int]

# No suit lacks more tiles than this from a nearest hand.
FARTHEST = 8
# After the four suits' own moves comes a fifth: discarding a tile that no target uses.
UNUSED_TILE = 4


@step
def _is_form(setting: Setting, code: int) -> bool:
    forms = setting.forms
    return bool((code == forms[0]) | (code == forms[1]) | (code == forms[2]))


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
                    if _is_form(setting, three + z[CODES + n]):
                        fit_m, fit_p = fit_m | lowest_bit(rest_m), fit_p | lowest_bit(rest_p)
                        fit_s, fit_z = fit_s | lowest_bit(rest_s), fit_z | lowest_bit(rest_z)
                    rest_z = without_lowest(rest_z)
                rest_s = without_lowest(rest_s)
            rest_p = without_lowest(rest_p)
        rest_m = without_lowest(rest_m)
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
    """One of a hand's positions. The index wraps round."""
    return hand >> POSITION_BITS * (index & 3) & (1 << POSITION_BITS) - 1


@step
def _settle(
    setting: Setting, work: Workspace, a: int, b: int, c: int, d: int, distance: int
) -> int:
    """The hand of four positions, without the shares that no longer fit."""
    rows = work.positions
    fit = _fitting(setting, rows[a], rows[b], rows[c], rows[d], distance)
    return _pack(
        with_shares(setting, work, a, fit[0]),
        with_shares(setting, work, b, fit[1]),
        with_shares(setting, work, c, fit[2]),
        with_shares(setting, work, d, fit[3]),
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


@routine
def _value(setting: Setting, work: Workspace, key: int, distance: int) -> int:
    """The row of values for a DRAWING or DISCARDING hand that lacks `distance` tiles."""
    number = take(work, VALUES, 1, len(work.values))
    if work.counters[FULL]:
        return 0
    rows, value, is_drawing = work.positions, work.values[number], kind_of(key) == DRAWING
    for column in range(len(value)):
        value[column] = 0
    left, accepted, used = distance - is_drawing, 0, 0
    for index in range(UNUSED_TILE + 1):
        moved = _part(key, index)
        b, c, d = _part(key, index + 1), _part(key, index + 2), _part(key, index + 3)
        for column in range(DRAWS if is_drawing else DISCARDS, SUIT):
            if index != UNUSED_TILE:
                a, copies = destination(rows[moved, column]), live_copies(rows[moved, column])
            else:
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
                after = recall(work, hand)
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
    remember(work, key, number)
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
            least, first = FARTHEST, end
            for index in range(bounds[suit, share], bounds[suit, share + 1]):
                lacks = count_bits(lacking(targets[index], held[suit]))
                if lacks < least:
                    least, end = lacks, first
                if lacks == least:
                    nearest[suit, end] = targets[index]
                    end += 1
            if end > first:
                add_share(setting, row, share, least)
        row[LAST_TARGET] = end
    distance, fit = -1, (0, 0, 0, 0)
    while fit[0] == 0:
        distance += 1
        fit = _fitting(setting, rows[0], rows[1], rows[2], rows[3], distance)
    for suit in range(4):
        end = 0
        for index in range(rows[suit, LAST_TARGET]):
            if shares_of(nearest[suit, index]) & fit[suit]:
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
        copies = held[suit] & COPIES_OF_ONE << discard % RANKS if discard // RANKS == suit else 0
        gone, end = last_copies(copies), 0
        for target in nearest[suit]:
            if target == 0:
                break
            if target & gone == 0:
                work.stack[end] = target
                end += 1
        if end == 0:
            return -1
        position = position_of(setting, work, suit, held[suit] ^ gone, end)
        found = found << POSITION_BITS | position
    a, b, c, d = _part(found, 0), _part(found, 1), _part(found, 2), _part(found, 3)
    key = _settle(setting, work, a, b, c, d, distance) | DRAWING
    return recall(work, key) or _value(setting, work, key, distance)
