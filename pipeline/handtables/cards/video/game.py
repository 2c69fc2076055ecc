"""Any pay table on any deck: what each hold is worth, and the best one. All of it is exact."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, cached_property
from itertools import pairwise
from math import lcm

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import FIVE, Deck
from handtables.cards.keys import Keys
from handtables.cards.video.deals import BATCH, EVERY, HOLDS, KEPT, Counts, Some, deals_of
from handtables.cards.video.finals import finals_of
from handtables.cards.video.outcomes import outcome_completions
from handtables.cards.video.payout import Pays, payout_of
from handtables.cards.video.play import Play, play_of

Floats = NDArray[np.float64]

# A value is kept in digits of this size, so that pays of any precision fit 64-bit arrays.
DIGIT_BITS = 36


@cache
def _outcomes(deck: Deck) -> Counts:
    completions = outcome_completions(deals_of(deck))
    found: Counts = completions.compress(completions[0] > 0, axis=1)
    return found


@cache
def _cases(deck: Deck) -> Keys:
    return finals_of(deck, FIVE).cases_of(deals_of(deck).keys)


def _narrow(tied: NDArray[np.bool_], merits: Counts) -> None:
    """Of each deal's tied holds, keep those with the most merit."""
    tied &= merits == np.where(tied, merits, -1).max(axis=0)


class Game:
    """Arrays have a row for each hold, and a column for each of the deals that are asked for."""

    def __init__(self, deck: Deck, pays: Pays) -> None:
        self.deck, self.pays, self.deals = deck, pays, deals_of(deck)
        self.payout = payout_of(deck, pays)
        # The line of each ending, and the ending of each final hand.
        self.lines, self.endings = self.payout.lines, self.payout.endings[_cases(deck)]
        exact = [pays.get(line, Fraction(0)) for line in self.lines]
        scale = lcm(*(pay.denominator for pay in exact))
        self._unit = scale * self.deals.common_draws
        whole = [int(pay * scale) for pay in exact]
        shifts = range(0, max(*whole, 1).bit_length(), DIGIT_BITS)
        digits = np.array(
            [[pay >> shift & (1 << DIGIT_BITS) - 1 for pay in whole] for shift in shifts]
        )
        self._completions = [self.deals.completions(d[self.endings]) for d in digits]

    def _digits(self, deals: Some) -> list[Keys]:
        """The values of the holds, in units of 1 / `_unit`; the lowest digit first."""
        factors = (self.deals.common_draws // self.deals.draws)[:, None]
        digits = [self.deals.drawn(sums, deals) * factors for sums in self._completions]
        for lower, higher in pairwise(digits):
            higher += lower >> DIGIT_BITS
            lower &= (1 << DIGIT_BITS) - 1
        return digits

    def values(self, deals: Some = EVERY) -> Floats:
        """The expected pay of each hold. Holds that are worth the same get the same number."""
        parts = (digit * 2.0 ** (DIGIT_BITS * at) for at, digit in enumerate(self._digits(deals)))
        return sum(parts, np.zeros(1)) / float(self._unit)

    def merits(self, deals: Some) -> list[Counts]:
        """What orders the holds, the least weighty first: outcomes, cards kept, and value."""
        outcomes = np.moveaxis(self.deals.drawn(_outcomes(self.deck), deals), -1, 0)
        kept = np.broadcast_to(KEPT[:, None], outcomes.shape[1:])
        return [*outcomes[::-1], kept, *self._digits(deals)]

    def _batches(self) -> Iterator[Keys]:
        for start in range(0, len(self.deals.keys), BATCH):
            tied = np.ones((len(HOLDS), len(self.deals.keys[start : start + BATCH])), bool)
            for merits in reversed([KEPT[:, None], *self._digits(slice(start, start + BATCH))]):
                _narrow(tied, merits)
            best = tied.argmax(axis=0)
            still = np.flatnonzero(tied.sum(axis=0) > 1)
            tied = tied[:, still]
            for merits in np.moveaxis(self.deals.drawn(_outcomes(self.deck), start + still), -1, 0):
                _narrow(tied, merits)
            best[still] = tied.argmax(axis=0)
            yield best

    @cached_property
    def best(self) -> Keys:
        """The best hold of every deal."""
        return np.concatenate(list(self._batches()))

    def play(self, holds: Keys) -> Play:
        """What these holds, one for each deal, end on."""
        return play_of(self.payout, self.endings, self.deals.endings(holds))

    def chances(self, holds: Keys) -> tuple[list[Fraction], Floats]:
        """The different pays, rising, and the chance of each for every deal, given its hold."""
        exact = [self.pays.get(line, Fraction(0)) for line in self.lines]
        pays, hands = sorted(set(exact)), self.endings
        deals, draws = np.arange(len(holds)), []
        for pay in pays:
            is_paid = np.array([pay == other for other in exact], np.int32)[hands]
            draws.append(self.deals.drawn(self.deals.completions(is_paid))[holds, deals])
        return pays, np.array(draws).T / self.deals.draws[holds, None]
