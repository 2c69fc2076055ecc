"""Putting lines in the order that loses least, and making them fewer."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from graphlib import TopologicalSorter
from itertools import combinations
from typing import NamedTuple

import numpy as np

from handtables.cards.keys import Keys
from handtables.cards.video.game import Floats
from handtables.cards.video.strategy.kinds import Kind

# Kinds by their numbers. Of several that fit a deal, the lowest is played.
Line = tuple[int, ...]

# A line must add this much to the return to be worth learning.
WORTH_A_LINE = 3e-7
# Added to prices, so that lines merge before they are dropped, and only a short chart has hands of
# different names on one line.
TO_DROP, TO_MIX = WORTH_A_LINE / 2, WORTH_A_LINE * 2
ROUNDING = 1e-15
# The price of throwing a big hand away, which is more than any chart can otherwise cost.
FORBIDDEN = 2.0
# Losses are whole numbers of these, so that their sums are exact beside that price.
GRAIN = 2.0**-36


class Change(NamedTuple):
    price: float
    gone: tuple[Line, ...]
    # What takes their place, and where among the other lines.
    line: Line | None
    place: int


class Ranking:
    """`losses` has a row for each kind and a column for each group of deals that fit the same
    kinds: what playing the kind there costs the return, or NaN. The last line fits every deal.
    """

    def __init__(self, kinds: Sequence[Kind], losses: Floats, order: Sequence[int]) -> None:
        self._kinds, self._by_kind = kinds, np.round(losses / GRAIN) * GRAIN
        self._loss = lru_cache(4 * len(kinds))(self._first_fitting)
        self._arrange([(kind,) for kind in order])
        self.settle()

    def _arrange(self, lines: list[Line]) -> None:
        self.lines, self._losses = lines, np.array([self._loss(line) for line in lines])
        self._fits = ~np.isnan(self._losses)

    def _first_fitting(self, line: Line) -> Floats:
        found: Floats = self._by_kind[line[0]]
        for kind in line[1:]:
            found = np.where(np.isnan(found), self._by_kind[kind], found)
        return found

    def change(self, gone: tuple[Line, ...], line: Line | None) -> Change:
        """What it costs to drop some lines, or to put one for them where it is best."""
        out = [self.lines.index(each) for each in gone]
        deals = np.flatnonzero(self._fits[out].any(axis=0))
        fits = self._fits[:, deals]
        now = self._losses[fits.argmax(axis=0), deals].sum()
        fits[out] = False
        first = fits.argmax(axis=0)
        without = self._losses[first, deals]
        if line is None:
            return Change(without.sum() - now + TO_DROP, gone, None, 0)
        extra = np.bincount(first, self._loss(line)[deals] - without, len(self.lines))
        prices = extra[::-1].cumsum()[::-1] + without.sum() - now
        best: Keys = np.flatnonzero(prices <= prices.min() + ROUNDING)
        place = int(best[abs(best - min(out)).argmin()])
        names = len({self._kinds[each[0]].shape for each in gone})
        price = prices[place] + TO_MIX * (names - 1)
        return Change(price, gone, line, place - sum(at < place for at in out))

    def apply(self, change: Change) -> None:
        lines = [line for line in self.lines if line not in change.gone]
        if change.line:
            lines.insert(change.place, change.line)
        self._arrange(lines)

    def settle(self) -> None:
        """Move lines until no move of one gains."""
        is_moving = True
        while is_moving:
            is_moving = False
            for line in self.lines[:-1]:
                if (change := self.change((line,), line)).price < -10 * ROUNDING:
                    self.apply(change)
                    is_moving = True

    def savings(self) -> Iterator[Change]:
        """Every way to have one line fewer."""
        for line in self.lines[:-1]:
            yield self.change((line,), None)
        for one, other in combinations(self.lines[:-1], 2):
            if self._kinds[one[0]].shares_a_line_with(self._kinds[other[0]]):
                yield self.change((one, other), tuple(sorted(one + other)))

    def _cost(self, lines: list[Line], kind: int) -> float:
        """On the deals that fit this kind."""
        losses = self._by_kind[:, ~np.isnan(self._by_kind[kind])]
        losses = losses[[each for line in lines for each in line]]
        return float(np.take_along_axis(losses, np.isnan(losses).argmin(axis=0)[None], 0).sum())

    def trim(self) -> None:
        """Shorten the lists of ranks: a kind that does as well in a later line goes there."""
        for kind in (kind for kind, found in enumerate(self._kinds) if found.names_its_cards):
            shape = self._kinds[kind].shape
            alike = [line for line in self.lines if self._kinds[line[0]].shape == shape]
            own = next((line for line in alike if kind in line), ())
            if own[1:] and own != alike[-1]:
                later = alike[alike.index(own) + 1]
                moved = {own: tuple(k for k in own if k != kind), later: (*sorted((kind, *later)),)}
                lines = [moved.get(line, line) for line in self.lines]
                if self._cost(lines, kind) <= self._cost(self.lines, kind) + ROUNDING:
                    self._arrange(lines)

    def by_worth(self, worth: Callable[[Line], float]) -> list[Line]:
        """The same play, with the more valuable line first wherever the order is free."""
        played = self._fits.argmax(axis=0)
        order = TopologicalSorter(
            {at: set(played[fits].tolist()) - {at} for at, fits in enumerate(self._fits)}
        )
        order.prepare()
        found: list[Line] = []
        ready: list[int] = []
        while order.is_active():
            ready += order.get_ready()
            ready.sort(key=lambda at: worth(self.lines[at]))
            found.append(self.lines[ready[-1]])
            order.done(ready.pop())
        return found


def shorten(rankings: Sequence[Ranking], most: float) -> None:
    """Merge and drop the lines that are not worth learning, then the cheapest down to `most`.

    It stops early where any further saving is forbidden.
    """

    def is_long() -> bool:
        return sum(len(ranking.lines) for ranking in rankings) > most

    offers = {ranking: list(ranking.savings()) for ranking in rankings}
    while any(offers.values()):
        cheapest = min(change.price for changes in offers.values() for change in changes)
        if cheapest > (FORBIDDEN / 2 if is_long() else WORTH_A_LINE):
            return
        # Pricing every offer is the slow part, so each round takes all that are about as cheap.
        bar = min(max(1.3 * cheapest, TO_DROP / 2), FORBIDDEN / 2)
        for ranking, changes in offers.items():
            taken = sorted((c for c in changes if c.price <= bar), key=lambda c: c.price)
            for offer in taken:
                if set(offer.gone) <= set(ranking.lines):
                    change = ranking.change(offer.gone, offer.line)
                    if change.price <= (bar if is_long() else min(bar, WORTH_A_LINE)):
                        ranking.apply(change)
            if taken:
                ranking.settle()
                offers[ranking] = list(ranking.savings())
