"""Which line of a pay table pays each final hand: its own, or else the best that it makes."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from handtables.cards.decks import FIVE, Deck
from handtables.cards.keys import Keys
from handtables.cards.video.finals import ROYAL, WILD_ROYAL, Finals, Flags, finals_of
from handtables.cards.video.finishes import (
    SIZES,
    Finish,
    finishes_of,
    is_of_wild_four,
    place_of,
    ranks_of,
    takes,
)
from handtables.cards.video.outcomes import paying_line
from handtables.cards.video.rank_lines import RankLine, Ranks

Pays = Mapping[str, Fraction]


def _own_lines(finals: Finals, pays: Pays) -> list[str | None]:
    """For each finish, the most specific line of its category; of several, the best paid."""

    def narrowest(lines: tuple[str, ...]) -> Iterator[str]:
        if any(pays[line] for line in lines if line != "joker_anything"):
            lines = tuple(line for line in lines if line != "joker_anything")
        taken = [takes(finals, line).keys() for line in lines]
        return (n for n, own in zip(lines, taken, strict=True) if not any(own > k for k in taken))

    made: list[dict[RankLine | None, list[str]]] = [{} for _ in finishes_of(finals)[0]]
    for line in pays:
        for number, readings in takes(finals, line).items() if line != "nothing" else ():
            for reading in readings:
                made[number].setdefault(reading, []).append(line)
    best = {
        lines: max(narrowest(lines), key=pays.__getitem__)
        for lines in {tuple(lines) for by_reading in made for lines in by_reading.values()}
    }
    return [
        max((best[tuple(lines)] for lines in own.values()), key=pays.__getitem__, default=None)
        for own in made
    ]


def also_making(finals: Finals, name: str) -> Flags | bool:
    """The cases that a line can pay when their own is missing."""
    if name == "joker_anything":
        return finals.wilds > 0
    if line := ranks_of(name):
        return not is_of_wild_four(finals, line) and finals.makes(line)
    if name == ROYAL:
        return finals.made[ROYAL] | finals.made.get(WILD_ROYAL, False)
    return name == "nothing" or (name != "high_card" and finals.made.get(name, False))


class Payout(NamedTuple):
    """The hands of one finish and one paying line are an *ending*."""

    finals: Finals
    pays: Pays
    # For each ending. A hand that makes no listed line has its category's, or `nothing`.
    finishes: list[Finish]
    lines: list[str]
    is_by_another: list[bool]
    # The ending of each case.
    endings: Keys

    def by_other_lines(self) -> dict[str, list[str]]:
        """The categories in which some hands have no line, with the lines that pay them."""
        found: dict[str, list[str]] = {}
        for finish, line, is_other in zip(
            self.finishes, self.lines, self.is_by_another, strict=True
        ):
            if is_other and line not in found.setdefault(finish.category, []):
                found[finish.category].append(line)
        return found


@lru_cache(32)
def _payout(finals: Finals, listed: tuple[tuple[str, Fraction], ...]) -> Payout:
    pays, (finishes, of_case) = dict(listed), finishes_of(finals)
    own = _own_lines(finals, pays)
    plain = [paying_line(finish.category, ()) for finish in finishes]
    lacks_line = np.array([not a and b not in pays for a, b in zip(own, plain, strict=True)])[
        of_case
    ]
    paying = sorted(filter(pays.get, pays), key=lambda line: (pays[line], -place_of(finals, line)))
    others = np.zeros_like(of_case)
    for number, line in enumerate(paying, 1):
        others[lacks_line & also_making(finals, line)] = number
    codes, endings = np.unique(of_case * (len(paying) + 1) + others, return_inverse=True)
    pairs = [divmod(code, len(paying) + 1) for code in codes.tolist()]
    lines = [paying[other - 1] if other else own[at] or plain[at] for at, other in pairs]
    ends, by_another = [finishes[at] for at, _ in pairs], [other > 0 for _, other in pairs]
    return Payout(finals, pays, ends, lines, by_another, endings)


def payout_of(deck: Deck, pays: Pays, cards: int = FIVE) -> Payout:
    return _payout(finals_of(deck, cards), tuple(pays.items()))


def _line_to_add(deck: Deck, finishes: list[Finish]) -> str:
    """A line that takes these finishes, which are of one category."""
    readings = [finish.readings[-1] for finish in finishes if finish.readings]
    ranks: Ranks = frozenset().union(*(reading.ranks for reading in readings))
    if finishes[0].category not in SIZES or ranks >= set(deck.natural_ranks):
        return finishes[0].category
    return RankLine(readings[0].size, ranks).name


def gaps(payout: Payout) -> Iterator[str]:
    """Where a hand makes no line at all, and a worse one pays."""
    by_category: dict[str, list[tuple[Finish, str]]] = {}
    for finish, line in zip(payout.finishes, payout.lines, strict=True):
        by_category.setdefault(finish.category, []).append((finish, line))
    pays = payout.pays
    listed = [
        {line: pays[line] for _, line in paid if line in pays} for paid in by_category.values()
    ]
    for place, paid in enumerate(by_category.values(), 1):
        unpaid = [finish for finish, line in paid if line not in pays]
        worse = {line: pay for lines in listed[place:] for line, pay in lines.items()}
        # A natural pair is not meant to match what a joker pays.
        worse.pop("joker_anything", None)
        if unpaid and any(worse.values()):
            line, rival = (
                _line_to_add(payout.finals.deck, unpaid),
                max(worse, key=worse.__getitem__),
            )
            yield (
                f"the pay table has no line {line}, so that hand pays 0 while {rival} pays "
                f"{pays[rival]}. Add {line}, with a pay of 0 if that is meant."
            )
