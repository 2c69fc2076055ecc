"""What each end of a three-handed push or fold pays each seat."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from handtables.cards.holdem.hands import Weights
from handtables.cards.holdem.icm import prize_shares
from handtables.cards.holdem.pots import winnings
from handtables.cards.holdem.push_fold import BIG_BLIND, SMALL_BLIND
from handtables.cards.three_way.orders import ORDERS

BUTTON, SMALL, BIG = SEATS = range(3)
BLINDS = np.array([0, SMALL_BLIND, BIG_BLIND])
# Else 2.2 - 1 is more than 1.2, and a seat that has posted all could fold and stay alive.
DECIMALS = 9
# A spot is what the earlier seats did: 1 for all in.
Actions = tuple[int, ...]
SPOTS: dict[str, Actions] = {
    "button": (),
    "small_blind": (0,),
    "small_blind_vs_button": (1,),
    "big_blind_vs_button": (1, 0),
    "big_blind_vs_small_blind": (0, 1),
    "big_blind_vs_both": (1, 1),
}
SPOT_TITLES = dict(
    zip(
        SPOTS,
        (
            "The button pushes",
            "After a fold, the small blind pushes",
            "The small blind calls the button with",
            "The big blind calls the button with",
            "The big blind calls the small blind with",
            "The big blind calls both with",
        ),
        strict=True,
    )
)
# With no one to fold to, the big blind is in.
WALK = (0, 0)
ENDS = [end for end in product((0, 1), repeat=len(SEATS)) if any(end)]


@dataclass(frozen=True)
class Stakes:
    """In big blinds, before posting. A button with no chips is an empty seat."""

    stacks: Sequence[float]
    ante: float = 0
    big_blind_ante: float = 0
    prizes: Sequence[float] | None = None
    others: Sequence[float] = ()

    @property
    def dead(self) -> float:
        """The big blind's ante. A short stack posts its blind first."""
        return min(self.big_blind_ante, max(self.stacks[BIG] - BIG_BLIND - self.ante, 0))

    @property
    def all_in(self) -> Weights:
        return np.subtract(self.stacks, [0, 0, self.dead]).round(DECIMALS)

    @property
    def posted(self) -> Weights:
        return self.all_in.clip(max=(BLINDS + self.ante).round(DECIMALS))

    @property
    def a_big_blind(self) -> float:
        """Roughly what one is worth."""
        return 1 if self.prizes is None else sum(self.prizes) / sum((*self.stacks, *self.others))

    def forced(self, spot: Actions) -> float | None:
        """Whether the seat goes in, if it has no choice or can lose no more by that."""
        seat = len(spot)
        if not self.stacks[seat]:
            return 0
        rivals = [own for own in SEATS if own > seat or (own < seat and spot[own])]
        return 1 if min(self.all_in[seat], self.all_in[rivals].max()) <= self.posted[seat] else None

    def payoffs(self, end: Actions) -> Weights:
        """As [seat, order]: the change of its stack, or its share of the prizes."""
        put_in = np.where(end, self.all_in, self.posted)
        merits = np.where(np.array(end)[:, None], -np.transpose(ORDERS), -np.inf)
        after = (self.all_in - put_in)[:, None] + winnings(put_in.tolist(), merits, self.dead)
        after = after.round(DECIMALS)
        if self.prizes is None:
            changes: Weights = after - np.array(self.stacks)[:, None]
            return changes
        before, (kinds, places) = (
            [*self.stacks, *self.others],
            np.unique(after.T, axis=0, return_inverse=True),
        )
        worths = [prize_shares([*own, *self.others], self.prizes, before) for own in kinds]
        return np.array(worths)[places.ravel(), : len(SEATS)].T
