"""One hand's shanten and accepted tiles, straight from the targets.

It needs no tables and no compiler, so a command that asks once starts sooner.
"""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from handtables.tiles.hand import Tiles, counts
from handtables.tiles.rules import FULL_HAND, ORPHANS, SHARES, Suit, suits, tiles_in_play
from handtables.tiles.shanten import forms
from handtables.tiles.shanten.targets import targets


class Reach(NamedTuple):
    """The fewest tiles that are lacking, and those that bring such a nearest target closer."""

    lacking: int
    accepted: frozenset[int]


def nearest(choices: list[Reach]) -> Reach:
    least = min(choice.lacking for choice in choices)
    return Reach(least, frozenset().union(*(c.accepted for c in choices if c.lacking == least)))


@lru_cache(256)
def _by_share(suit: Suit, first_tile: int, held: Tiles) -> dict[tuple[int, int], Reach]:
    found = {}
    for share, goals in zip(SHARES, targets(suit), strict=True):
        if len(goals):
            lacks = np.maximum(goals - np.array(held, np.int8), 0)
            distances = lacks.sum(axis=1)
            ranks = np.flatnonzero(lacks[distances == distances.min()].any(axis=0))
            found[share] = Reach(int(distances.min()), frozenset((first_tile + ranks).tolist()))
    return found


def _regular(held: list[int], players: int) -> Reach:
    so_far = {(0, 0): Reach(0, frozenset())}
    for index, suit in enumerate(suits(players)):
        own = _by_share(suit, 9 * index, tuple(held[9 * index :][:9]))
        ways: dict[tuple[int, int], list[Reach]] = {}
        for (left, one), (right, other) in product(so_far.items(), own.items()):
            if (share := (left[0] + right[0], left[1] + right[1])) in SHARES:
                both = Reach(one.lacking + other.lacking, one.accepted | other.accepted)
                ways.setdefault(share, []).append(both)
        so_far = {share: nearest(choices) for share, choices in ways.items()}
    return so_far[sum(held) // 3, 1]


def by_form(concealed: Tiles, players: int) -> list[Reach]:
    """In the order of FORMS. Below thirteen tiles there is only the regular one."""
    held = counts(concealed)
    regular = _regular(held, players)
    if len(concealed) < FULL_HAND - 1:
        return [regular]
    kinds, pairs = frozenset(concealed), {tile for tile in concealed if held[tile] > 1}
    to_pair = frozenset(tiles_in_play(players)) if len(kinds) < forms.PAIRS_NEEDED else kinds
    orphans = frozenset(ORPHANS)
    seven_pairs = forms.seven_pairs(len(kinds), len(pairs))
    thirteen_orphans = forms.thirteen_orphans(len(kinds & orphans), len(pairs & orphans))
    return [
        regular,
        Reach(int(seven_pairs) + 1, to_pair - pairs),
        Reach(int(thirteen_orphans) + 1, orphans - kinds if pairs & orphans else orphans),
    ]
