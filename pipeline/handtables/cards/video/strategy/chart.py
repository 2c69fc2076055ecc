"""Deriving a pay table's chart: a section for each number of wild cards dealt."""

from dataclasses import dataclass
from math import inf

import numpy as np
from numpy.typing import NDArray

from handtables.cards.keys import Keys, hand_of, sizes
from handtables.cards.video.deals import HOLDS
from handtables.cards.video.game import Game
from handtables.cards.video.strategy.kinds import Family, Kind, Kinds
from handtables.cards.video.strategy.ranking import Line, Ranking, shorten
from handtables.cards.video.strategy.wording import section_words, words
from handtables.errors import InputError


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
        others = self.kinds.all[:number] + self.kinds.all[number + 1 :]
        return words([self.kinds.all[number]], others, self.kinds.high)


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
        lost = [np.bincount(groups, weights * (most - values[row, each])) for row in self._holds]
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

    def finished(self) -> tuple[list[str], Keys, Keys]:
        """The words of the lines, and each deal's line and hold."""
        self.ranking.trim()
        lines = self.ranking.by_worth(lambda line: max(self._worth[kind] for kind in line))
        order = [kind for line in lines for kind in line]
        first = (self._holds[order] >= 0).argmax(axis=0)
        played = np.repeat(np.arange(len(lines)), list(map(len, lines)))[first]
        holds = self._holds[np.array(order)[first], np.arange(len(first))]
        # A kind that never gets as far as a line can be in its words or not, as reads best.
        by_class = np.full(self._kinds.numbers.shape[1], -1)
        np.maximum.at(by_class, self._held.ravel(), np.tile(played, len(HOLDS)))
        reach = np.full(len(self._kinds.all) + 1, -1)
        for numbers in self._kinds.numbers:
            np.maximum.at(reach, numbers, by_class)
        used, played = np.unique(played, return_inverse=True)
        texts = [self._words(lines[at], reach[:-1] >= at) for at in used.tolist()]
        return texts, played, holds.astype(np.int64)

    def _words(self, line: Line, reaches: NDArray[np.bool_]) -> str:
        every, numbers = (
            self._kinds.all,
            [self._numbers[kind] for kind in sorted(line, key=lambda k: -self._worth[k])],
        )
        own = [every[number] for number in numbers if reaches[number]]
        barred = [every[number] for number in np.flatnonzero(reaches) if number not in numbers]
        text = words(own, barred, self._kinds.high)
        return text + ", with no wild card" * (own[0].wilds < self._wilds)


def derive(game: Game, most_lines: int | None) -> Chart:
    deck, keys, kinds = game.deck, game.deals.keys, Kinds(game)
    counts = np.array([sizes(keys & hand_of(group)) for group in deck.wild_groups] or [0 * keys])
    dealt = sorted(set(zip(*counts.tolist(), strict=True)), key=lambda c: (sum(c), c), reverse=True)
    if most_lines is not None and most_lines < len(dealt):
        raise InputError(f"a chart for the {deck.name} deck needs {len(dealt)} lines or more")
    sections = [
        _Section(game, kinds, np.flatnonzero(np.equal(counts.T, wilds).all(axis=1)), sum(wilds))
        for wilds in dealt
    ]
    shorten([section.ranking for section in sections], most_lines or inf)
    lines: list[tuple[str, str]] = []
    played, holds = np.empty((2, len(keys)), np.int64)
    for wilds, section in zip(dealt, sections, strict=True):
        texts, own, holds[section.deals] = section.finished()
        played[section.deals] = own + len(lines)
        lines += [(section_words(deck, wilds), text) for text in texts]
    return Chart(lines, played, holds, kinds)
