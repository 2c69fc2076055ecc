"""The kinds of hold that players tell apart. A hold may be of several, as a royal is a flush."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from handtables.cards.decks import ACE, FIVE, JOKER, SUITS, TEN
from handtables.cards.keys import Keys, hand_of, rank_counts, rank_keys, sizes
from handtables.cards.video.finishes import SIZES
from handtables.cards.video.game import Game
from handtables.cards.video.line_names import rank_line
from handtables.cards.video.rank_lines import ANY, Ranks


class Family(IntEnum):
    """The more specific first."""

    PAT = 0
    KICKER = 1
    TWO_PAIR = 2
    OF_A_KIND = 3
    ROYAL_FLUSH = 4
    STRAIGHT_FLUSH = 5
    FLUSH = 6
    UNSUITED = 7
    STRAIGHT = 8
    ONE_CARD = 9
    NOTHING = 10


class Kind(NamedTuple):
    family: Family
    # Wild cards included.
    size: int
    wilds: int
    # A line of the pay table.
    name: str = ""
    gaps: int = 0
    highs: int = 0
    # The highest first. A draw to a straight has them only where it is poorer than its gaps say.
    ranks: tuple[int, ...] = ()

    @property
    def shape(self) -> "Kind":
        """Kinds of one shape have one name, and differ in detail."""
        return Kind(self.family, self.size, self.wilds, self.name)

    @property
    def is_strong(self) -> bool:
        """A made hand, or one card short of a royal or a straight flush."""
        is_near = self.family <= Family.STRAIGHT_FLUSH and self.size == FIVE - 1
        return self.family <= Family.OF_A_KIND or is_near

    def shares_a_line_with(self, other: "Kind") -> bool:
        is_alike = self.shape == other.shape or (self.is_strong and other.is_strong)
        return is_alike and self.wilds == other.wilds

    @property
    def names_its_cards(self) -> bool:
        return len(self.ranks) > 1

    @property
    def preference(self) -> tuple[object, ...]:
        """Orders the kinds within a line of a chart."""
        return -self.size, self.gaps, -self.highs, self.ranks, self


def gaps_in(ranks: tuple[int, ...]) -> int:
    """The ranks that are missing between those of a draw to a straight. An ace may be low."""
    ace_low = [-1 if rank == ACE else rank for rank in ranks]
    return min(max(own) - min(own) for own in (ranks, ace_low)) + 1 - len(ranks)


class Kinds:
    """`numbers` has a column for each class of held cards: its kinds' places in `all`, then -1."""

    def __init__(self, game: Game) -> None:
        self._deck = deck = game.deck
        finishes, of_hand = game.payout.finishes, game.endings
        paid = [
            (reading, line)
            for finish, line in zip(finishes, game.lines, strict=True)
            for reading in finish.readings
            if game.pays.get(line)
        ]
        pairs = frozenset().union(*(r.ranks for r, _ in paid if r.size == 2 and not r.wild))
        self.high: Ranks = frozenset() if pairs >= set(deck.natural_ranks) else pairs
        self._kicker_lines = {
            (*reading.ranks, kicker): line
            for reading, line in paid
            for kicker in reading.kickers
            if (read := rank_line(line)) and read.kickers != ANY
        }
        self._straights = [set(ranks) for ranks in deck.straights]

        self._wild_cards = hand_of(deck.wild_cards)
        places: dict[Kind, int] = {}
        held = game.deals.held
        self.numbers: Keys = np.full((FIVE, len(held)), -1)
        for column, cards in enumerate(held[: -len(of_hand)].tolist()):
            for row, kind in enumerate(self._draws(cards)):
                self.numbers[row, column] = places.setdefault(kind, len(places))
        pats = np.full((len(finishes), FIVE + 1), -1)
        for number, (finish, line) in enumerate(zip(finishes, game.lines, strict=True)):
            size = SIZES.get(finish.category, FIVE)
            for wilds in range(FIVE + 1):
                if wilds == FIVE:
                    kind = Kind(Family.NOTHING, FIVE, FIVE)
                elif line in self._kicker_lines.values():
                    kind = Kind(Family.PAT, FIVE, wilds, line)
                elif finish.category == "five_of_a_kind":
                    kind = Kind(Family.OF_A_KIND, FIVE, wilds, ranks=(*finish.readings[0].ranks,))
                elif size == FIVE and finish.category not in self._never_pat:
                    kind = Kind(Family.PAT, FIVE, wilds, finish.category)
                else:
                    continue
                pats[number, wilds] = places.setdefault(kind, len(places))
        self.numbers[0, -len(of_hand) :] = pats[of_hand, sizes(game.deals.keys & self._wild_cards)]
        self.all = list(places)
        # Each class's place when those with more high cards come first, and then the lower cards.
        ranks = rank_keys(held & ~self._wild_cards)
        highs = sum((rank_counts(ranks)[rank] > 0 for rank in self.high), 0 * ranks)
        self.ties: Keys = np.unique((FIVE - highs) << JOKER | ranks, return_inverse=True)[1]

    @property
    def _never_pat(self) -> tuple[str, ...]:
        return "two_pair", "high_card", self._deck.wild_four_category

    def _draws(self, cards: int) -> Iterator[Kind]:
        """The kinds of four cards or fewer."""
        size, wilds = cards.bit_count(), (cards & self._wild_cards).bit_count()
        natural = [card for card in self._deck.cards if (cards & ~self._wild_cards) >> card & 1]
        ranks = tuple(card // len(SUITS) for card in reversed(natural))
        distinct = set(ranks)
        if len(distinct) == len(ranks) > 1:
            is_suited = len({card % len(SUITS) for card in natural}) == 1
            yield from self._runs(size, wilds, ranks, is_suited)
        elif not ranks:
            yield Kind(Family.NOTHING, size, wilds)
        elif len(distinct) == 1:
            family = Family.OF_A_KIND if ranks[1:] else Family.ONE_CARD
            yield Kind(family, size, wilds, highs=ranks[0] in self.high, ranks=ranks[:1])
        elif len(distinct) == 2 and size == FIVE - 1:
            kicker, most = sorted(distinct, key=ranks.count)
            if ranks.count(kicker) == 2:
                yield Kind(Family.TWO_PAIR, size, wilds)
            elif line := self._kicker_lines.get((most, kicker)):
                yield Kind(Family.KICKER, size, wilds, line)

    def _runs(
        self, size: int, wilds: int, ranks: tuple[int, ...], is_suited: bool
    ) -> Iterator[Kind]:
        highs = len(self.high.intersection(ranks))
        straights = [straight for straight in self._straights if straight.issuperset(ranks)]
        # A straight through the wild rank needs a wild card for it, so it hardly counts.
        gaps, open_to = gaps_in(ranks), sum(self._deck.wild_rank not in s for s in straights)
        named = ranks if open_to < FIVE + 1 - len(ranks) - gaps else ()
        if is_suited and min(ranks) >= TEN:
            yield Kind(Family.ROYAL_FLUSH, size, wilds, highs=highs, ranks=ranks)
        if is_suited and straights:
            yield Kind(Family.STRAIGHT_FLUSH, size, wilds, gaps=gaps, highs=highs, ranks=named)
        if is_suited:
            yield Kind(Family.FLUSH, size, wilds, highs=highs)
        elif min(ranks) >= TEN and size < FIVE - 1:
            yield Kind(Family.UNSUITED, size, wilds, highs=highs, ranks=ranks)
        if straights:
            yield Kind(Family.STRAIGHT, size, wilds, gaps=gaps, highs=highs, ranks=named)
