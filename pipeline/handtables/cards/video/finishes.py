"""What a pay table can tell apart in a final hand, and which of its lines pays."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from handtables.cards.decks import JOKER, RANKS, Deck
from handtables.cards.keys import Keys, hand_of, rank_counts, rank_keys
from handtables.cards.ranking.categories import category_evaluator
from handtables.cards.video.deals import deals_of
from handtables.cards.video.line_names import rank_line
from handtables.cards.video.outcomes import paying_line
from handtables.cards.video.rank_lines import ANY, FIVE_WILDS, RankLine, Ranks

Pays = Mapping[str, Fraction]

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


def _finish(deck: Deck, strength: int, most: int, others: int, wild: int) -> Finish:
    """`most` is a mask of the natural ranks with the most cards, and `others` of the rest."""
    category = deck.categories[strength]
    ranks, present = ({r for r in ANY if mask >> r & 1} for mask in (most, most | others))
    if category == deck.wild_four_category:
        four = frozenset([deck.wild_rank or 0])
        return Finish(category, (RankLine(4, four, frozenset(present) or ANY, bool(wild)),))
    size = SIZES.get(category, 0)

    def reading(rank: int) -> RankLine:
        kickers = frozenset(present - {rank}) if size == 4 else ANY
        return RankLine(size, frozenset([rank]), kickers, bool(wild))

    return Finish(category, tuple(map(reading, sorted(ranks))))


@cache
def finishes_of(deck: Deck) -> tuple[list[Finish], Keys]:
    """The deck's finishes, best category first, and the number of each final hand's."""
    hands, wild_cards = deals_of(deck).keys, hand_of(deck.wild_cards)
    strengths = category_evaluator(deck).score(hands)
    by_strength = SIZES | {deck.wild_four_category: 4}
    size = np.array(
        [0, *(by_strength.get(name, 0) for _, name in sorted(deck.categories.items()))]
    )[strengths]
    counts = rank_counts(rank_keys(hands & ~wild_cards))
    bits = 1 << np.arange(len(RANKS))
    present = bits @ (counts > 0)
    most = bits @ (counts == counts.max(axis=0)) & present * (size > 0)
    # A wild card pairs the highest card.
    most = np.where(size == 2, 1 << np.frexp(most | 1)[1] - 1, most)
    # Beside four deuces, the only card that is wild is a joker.
    is_wild_four = strengths == deck.strengths[deck.wild_four_category]
    wild = (np.where(is_wild_four, hands >> JOKER, hands & wild_cards) != 0) & (size > 0)
    parts = (strengths, most, (present & ~most) * (size == 4), wild.astype(np.int64))
    shape = (1 << len(RANKS),) * len(parts)
    codes, numbers = np.unique(-np.ravel_multi_index(parts, shape), return_inverse=True)
    found = np.array(np.unravel_index(-codes, shape)).T.tolist()
    return [_finish(deck, *finish) for finish in found], numbers


@lru_cache(1024)
def _takes(deck: Deck, name: str) -> dict[int, list[RankLine | None]]:
    """The finishes that make a line, each with the readings by which it does."""
    line, finishes = rank_line(name), finishes_of(deck)[0]
    if line is None:
        return {
            n: [None]
            for n, finish in enumerate(finishes)
            if name in (finish.category, paying_line(finish.category, ()))
        }
    # Four deuces are a category of their own, which no wider line takes.
    is_wild_four = line.ranks == {deck.wild_rank} and line.size >= 4
    line = FIVE_WILDS if is_wild_four and line.size == 5 else line
    found = {
        number: [r for r in finish.readings if r.size == line.size and r.within(line)]
        for number, finish in enumerate(finishes)
        if is_wild_four == (finish.category == deck.wild_four_category)
    }
    return {number: [*readings] for number, readings in found.items() if readings}


def can_be_made(deck: Deck, line: str) -> bool:
    return bool(_takes(deck, line))


def best_finish(deck: Deck, line: str) -> int:
    return min(_takes(deck, line))


def _narrowest(deck: Deck, lines: list[str]) -> list[str]:
    def is_wider(one: str, other: str) -> bool:
        return _takes(deck, one).keys() > _takes(deck, other).keys()

    return [line for line in lines if not any(is_wider(line, other) for other in lines)]


def paying_lines(deck: Deck, pays: Pays) -> list[str]:
    """For each finish, the most specific line that it makes; of several, the one that pays most.

    A finish that makes no listed line gets its category's, or `nothing`.
    """
    finishes = finishes_of(deck)[0]
    made: list[dict[RankLine | None, list[str]]] = [{} for _ in finishes]
    for line in pays:
        for number, readings in _takes(deck, line).items() if line != "nothing" else ():
            for reading in readings:
                made[number].setdefault(reading, []).append(line)
    best = {
        lines: max(_narrowest(deck, list(lines)), key=pays.__getitem__)
        for lines in {tuple(lines) for by_reading in made for lines in by_reading.values()}
    }
    return [
        max((best[tuple(lines)] for lines in by_reading.values()), key=pays.__getitem__)
        if by_reading
        else paying_line(finish.category, ())
        for finish, by_reading in zip(finishes, made, strict=True)
    ]


def _line_to_add(deck: Deck, finishes: list[Finish]) -> str:
    """A line that takes these finishes, which are of one category."""
    readings = [finish.readings[-1] for finish in finishes if finish.readings]
    ranks: Ranks = frozenset().union(*(reading.ranks for reading in readings))
    if finishes[0].category not in SIZES or ranks >= set(deck.natural_ranks):
        return finishes[0].category
    return RankLine(readings[0].size, ranks).name


def gaps(deck: Deck, pays: Pays) -> Iterator[str]:
    """Where a line that is left out makes a hand pay less than a worse one."""
    by_category: dict[str, list[tuple[Finish, str]]] = {}
    for finish, line in zip(finishes_of(deck)[0], paying_lines(deck, pays), strict=True):
        by_category.setdefault(finish.category, []).append((finish, line))
    listed = [
        {line: pays[line] for _, line in paid if line in pays} for paid in by_category.values()
    ]
    for place, paid in enumerate(by_category.values(), 1):
        unpaid = [finish for finish, line in paid if line not in pays]
        worse = {line: pay for lines in listed[place:] for line, pay in lines.items()}
        if unpaid and any(worse.values()):
            line, rival = _line_to_add(deck, unpaid), max(worse, key=worse.__getitem__)
            yield (
                f"the pay table has no line {line}, so that hand pays 0 while {rival} pays "
                f"{pays[rival]}. Add {line}, with a pay of 0 if that is meant."
            )
