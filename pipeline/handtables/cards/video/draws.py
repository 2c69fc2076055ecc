"""The outcome counts of every hold of every deal, with each distinct set of counts once."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from handtables.cards.decks import Deck
from handtables.cards.keys import Keys
from handtables.cards.video.deals import Deals
from handtables.cards.video.outcomes import OUTCOMES, outcome_completions

Numbers = NDArray[np.int32]


@dataclass(frozen=True)
class Draws:
    """Hold h of deal d has the outcome counts `vectors[holds[d, h]]`."""

    deals: Keys
    weights: Keys
    holds: Numbers
    vectors: Numbers

    @property
    def outcomes(self) -> dict[str, int]:
        """The outcomes that can occur, with their columns in `vectors`."""
        return {OUTCOMES[c]: c for c in np.flatnonzero(self.vectors.any(axis=0)).tolist()}


def _distinct_vectors(deals: Deals, completions: Numbers) -> tuple[Numbers, Numbers]:
    """A number for each hold and deal, and the outcome counts that each number stands for.

    Inclusion-exclusion is linear, so it runs on a linear 64-bit digest of the counts. Only the
    holds with a new digest need their counts worked out.
    """
    factors = np.random.PCG64(0).random_raw(len(OUTCOMES))
    digests = deals.drawn(completions.astype(np.uint64) @ factors)
    numbers: Numbers = (pl.Series(digests.ravel()).rank("dense") - 1).cast(pl.Int32).to_numpy()
    samples = np.empty(numbers.max() + 1, np.int32)
    samples[numbers] = np.arange(len(numbers), dtype=np.int32)
    holds, dealt = np.divmod(samples, len(deals.keys))
    vectors = np.empty((len(samples), len(OUTCOMES)), np.int32)
    for part in np.array_split(np.arange(len(samples)), 64):
        vectors[part] = deals.drawn(completions, dealt[part])[holds[part], np.arange(len(part))]
    return numbers.reshape(digests.shape), vectors


def _tie_order(vectors: Numbers) -> Keys:
    """Of holds that are worth the same, the one to play comes first."""
    return np.lexsort((*-vectors.T[::-1], vectors.sum(axis=1)))


def draws(deck: Deck) -> Draws:
    deals = Deals(deck)
    numbers, vectors = _distinct_vectors(deals, outcome_completions(deals))
    order = _tie_order(vectors)
    holds = order.argsort().astype(np.int32)[numbers.T]
    return Draws(deals.keys, deals.weights, holds, vectors[order])
