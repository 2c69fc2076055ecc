"""The rank of five to seven cards, for C and JavaScript."""

import numpy as np

from handtables.cards.decks import HAND_SIZES, RANKS, SUITS
from handtables.cards.keys import multisets, one_of_each
from handtables.cards.ranking.classes import RANK_CEILING, rank_evaluator
from handtables.exports.arrays import Array, with_readers

READERS = ("handtables_ranks.h", "handtables_ranks.mjs", "RANKS.md")


def rank_files() -> dict[str, bytes]:
    evaluator, ranks, copies = rank_evaluator(), range(len(RANKS)), len(SUITS)
    in_suit = (np.arange(1 << len(RANKS))[:, None] >> np.array(ranks) & 1) @ one_of_each(ranks)
    flushes = -evaluator.look_up(in_suit, 0, True) % RANK_CEILING
    keys = [multisets(ranks, size, copies) for size in HAND_SIZES]
    # The keys rise, so those before a hand have fewer of the first rank in which they differ.
    skips = np.zeros((len(RANKS), HAND_SIZES.stop, copies + 1), "<u2")
    for rank, left, held in np.ndindex(*skips.shape[:2], copies):
        lower = len(multisets(range(rank), left - held, copies)) if left >= held else 0
        skips[rank, left, held + 1] = skips[rank, left, held] + lower
    plain = RANK_CEILING - evaluator.look_up(np.concatenate(keys), 0, False)
    firsts = np.cumsum([0, *map(len, keys[:-1])])
    body = [
        Array("firsts", firsts.astype("<u2"), "where the hands of 5, 6 and 7 cards start"),
        Array("skips", skips, "the hands to skip, by rank, cards left and cards of that rank"),
        Array("flushes", flushes.astype("<u2"), "the rank of one suit's cards; 0 for no flush"),
        Array("plain", plain.astype("<u2"), "the rank of a hand with no flush"),
    ]
    return with_readers("ranks.bin", "HTPRANKS", body, READERS, {})
