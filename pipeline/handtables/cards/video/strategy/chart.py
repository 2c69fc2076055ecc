"""Deriving a pay table's chart: a section for each number of wild cards dealt."""

from dataclasses import dataclass
from math import inf

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import FIVE
from handtables.cards.keys import Keys, hand_of, sizes
from handtables.cards.video.deals import HOLDS
from handtables.cards.video.game import Game
from handtables.cards.video.strategy.kinds import Family, Kind, Kinds
from handtables.cards.video.strategy.ranking import FORBIDDEN, Ranking, shorten
from handtables.cards.video.strategy.wording import Wording, section_words, text_of, wordings
from handtables.errors import InputError

# However short a chart is, it loses no more bets than this on any one deal.
MOST_LOSS = 1


@dataclass(frozen=True)
class Chart:
    # The section and the words of each line.
    lines: list[tuple[str, str]]
    # For each deal: the line that it is played by, and its hold.
    played: Keys
    holds: Keys
    kinds: Kinds

    def kind_words(self, number: int) -> str:
        if number < 0:
            return "other cards"
        kind = self.kinds.all[number]
        others = [own for own in self.kinds.all if own != kind and (kind.ranks or not own.ranks)]
        return text_of(wordings([kind], others, self.kinds.high)[0])


class _Section:
    """The deals with so many wild cards, and the kinds of hold that are ever best for them."""

    def __init__(self, game: Game, kinds: Kinds, deals: Keys, wilds: int) -> None:
        self.deals, self._wilds, self._kinds = deals, wilds, kinds
        self._held = game.deals.subsets[:, deals]
        values, weights = game.values(deals), game.deals.weights[deals] / game.deals.weights.sum()
        each = np.arange(len(deals))
        most = values.max(axis=0)
        best = np.where(values == most, kinds.numbers[0][self._held], -1).max(axis=0)
        last = kinds.all.index(Kind(Family.NOTHING, wilds, wilds))
        useful = {n for n in np.unique(best[best >= 0]).tolist() if self._is_clear(n)} | {last}
        self._numbers = sorted(useful, key=lambda number: kinds.all[number].preference)

        self._holds = self._fitting_holds()
        fits = self._holds >= 0
        _, firsts, groups = np.unique(
            np.packbits(fits, axis=0), axis=1, return_index=True, return_inverse=True
        )
        lost = [
            np.bincount(groups, weights * loss)
            + FORBIDDEN * (np.bincount(groups, loss > MOST_LOSS) > 0)
            for loss in (most - values[row, each] for row in self._holds)
        ]
        self._worth = [most[best == n].mean() if n != last else -1.0 for n in self._numbers]
        order = sorted(range(len(useful)), key=self._worth.__getitem__, reverse=True)
        own = [kinds.all[number] for number in self._numbers]
        self.ranking = Ranking(own, np.where(fits[:, firsts], lost, np.nan), order)

    def _is_clear(self, number: int) -> bool:
        """A line keeps every wild card, or none."""
        kind = self._kinds.all[number]
        return kind.wilds == self._wilds or (kind.wilds == 0 and kind.family != Family.NOTHING)

    def _fitting_holds(self) -> NDArray[np.int8]:
        """For each useful kind and deal, the hold of that kind with the lowest cards, or -1."""
        rows = np.full(len(self._kinds.all) + 1, -1)
        rows[self._numbers] = np.arange(len(self._numbers))
        found = np.full((len(self._numbers) + 1, len(self.deals)), -1, np.int8)
        each, useful = np.arange(len(self.deals)), rows[self._kinds.numbers]
        for hold in reversed(HOLDS):
            for kind in useful:
                found[kind[self._held[hold]], each] = hold
        return found[:-1]

    def _wordings(self) -> list[Wording]:
        self.ranking.trim()
        every = self._kinds.all
        lines = self.ranking.by_worth(lambda line: max(self._worth[kind] for kind in line))
        first = (self._holds[[kind for line in lines for kind in line]] >= 0).argmax(axis=0)
        played = np.repeat(np.arange(len(lines)), list(map(len, lines)))[first]
        # A kind that never gets as far as a line can be in its words or not, as reads best.
        by_class = np.full(self._kinds.numbers.shape[1], -1)
        np.maximum.at(by_class, self._held.ravel(), np.tile(played, len(HOLDS)))
        reach, found = np.full(len(every) + 1, -1), []
        for row in self._kinds.numbers:
            np.maximum.at(reach, row, by_class)
        for at in np.unique(played).tolist():
            numbers = [self._numbers[k] for k in sorted(lines[at], key=lambda k: -self._worth[k])]
            own = [every[number] for number in numbers if reach[number] >= at]
            barred = [every[n] for n in np.flatnonzero(reach[:-1] >= at) if n not in numbers]
            found += wordings(own, barred, self._kinds.high)
        return found

    def finished(self) -> tuple[list[str], Keys, Keys]:
        """The words of the lines, and each deal's line and hold. It plays the words themselves."""
        lines, every = self._wordings(), self._kinds.all

        def line_of(kind: Kind) -> int:
            fits = (any(s == kind.shape and p.takes(kind) for s, p in line) for line in lines)
            return next((at for at, own in enumerate(fits) if own), len(lines))

        # The rule for several holds that fit a line, as one number for each class of held cards.
        orders = [(line_of(kind), FIVE - kind.size, kind.gaps) for kind in every]
        shape = len(lines) + 1, FIVE + 1, FIVE
        by_kind = np.ravel_multi_index(np.transpose([*orders, (len(lines), 0, 0)]), shape)
        by_class = by_kind[self._kinds.numbers].min(axis=0)
        holds = (by_class * len(by_class) + self._kinds.ties)[self._held].argmin(axis=0)
        played = np.unravel_index(by_class[self._held[holds, np.arange(len(holds))]], shape)[0]
        used, played = np.unique(played, return_inverse=True)
        texts = [
            text_of(lines[at]) + ", with no wild card" * (lines[at][0][0].wilds < self._wilds)
            for at in used.tolist()
        ]
        return texts, played, holds


def derive(game: Game, most_lines: int | None) -> Chart:
    """It has more lines than that only where fewer would lose over `MOST_LOSS` on some deal."""
    deck, keys, kinds = game.deck, game.deals.keys, Kinds(game)
    counts = np.array([sizes(keys & hand_of(group)) for group in deck.wild_groups] or [0 * keys])
    dealt = sorted(set(zip(*counts.tolist(), strict=True)), key=lambda c: (sum(c), c), reverse=True)
    if most_lines is not None and most_lines < len(dealt):
        raise InputError(f"a chart for the {deck.name} deck needs {len(dealt)} lines or more")
    sections = [
        _Section(game, kinds, np.flatnonzero(np.equal(counts.T, wilds).all(axis=1)), sum(wilds))
        for wilds in dealt
    ]
    rankings, most = [section.ranking for section in sections], most_lines or inf
    # One line of a ranking may take two to say, so it may have to be shortened again.
    while True:
        shorten(rankings, most)
        finished, ranked = [own.finished() for own in sections], sum(len(r.lines) for r in rankings)
        over = sum(len(texts) for texts, _, _ in finished) - (most_lines or inf)
        if over <= 0 or ranked > most:
            break
        most = ranked - (over + 1) // 2
    lines: list[tuple[str, str]] = []
    played, holds = np.empty((2, len(keys)), np.int64)
    for wilds, section, (texts, own, kept) in zip(dealt, sections, finished, strict=True):
        played[section.deals], holds[section.deals] = own + len(lines), kept
        lines += [(section_words(deck, wilds), text) for text in texts]
    return Chart(lines, played, holds, kinds)
