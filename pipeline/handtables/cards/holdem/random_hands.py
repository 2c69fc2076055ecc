"""Showdowns in which some hands are unknown: all of them where they are few, or else a sample."""

from math import comb

import numpy as np

from handtables.cards.decks import FIVE
from handtables.cards.holdem.judging import Judge, Merits
from handtables.cards.holdem.sampling import random_cards
from handtables.cards.keys import Keys, hand_of
from handtables.cards.ranking.choosing import card_sets
from handtables.support.jit import in_parallel

MOST_COUNTED, AT_ONCE = 2_000_000, 1 << 12


def with_random_hands(
    judge: Judge, hands: list[int], board: int, dead: int, samples: int, seed: int
) -> tuple[Merits, Keys, bool]:
    """A hand of 0 is unknown. Returns the merits, the runouts, and whether they are a sample."""
    size = max(hands).bit_count() or judge.game.hole_cards[0]
    live, left = judge.live(sum(hands) | board | dead), FIVE - board.bit_count()
    unknown = [at for at, hand in enumerate(hands) if not hand]
    is_sampled = len(unknown) > 1 or comb(len(live), size) * comb(len(live), left) > MOST_COUNTED
    if is_sampled:
        random, gone, drawn = np.random.default_rng(seed), np.full(samples, ~hand_of(live)), []
        for cards in (*[size] * len(unknown), left):
            drawn.append(random_cards(gone, cards, random))
            gone |= drawn[-1]
    else:
        every, runouts = card_sets(live, size), card_sets(live, left)
        own, theirs = np.nonzero(every[:, None] & runouts == 0)
        drawn = [every[own], runouts[theirs]]
    found = np.empty((1 + bool(judge.game.worst_low), len(hands), len(drawn[-1])), np.int16)

    def work(part: slice) -> None:
        dealt = np.array(hands)[:, None].repeat(part.stop - part.start, axis=1)
        dealt[unknown] = [own[part] for own in drawn[:-1]]
        found[..., part] = judge.merits(dealt, drawn[-1][part] | board)

    in_parallel(work, found.shape[-1], AT_ONCE)
    return found, drawn[-1], is_sampled
