"""Setting up the search for a real hand's chances, and giving it memory as it needs.

A complete hand gives each suit a share: some melds with or without the pair, some of seven pairs,
or its orphans with or without the pair. The tiles that a hand lacks are then

    distance = shanten + 1 = min over four shares that make a form of sum_suit lacking(suit, share)

where lacking is the fewest tiles that the suit lacks from a target of that share.
`search_kernel.py` has the recurrence for the chances.
"""

from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from handtables.errors import HandError
from handtables.tiles.hand import Hand
from handtables.tiles.rules import COPIES, FULL_HAND, SHARES, Suit, suits, unseen_at_start
from handtables.tiles.shanten.targets import targets
from handtables.tiles.winning import positions
from handtables.tiles.winning import search_kernel as kernel
from handtables.tiles.winning.positions import Setting
from handtables.tiles.winning.search_kernel import LOSES_SHANTEN, NO_DISCARD, Targets
from handtables.tiles.winning.workspace import (
    COMPLETE,
    COUNTERS,
    FULL,
    GOALS,
    POSITIONS,
    TENPAI,
    VALUES,
    WIN,
    Words,
    Workspace,
)

MEMORY_LIMIT = 1_000_000_000

# The parts of a share's code. Sums of four never run into each other.
MELD, PAIR, SEVEN_PAIRS, ONE_OF_SEVEN, ORPHANS, ORPHAN_PAIR = (
    1 << bit for bit in (0, 5, 10, 13, 18, 21)
)
SHARE_CODES = np.array(
    [melds * MELD + pair * PAIR for melds, pair in SHARES]
    + [SEVEN_PAIRS + pairs * ONE_OF_SEVEN for pairs in range(8)]
    + [ORPHANS, ORPHANS + ORPHAN_PAIR]
)


@dataclass(frozen=True)
class Chances:
    """A row for each discard that keeps shanten, or for no discard; a column for each turn."""

    shanten: int
    discards: list[int | None]  # kinds
    win: NDArray[np.float64]
    tenpai: NDArray[np.float64]


def _suit_targets(suit: Suit) -> list[Words]:
    """As masks, in the order of SHARE_CODES."""
    single = np.eye(suit.width, dtype=np.int8)
    seven_pairs = [
        np.array([2 * single[list(ranks)].sum(axis=0) for ranks in combinations(suit.ranks, pairs)])
        for pairs in range(8)
    ]
    orphans = single[list(suit.orphans)]
    every = [*targets(suit), *seven_pairs, orphans.sum(axis=0), orphans.sum(axis=0) + orphans]
    # By count: the mask of so many copies of the lowest rank.
    copies = np.array([sum(1 << 9 * copy for copy in range(count)) for count in range(COPIES + 1)])
    return [
        (copies[counts.reshape(-1, suit.width).astype(int)] << np.arange(suit.width)).sum(axis=1)
        | 1 << positions.TILE_BITS + share
        for share, counts in enumerate(every)
    ]


@cache
def _all_targets(players: int) -> Targets:
    by_suit = {suit: _suit_targets(suit) for suit in set(suits(players))}
    parts = [part for suit in suits(players) for part in by_suit[suit]]
    ends = np.cumsum([0, *map(len, parts)])
    places = np.arange(4)[:, None] * positions.SHARES + np.arange(positions.SHARES + 1)
    return Targets(np.concatenate(parts), ends[places])


def _setting(hand: Hand, players: int) -> Setting:
    outside = np.bincount(np.array(hand.outside, int), minlength=36).reshape(4, 1, 9)
    live = np.maximum(COPIES - np.arange(COPIES)[:, None] - outside, 0).reshape(4, -1)
    melds = len(hand.concealed) // 3
    forms = [melds * MELD + PAIR, 4 * SEVEN_PAIRS + 7 * ONE_OF_SEVEN, 4 * ORPHANS + ORPHAN_PAIR]
    if 3 * melds + 2 < FULL_HAND:
        forms[1:] = -1, -1
    unseen = unseen_at_start(players) - len(hand.seen)
    return Setting(live, SHARE_CODES, np.array(forms), 3 * melds + 2, unseen)


def _held(hand: Hand) -> Words:
    masks = [0, 0, 0, 0]
    for index, tile in enumerate(hand.concealed):
        masks[tile // 9] |= 1 << 9 * (index - hand.concealed.index(tile)) + tile % 9
    return np.array(masks)


def _workspace(hands: int, targets_a_suit: int, turns: int) -> Workspace:
    rows = min(hands, 1 << positions.POSITION_BITS)
    work = Workspace(
        counters=np.zeros(len(COUNTERS), np.int64),
        memo=np.zeros((2 * hands, 2), np.int64),
        positions=np.empty((rows, positions.WIDTH), np.int64),
        stack=np.empty((positions.DRAFTS + 1) * targets_a_suit, np.int64),
        kept=np.empty(16 * hands, np.int64),
        values=np.empty((hands, GOALS * (turns + 1))),
    )
    work.counters[POSITIONS], work.counters[VALUES] = positions.DRAFTS, COMPLETE + 1
    # What a search that has run out of room reads in place of its answers.
    work.positions[: positions.DRAFTS] = 0
    work.values[COMPLETE] = 1
    return work


def chances(hand: Hand, players: int, turns: int) -> Chances:
    setting, held = _setting(hand, players), _held(hand)
    every = _all_targets(players)
    most_in_a_suit = (every.starts[:, -1] - every.starts[:, 0]).max()
    nearest = np.empty((4, most_in_a_suit + 1), np.int64)
    rows = np.zeros((4, positions.WIDTH), np.int64)
    distance = kernel.nearest_targets(setting, every, held, rows, nearest)
    if distance == 0:
        return Chances(-1, [None], np.ones((1, turns)), np.ones((1, turns)))
    discards = sorted(set(hand.concealed)) if hand.must_discard else [NO_DISCARD]
    capacity = 1 << max(9, 2 * distance + 2)
    while True:
        work = _workspace(capacity, int(rows[:, positions.LAST_TARGET].max()), turns)
        if sum(array.nbytes for array in work) > MEMORY_LIMIT:
            limit = f"{MEMORY_LIMIT / 1e9:g} GB"
            raise HandError(str(hand), f"needs more than {limit} to solve; ask for fewer turns")
        found = {
            kind: kernel.solve(setting, work, nearest, held, distance, kind) for kind in discards
        }
        if not work.counters[FULL]:
            break
        capacity *= 4 if capacity < 1 << 18 else 2
    kept = {kind: row for kind, row in found.items() if row != LOSES_SHANTEN}
    values = work.values[list(kept.values()), : GOALS * turns].clip(0, 1)
    names = [None if kind == NO_DISCARD else kind for kind in kept]
    return Chances(distance - 1, names, values[:, WIN::GOALS], values[:, TENPAI::GOALS])
