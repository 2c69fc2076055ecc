"""What a pay table can tell apart in a final hand's best category, and the lines that take it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from handtables.cards.decks import ACE, RANKS
from handtables.cards.keys import Keys
from handtables.cards.ranking.three_card import THREE
from handtables.cards.video.finals import ROYAL, Finals
from handtables.cards.video.line_names import NATURAL_ROYAL, PAIR, rank_line
from handtables.cards.video.outcomes import paying_line
from handtables.cards.video.rank_lines import ANY, FIVE_WILDS, RankLine

# The categories that are so many of a kind.
SIZES = {
    "five_of_a_kind": 5,
    "four_of_a_kind": 4,
    "three_of_a_kind": 3,
    **dict.fromkeys(("jacks_or_better", "low_pair", "joker_anything"), 2),
}


class Finish(NamedTuple):
    category: str
    # The narrowest line of each way to read the hand: wild cards may join one rank or another.
    readings: tuple[RankLine, ...] = ()


def ranks_of(name: str) -> RankLine | None:
    return RankLine(2) if name == PAIR else rank_line(name)


def _finish(finals: Finals, place: int, most: int, others: int, wild: int) -> Finish:
    """`most` is a mask of the natural ranks with the most cards, and `others` of the rest."""
    category, deck = finals.categories[place], finals.deck
    ranks, present = ({r for r in ANY if mask >> r & 1} for mask in (most, most | others))
    size = SIZES.get(category, 0)
    if category == deck.wild_four_category:
        size, ranks = 4, {deck.wild_rank or 0}

    def kickers(rank: int) -> list[frozenset[int]]:
        return [frozenset([own]) for own in sorted(present - {rank}) if size == 4] or [ANY]

    readings = (
        RankLine(size, frozenset([rank]), kicker, bool(wild))
        for rank in sorted(ranks)
        for kicker in kickers(rank)
    )
    return Finish(category, tuple(readings))


@lru_cache(8)
def finishes_of(finals: Finals) -> tuple[list[Finish], Keys]:
    """The finishes, best category first, and the number of each case's."""
    deck, counts, bits = finals.deck, finals.counts, 1 << np.arange(len(RANKS))
    by_category = SIZES | {deck.wild_four_category: 4}
    size = np.array([by_category.get(name, 0) for name in finals.categories])[finals.best]
    present = bits @ (counts > 0)
    most = bits @ (counts == counts.max(axis=0)) & present * (size > 0)
    # A wild card pairs the highest card.
    most = np.where(size == 2, 1 << np.frexp(most | 1)[1] - 1, most)
    # Beside four deuces, the only card that is wild is a joker. The bug joins only aces.
    is_wild_four = finals.made.get(deck.wild_four_category, False)
    wild = (finals.wilds > len(deck.wild_four) * is_wild_four) & (size > 0)
    wild &= most >> ACE >= deck.bug
    parts = (finals.best, most, (present & ~most) * (size == 4), wild.astype(np.int64))
    shape = (1 << len(RANKS),) * len(parts)
    codes, numbers = np.unique(np.ravel_multi_index(parts, shape), return_inverse=True)
    found = np.array(np.unravel_index(codes, shape)).T.tolist()
    return [_finish(finals, *finish) for finish in found], numbers


def _category_lines(finals: Finals, category: str) -> set[str]:
    lines = {category, paying_line(category, ())}
    if category == ROYAL:
        # With three cards, AKQ is just the best straight flush unless it has a line.
        lines |= {NATURAL_ROYAL, *["straight_flush"] * (finals.cards == THREE)}
    return lines


def is_of_wild_four(finals: Finals, line: RankLine) -> bool:
    return line.ranks == {finals.deck.wild_rank} and line.size >= 4


@lru_cache(256)
def takes(finals: Finals, name: str) -> dict[int, list[RankLine | None]]:
    """The finishes whose own line this can be, each with the readings by which it is."""
    line, finishes = ranks_of(name), finishes_of(finals)[0]
    if line is None:
        categories = [own for own in finals.categories if name in _category_lines(finals, own)]
        return {n: [None] for n, finish in enumerate(finishes) if finish.category in categories}
    # Four deuces are a category of their own, which no wider line takes.
    is_wild_four = is_of_wild_four(finals, line)
    line = FIVE_WILDS if is_wild_four and line.size == 5 else line
    found = {
        number: [r for r in finish.readings if r.size == line.size and r.within(line)]
        for number, finish in enumerate(finishes)
        if is_wild_four == (finish.category == finals.deck.wild_four_category)
    }
    return {number: [*readings] for number, readings in found.items() if readings}


def place_of(finals: Finals, line: str) -> int:
    """That of its best category, from 0."""
    return finals.categories.index(finishes_of(finals)[0][min(takes(finals, line))].category)
