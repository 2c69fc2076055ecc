"""The equity of ranges from random showdowns, where there are too many to count."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from handtables.cards.decks import FIVE, STANDARD
from handtables.cards.holdem.hands import HANDS, MASKS, Weights
from handtables.cards.keys import Keys
from handtables.cards.ranking.kernel import Scorer

AT_ONCE = 1 << 17
# Ranges that block each other are tried so many times for each showdown that is wanted.
TRIES = 40


class Sampled(NamedTuple):
    """As [range, hand]: the showdowns, and the sums of its shares of them and of their squares."""

    met: Weights
    won: Weights
    squares: Weights


def _deals(ranges: Sequence[Weights], random: np.random.Generator) -> tuple[Keys, Keys]:
    """The hands, as [range, deal], and their cards. A deal with a card twice is dropped whole."""
    hands, cards = np.empty((0, AT_ONCE), np.int64), np.zeros(AT_ONCE, np.int64)
    for weights in ranges:
        places = np.flatnonzero(weights)
        drawn = random.choice(places, len(cards), p=weights[places] / weights.sum())
        fits = cards & MASKS[drawn] == 0
        hands, cards = np.vstack([hands, drawn])[:, fits], (cards | MASKS[drawn])[fits]
    return hands, cards


def random_cards(gone: Keys, size: int, random: np.random.Generator) -> Keys:
    found = np.zeros_like(gone)
    for _ in range(size):
        waiting = np.arange(len(gone))
        while len(waiting):
            cards = 1 << random.integers(len(STANDARD.cards), size=len(waiting))
            fits = cards & (gone[waiting] | found[waiting]) == 0
            found[waiting[fits]] |= cards[fits]
            waiting = waiting[~fits]
    return found


def _batches(
    ranges: Sequence[Weights], samples: int, random: np.random.Generator
) -> Iterator[tuple[Keys, Keys]]:
    for _ in range(TRIES * -(-samples // AT_ONCE)):
        hands, cards = _deals(ranges, random)
        yield hands[:, :samples], cards[:samples]
        if (samples := samples - len(cards)) <= 0:
            return


def showdowns(
    scorer: Scorer, ranges: Sequence[Weights], board: int, dead: int, samples: int, seed: int
) -> Iterator[tuple[Keys, Keys, Weights]]:
    """In batches: the hands, the cards that finish the board, and the shares of the pot."""
    random = np.random.default_rng(seed)
    for hands, cards in _batches(ranges, samples, random):
        runouts = random_cards(cards | board | dead, FIVE - board.bit_count(), random)
        scores = scorer.score_masks(MASKS[hands] | runouts | board)
        is_best = scores == scores.max(axis=0)
        yield hands, runouts, is_best / is_best.sum(axis=0)


def by_hand(batches: Iterable[tuple[Keys, Keys, Weights]], players: int) -> Sampled:
    sums = np.zeros((3, players, len(HANDS)))
    for hands, _, every in batches:
        for at, shares in enumerate(every):
            sums[:, at] += [
                np.bincount(hands[at], own, len(HANDS)) for own in (None, shares, shares**2)
            ]
    return Sampled(*sums)
