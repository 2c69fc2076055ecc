"""The rows of the three-way table, and what `counting_kernel.py` needs to count any of them."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from handtables.cards.decks import FIVE, RANKS, SUITS
from handtables.cards.holdem.hands import HANDS, MASKS, OF_CLASS
from handtables.cards.keys import CLUBS, Keys, multisets, rank_counts, rank_keys
from handtables.cards.ranking.classes import rank_evaluator
from handtables.cards.ranking.kernel import Scores
from handtables.cards.three_way import counting_kernel as kernel
from handtables.cards.three_way.counting_kernel import OVERCOUNT, SEATS, VARIANTS
from handtables.cards.three_way.orders import ORDERS
from handtables.support.jit import in_parallel

SPADES, LEAST_SUITED, ROWS_A_TASK = len(SUITS) - 1, FIVE - 2, 512
EVERY_RANK = range(len(RANKS))
# In the order of their names, as text.
CLASSES = sorted(OF_CLASS)


def _rank_keys(names: Sequence[str]) -> Keys:
    return rank_keys(MASKS[[OF_CLASS[name][0] for name in names]])


@cache
def dealt_rows(names: tuple[str, ...]) -> Keys:
    """Every three of these classes that one deck can deal, as their places, rising."""
    a, b, c = np.indices((len(names),) * SEATS, sparse=True)
    rows = np.argwhere((a <= b) & (b <= c))
    # Suits never stand in the way where no rank is needed five times.
    fits = rank_counts(_rank_keys(names)[rows].sum(axis=1)).max(axis=0) <= len(SUITS)
    return rows.compress(fits, axis=0)


def _bits(keys: Keys) -> Keys:
    bits: Keys = (1 << np.array(EVERY_RANK)) @ rank_counts(keys)
    return bits


def _draws(keys: Keys) -> kernel.Draws:
    counts = rank_counts(keys).T
    ranks = (counts.cumsum(axis=1)[:, None] <= np.arange(FIVE)[:, None]).sum(axis=2)
    is_repeat = (ranks[:, :, None] == ranks[:, None]) & np.tri(FIVE, k=-1, dtype=bool)
    earlier = is_repeat.sum(axis=2) * (ranks < len(RANKS))
    return kernel.Draws(ranks, earlier, OVERCOUNT // (earlier + 1).prod(axis=1))


def _scores(keys: Keys, suited: bool) -> Scores:
    return np.ascontiguousarray(rank_evaluator().look_up(keys, 0, suited), np.int16)


class Counter:
    def __init__(self, names: Sequence[str]) -> None:
        keys, spades = _rank_keys(names), self._lay_out(names)
        fives = multisets(EVERY_RANK, FIVE, len(SUITS))
        self._plain = _draws(fives), _scores(keys[:, None] + fives, False)
        sizes = range(LEAST_SUITED, FIVE + 1)
        blocks = [multisets(EVERY_RANK, size, 1) for size in sizes]
        others = [multisets(EVERY_RANK, FIVE - size, len(SUITS)) for size in sizes]
        counts, widths = list(map(len, blocks)), list(map(len, others))
        ranks = np.concatenate(
            [np.add.outer(*own).ravel() for own in zip(blocks, others, strict=True)]
        )
        without = self._plain[1].take(fives.searchsorted(ranks), axis=1)
        suited, lengths = np.concatenate(blocks), np.repeat(widths, counts)
        flushes = _scores(spades[..., None] + suited, True).repeat(lengths, axis=-1)
        self._beside_spades = _draws(np.concatenate(others))
        self._boards = kernel.Boards(
            first_block=np.cumsum([0] * (LEAST_SUITED + 1) + counts),
            spades=_bits(suited),
            starts=np.cumsum([0, *lengths]),
            first_draws=np.cumsum([0, *widths[:-1]]).repeat(counts),
            with_flush=np.maximum(flushes, without[:, None]),
            without=without,
        )

    def _lay_out(self, names: Sequence[str]) -> Keys:
        """Returns each variant's spades, as a rank key."""
        sizes = np.array([len(OF_CLASS[name]) for name in names])
        hands, variants = np.zeros((2, len(names), sizes.max()), np.int64)
        spades = np.zeros((len(names), VARIANTS), np.int64)
        for at, name in enumerate(names):
            hands[at, : sizes[at]] = own = MASKS[OF_CLASS[name]]
            kinds, variants[at, : len(own)] = np.unique(own >> SPADES & CLUBS, return_inverse=True)
            spades[at, : len(kinds)] = kinds
        ranks = np.array([HANDS[OF_CLASS[name][0]] for name in names]) // len(SUITS)
        bits = _bits(spades.ravel()).reshape(spades.shape)
        self._classes = kernel.Classes(sizes, hands, variants, ranks, bits)
        return spades

    def counts(self, rows: Keys) -> Keys:
        """As [row, order]. A row is three places among the names."""
        out = np.zeros((len(rows), kernel.COMPARISONS), np.int64)
        known = self._classes, *self._plain, self._beside_spades, self._boards

        def work(part: slice) -> None:
            room = kernel.Room.new(self._boards.starts[-1], len(self._beside_spades.scale))
            kernel.count(*known, np.ascontiguousarray(rows[part]), room, out[part])

        in_parallel(work, len(rows), ROWS_A_TASK)
        return out[:, [_comparison(order) for order in ORDERS]]


def _comparison(places: Sequence[int]) -> int:
    """As the kernel numbers them."""
    a, b, c = places
    return sum(unit * (1 + np.sign(y - x)) for unit, x, y in ((9, a, b), (3, a, c), (1, b, c)))
