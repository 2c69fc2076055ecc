"""The win and tenpai chances of a real hand, for all turns at once.

    V(t) = V(t+1) + sum_i w_i (V_i(t+1) - V(t+1)) / max(U(t), W),    V(turns) = 0

Accepted kind i has w_i live copies, W is their sum, and U(t) tiles are unseen. V_i is 1 if i
completes the hand, and else the best V after a discard that keeps shanten. The tenpai chance is
the same, but is 1 for a ready hand.

Along any line of play that keeps shanten, the set of nearest complete hands only shrinks. So each
suit is a small game of its own, and a hand is four of its `positions`. Far fewer hands then remain
to be valued.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.support.bits import count_bits, low_bits, lowest_bit, without_lowest
from handtables.support.jit import kernel, routine, step
from handtables.tiles.winning.positions import (
    ALIVE,
    CODE_COUNT,
    CODES,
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
    copies_of,
    destination,
    lacking,
    last_copies,
    live_copies,
    position_of,
    shares_of,
    with_shares,
)
from handtables.tiles.winning.workspace import (
    COMPLETE,
    DISCARDING,
    DRAWING,
    FULL,
    GOALS,
    TENPAI,
    VALUES,
    WIN,
    Words,
    Workspace,
    recall,
    remember,
    tag_of,
    take,
)

Suits = tuple[int, int, int, int]

# No suit lacks more tiles than this from a nearest hand.
FARTHEST = 8
# After the four suits' own moves comes a fifth: discarding a tile that no target uses.
UNUSED_TILE = 4
NO_DISCARD = LOSES_SHANTEN = -1


class Targets(NamedTuple):
    """Every target of every suit."""

    masks: Words
    starts: Words  # [suit, share]: where its masks begin; those of the next share end them


@step
def _is_form(setting: Setting, code: int) -> bool:
    forms = setting.forms
    return bool((code == forms[0]) | (code == forms[1]) | (code == forms[2]))


@step
def _fitting(setting: Setting, m: Words, p: Words, s: Words, z: Words, distance: int) -> Suits:
    """For each suit's row, the shares that fit with some of the others' into a nearest hand."""
    # A row's codes are in the order of its ALIVE bits, so the lowest bit of a rest is the share.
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
    return low_bits(hand >> POSITION_BITS * (index & 3), POSITION_BITS)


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
    turns = len(value) // GOALS - 1
    win, tenpai = 0.0, 1.0 if is_ready else 0.0
    for turn in range(turns, -1, -1):
        at = GOALS * turn
        win_sum, tenpai_sum = value[at + WIN], value[at + TENPAI]
        value[at + WIN], value[at + TENPAI] = win, tenpai
        share = 1 / max(setting.unseen - turn + 1, accepted, 1)
        win += (win_sum - accepted * win) * share
        tenpai += (tenpai_sum - accepted * tenpai) * share


@routine
def _value(setting: Setting, work: Workspace, key: int, distance: int) -> int:
    """The row of values for a DRAWING or DISCARDING hand that lacks `distance` tiles."""
    number = take(work, VALUES, 1, len(work.values))
    if work.counters[FULL]:
        return 0
    rows, value, is_drawing = work.positions, work.values[number], tag_of(key) == DRAWING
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
                # It is a list of one move, which changes no position.
                has_unused = column == DISCARDS and used < setting.size
                a, copies = moved if has_unused else 0, 0
            if a == 0:
                break
            after = COMPLETE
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
    setting: Setting, targets: Targets, held: Words, rows: Words, nearest: Words
) -> int:
    """Keep in `nearest[suit]` the targets of nearest hands, up to a 0. Returns their distance.

    `rows` are four zeroed positions. Each gets its suit's shares, and as LAST_TARGET the number of
    targets that are nearest for any of them.
    """
    for suit in range(4):
        row, end = rows[suit], 0
        for share in range(SHARES):
            least, first = FARTHEST, end
            for index in range(targets.starts[suit, share], targets.starts[suit, share + 1]):
                lacks = count_bits(lacking(targets.masks[index], held[suit]))
                if lacks < least:
                    least, end = lacks, first
                if lacks == least:
                    nearest[suit, end] = targets.masks[index]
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
    """The row of values after discarding a kind, or LOSES_SHANTEN.

    Pass NO_DISCARD for a hand that is about to draw.
    """
    found = 0
    for suit in range(4):
        copies = copies_of(held[suit], discard % RANKS) if discard // RANKS == suit else 0
        gone, end = last_copies(copies), 0
        for target in nearest[suit]:
            if target == 0:
                break
            if target & gone == 0:
                work.stack[end] = target
                end += 1
        if end == 0:
            return LOSES_SHANTEN
        position = position_of(setting, work, suit, held[suit] ^ gone, end)
        found = found << POSITION_BITS | position
    a, b, c, d = _part(found, 0), _part(found, 1), _part(found, 2), _part(found, 3)
    key = _settle(setting, work, a, b, c, d, distance) | DRAWING
    return recall(work, key) or _value(setting, work, key, distance)
