"""What the keys stand for: a hand of each class, its shanten, and the deals that give it."""

from math import factorial

import numpy as np
from numpy.typing import NDArray

from handtables.support.bits import word
from handtables.support.jit import kernel
from handtables.tiles.rules import HONORS, KINDS, NUMBERS, TERMINALS
from handtables.tiles.shanten.lookup_kernel import Counts, Summaries, shanten_of
from handtables.tiles.shanten.targets import hand_keys, pattern_keys
from handtables.tiles.tablebase.blocks import Block, Classes, blocks_with, rows_with

Deals = NDArray[np.float64]
Shanten = NDArray[np.int8]

LONGEST = slice(2 * NUMBERS.width, 3 * NUMBERS.width)


def _rest(block: Block, rows: slice) -> Counts:
    """The rows' hands without their longest suit, which is to be the bamboo."""
    honors, short, middle = (block.parts[at].counts[block.rest[at, rows]] for at in range(3))
    hands = np.zeros((len(honors), KINDS), np.uint8)
    hands[:, : LONGEST.start] = np.hstack([short, middle])
    hands[:, LONGEST.stop :] = honors[:, : HONORS.width]
    if block.players == 3:
        hands[:, list(TERMINALS.ranks)] = honors[:, HONORS.width :]
    return hands


def hand_of(players: int, tiles: int, key: int) -> Counts:
    [block] = blocks_with(players, tiles, range(key, key + 1))
    rows, [place] = rows_with(block, range(key, key + 1))
    hand: Counts = _rest(block, rows)[0]
    hand[LONGEST] = block.parts[3].counts[-place]
    return hand


@kernel
def _describe(
    rows: tuple[Classes, Classes, Classes, Deals, Deals],
    own_keys: Classes,
    own_deals: Deals,
    tables: Summaries,
    deals: Deals,
    shanten: Shanten,
) -> None:
    places, owned, keys, row_deals, last_deals = rows
    for row in range(len(places)):
        m, p, z = word(keys[row, 0]), word(keys[row, 1]), word(keys[row, 3])
        for x in range(max(-places[row], 0), min(owned[row], len(deals) - places[row])):
            ways = last_deals[row] if x == owned[row] - 1 else row_deals[row]
            deals[places[row] + x] = ways * own_deals[x]
            shanten[places[row] + x] = shanten_of((m, p, word(own_keys[x]), z), tables)


def describe(players: int, tiles: int, keys: range, tables: Summaries) -> tuple[Deals, Shanten]:
    deals, shanten = np.empty(len(keys)), np.empty(len(keys), np.int8)
    for block in blocks_with(players, tiles, keys):
        rows, places = rows_with(block, keys)
        rest, longest = block.rest[:, rows], block.parts[3]
        # The suits can be named in every order, but swapping two of one class changes nothing.
        alike = 1 + ((players == 4 and block.short == block.middle) & (rest[1] == rest[2]))
        ways = np.prod([block.parts[at].deals[rest[at]] for at in range(3)], axis=0)
        ways *= factorial(len(block.axes) - 1) / alike
        last = ways / (alike + 1) if block.ties > 1 else ways
        own = places, block.owned[rows].astype(np.int64), hand_keys(_rest(block, rows)), ways, last
        _describe(own, pattern_keys(longest.counts), longest.deals, tables, deals, shanten)
    return deals, shanten


@kernel
def tally(deals: Deals, shanten: Shanten, values: NDArray[np.int32], totals: Deals) -> None:
    """Add each class's value, once for each deal, to the total of its shanten."""
    for at in range(len(deals)):
        totals[shanten[at]] += deals[at] * values[at]
