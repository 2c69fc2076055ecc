"""How often three classes finish in each order, over all their hands and every board.

With flushes ignored, only ranks matter: the order on a board, and how many boards have its ranks.
No board makes flushes in two suits, so the flushes are four times those in spades. For those, only
ranks matter too, and which cards are spades. So a class has at most three *variants*.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import FIVE, RANKS, SUITS
from handtables.cards.keys import Keys
from handtables.cards.ranking.kernel import Scores
from handtables.support.bits import count_bits, has_bit, not_negative, word
from handtables.support.jit import kernel, step

Codes = NDArray[np.uint8]
Tallies = NDArray[np.int32]
SEATS = VARIANTS = 3
RANK_COUNT, SUIT_COUNT = len(RANKS), len(SUITS)
# Three comparisons, of three results each.
COMPARISONS = 27
# Boards are counted this many times over, so that no copies of a rank need a division.
OVERCOUNT = 24


class Classes(NamedTuple):
    sizes: Keys
    hands: Keys  # [class, hand]: masks
    variants: Keys  # [class, hand]
    ranks: Keys  # [class, card]
    spades: Keys  # [class, variant]: a bit for each rank


class Draws(NamedTuple):
    """Multisets of up to five ranks. A missing card has the rank after the ace."""

    ranks: Keys  # [draw, card]
    earlier: Keys  # [draw, card]: the cards of that rank before it
    scale: Keys  # OVERCOUNT over the orders of equal cards


class Boards(NamedTuple):
    """Those with three spades or more. A *block* is one set of spades, with each draw."""

    first_block: Keys  # by the least number of spades
    spades: Keys  # by block
    starts: Keys  # its first board; and last, their end
    first_draws: Keys
    with_flush: Scores  # [class, variant, board]
    without: Scores  # [class, board]


class Room(NamedTuple):
    deals: Keys  # by the three variants
    live: Keys  # by rank
    off_suit: Keys
    true: Codes  # by board: the comparison
    plain: Codes  # the same with no flush
    gained: Tallies  # [draw, comparison]
    lost: Tallies

    @staticmethod
    def new(boards: int, draws: int) -> "Room":
        sizes = VARIANTS**SEATS, RANK_COUNT + 1, RANK_COUNT + 1
        codes = np.zeros((2, boards), np.uint8)
        tallies = np.zeros((2, draws, COMPARISONS), np.int32)
        return Room._make([*(np.ones(size, np.int64) for size in sizes), *codes, *tallies])


@step
def comparison(a: int, b: int, c: int) -> int:
    return (
        9 * (int(a > b) + int(a >= b)) + 3 * (int(a > c) + int(a >= c)) + int(b > c) + int(b >= c)
    )


@step
def _ways(draws: Draws, draw: int, live: Keys) -> int:
    found = word(draws.scale[draw])
    for card in range(FIVE):
        found *= live[not_negative(draws.ranks[draw, card])] - draws.earlier[draw, card]
    return found


@step
def _count_deals(classes: Classes, a: int, b: int, c: int, deals: Keys) -> int:
    """By their variants. Returns them all."""
    total = 0
    for at in range(len(deals)):
        deals[at] = 0
    for one in range(classes.sizes[a]):
        for two in range(classes.sizes[b]):
            first, second = classes.hands[a, one], classes.hands[b, two]
            pair = (classes.variants[a, one] * VARIANTS + classes.variants[b, two]) * VARIANTS
            for three in range(classes.sizes[c] * int(first & second == 0)):
                fits = int((first | second) & classes.hands[c, three] == 0)
                deals[pair + classes.variants[c, three]] += fits
                total += fits
    return total


@step
def _compare(a: Scores, b: Scores, c: Scores, out: Codes) -> None:
    """Apart from the tallying, so that the compiler does many boards at once."""
    for board in range(len(out)):
        out[board] = comparison(a[board], b[board], c[board])


@step
def _tally_flushes(classes: Classes, boards: Boards, row: Keys, variants: int, room: Room) -> int:
    """For one deal: the boards with a flush in spades, by both orders. Returns the spades held."""
    own = variants // VARIANTS**2, variants // VARIANTS % VARIANTS, variants % VARIANTS
    held = most = 0
    for seat in range(SEATS):
        held |= classes.spades[row[seat], own[seat]]
        most = max(most, count_bits(classes.spades[row[seat], own[seat]]))
    first, scores = boards.first_block[FIVE - most], boards.with_flush
    start = boards.starts[first]
    a, b, c = scores[row[0], own[0]], scores[row[1], own[1]], scores[row[2], own[2]]
    _compare(a[start:], b[start:], c[start:], room.true[start:])
    for block in range(first, len(boards.spades)):
        if boards.spades[block] & held == 0:
            to_draw = boards.first_draws[block] - boards.starts[block]
            for board in range(boards.starts[block], boards.starts[block + 1]):
                at, draw = not_negative(board), not_negative(board + to_draw)
                room.gained[draw, room.true[at]] += 1
                room.lost[draw, room.plain[at]] += 1
    return held


@step
def _move_flushes(draws: Draws, held: int, deals: int, room: Room, found: Keys) -> None:
    """Move the tallied boards from their plain order to the true one, in all four suits."""
    for rank in range(RANK_COUNT):
        room.off_suit[rank] = room.live[rank] - 1 + has_bit(held, rank)
    for draw in range(len(room.gained)):
        ways = SUIT_COUNT * deals * _ways(draws, draw, room.off_suit)
        for at in range(COMPARISONS):
            found[at] += ways * (room.gained[draw, at] - room.lost[draw, at])
            room.gained[draw, at] = room.lost[draw, at] = 0


@kernel
def count(
    classes: Classes,
    draws: Draws,
    by_ranks: Scores,
    beside_spades: Draws,
    boards: Boards,
    rows: Keys,
    room: Room,
    out: Keys,
) -> None:
    """Add to `out`, as [row, comparison]. `by_ranks` is each class's plain score on `draws`."""
    for number in range(len(rows)):
        row, found = rows[number], out[number]
        deals = _count_deals(classes, row[0], row[1], row[2], room.deals)
        for rank in range(RANK_COUNT):
            room.live[rank] = SUIT_COUNT
        for seat in range(SEATS):
            room.live[classes.ranks[row[seat], 0]] -= 1
            room.live[classes.ranks[row[seat], 1]] -= 1
        a, b, c = by_ranks[row[0]], by_ranks[row[1]], by_ranks[row[2]]
        for draw in range(len(a)):
            order = not_negative(comparison(a[draw], b[draw], c[draw]))
            found[order] += deals * _ways(draws, draw, room.live)
        _compare(boards.without[row[0]], boards.without[row[1]], boards.without[row[2]], room.plain)
        for variants in range(len(room.deals)):
            if room.deals[variants]:
                held = _tally_flushes(classes, boards, row, variants, room)
                _move_flushes(beside_spades, held, room.deals[variants], room, found)
        for at in range(COMPARISONS):
            found[at] //= OVERCOUNT
