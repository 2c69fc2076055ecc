"""A dense index of hole cards with a board, up to the names of the suits. It must never change.

A board's suits are put in order: the longer first, and of equal ones that with the higher ranks.
Boards are numbered by the sizes of those suits, and then by their ranks. The hands on one board
follow each other. A hole card is known by its *spot*: the place of its suit in that order, and its
place among that suit's free ranks. Hands whose spots differ only by swapping equal suits are one.
"""

from functools import cache
from itertools import combinations, product
from math import factorial, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.cards.decks import FIVE, RANKS, STANDARD, SUITS
from handtables.cards.keys import Keys

# By name, the hole cards and the board's together.
STREETS = {"preflop": 2, "flop": 5, "turn": 6, "river": 7}
SPOTS, RANK_COUNT = len(STANDARD.cards), len(RANKS)
# A set of ranks has a bit for each.
_SETS = np.arange(1 << RANK_COUNT)
_OF_SIZE = [_SETS[np.bitwise_count(_SETS) == size] for size in range(FIVE + 1)]
# By a set of ranks: those that are not in it, lowest first, and then the others.
_FREE_RANKS = (_SETS[:, None] >> np.arange(RANK_COUNT) & 1).argsort(1, kind="stable")


class Numbering(NamedTuple):
    """What a kernel needs. A *slot* numbers a board's ordered suits, with gaps."""

    places: NDArray[np.int16]  # [set of ranks]: its place among those of its size
    counts: Keys  # [size]: the sets of ranks
    first_slots: Keys  # [board's cards, longest suit, next suit]
    slots: NDArray[np.int32]  # [slot]: the index of its first hand, and its pattern
    hands: NDArray[np.int16]  # [pattern, spot, spot]: the place among the board's hands


class Pattern(NamedTuple):
    """Boards with the same sizes of suits, and the same suits equal."""

    hands: NDArray[np.int16]
    spots: Keys  # [hand, 2]: one way to hold each
    weights: Keys  # [hand]: the deals of a board and hole cards in its class


class Street(NamedTuple):
    """Its classes of boards. `firsts` ends with the number of hands."""

    suits: Keys  # [board, suit]: sets of ranks
    patterns: Keys
    firsts: Keys


def _pattern(sizes: tuple[int, ...], equal: tuple[bool, ...]) -> Pattern:
    """`equal` tells whether each suit but the first is the same as the one before."""
    groups = np.cumsum([0, *np.logical_not(equal)]).tolist()
    free = [(suit, at) for suit, size in enumerate(sizes) for at in range(RANK_COUNT - size)]
    alike: dict[object, list[list[int]]] = {}
    for pair in combinations(free, 2):
        label = pair[0][0] == pair[1][0], *sorted((groups[suit], at) for suit, at in pair)
        alike.setdefault(label, []).append([RANK_COUNT * suit + at for suit, at in pair])
    hands = np.zeros((SPOTS, SPOTS), np.int16)
    for number, pairs in enumerate(alike.values()):
        for one, other in pairs:
            hands[one, other] = hands[other, one] = number
    boards = factorial(len(SUITS)) // prod(factorial(groups.count(own)) for own in set(groups))
    weights = [boards * len(pairs) for pairs in alike.values()]
    return Pattern(hands, np.array([pairs[0] for pairs in alike.values()]), np.array(weights))


def _sizes(cards: int) -> list[tuple[int, ...]]:
    every = product(range(cards, -1, -1), repeat=len(SUITS))
    return [own for own in every if sum(own) == cards and list(own) == sorted(own, reverse=True)]


class Indexer:
    def __init__(self) -> None:
        self.patterns: list[Pattern] = []
        self._slots: list[NDArray[np.int32]] = []
        self._first_slots = np.zeros((FIVE + 1,) * 3, np.int64)
        self.streets = {cards: self._street(cards - 2) for cards in STREETS.values()}
        places = np.zeros(len(_SETS), np.int16)
        for sets in _OF_SIZE:
            places[sets] = np.arange(len(sets))
        hands, counts = np.array([own.hands for own in self.patterns]), [*map(len, _OF_SIZE)]
        slots = np.concatenate(self._slots)
        self.numbering = Numbering(places, np.array(counts), self._first_slots, slots, hands)

    def _street(self, shown: int) -> Street:
        parts, first = [], 0
        for sizes in _sizes(shown):
            self._first_slots[shown, sizes[0], sizes[1]] = sum(map(len, self._slots))
            suits = np.stack(np.meshgrid(*(_OF_SIZE[own] for own in sizes), indexing="ij"), -1)
            suits = suits.reshape(-1, len(SUITS))
            falls = (np.diff(suits) <= 0) | (np.diff(sizes) < 0)
            is_ordered, slots = falls.all(axis=1), np.zeros((len(suits), 2), np.int32)
            suits = suits[is_ordered]
            equal = np.diff(suits) == 0
            _, examples, numbers = np.unique(equal @ [1, 2, 4], True, True)
            patterns = [_pattern(sizes, tuple(equal[at])) for at in examples]
            counts = np.array([len(own.weights) for own in patterns])[numbers]
            firsts, numbers = first + counts.cumsum() - counts, numbers + len(self.patterns)
            slots[is_ordered], first = np.column_stack([firsts, numbers]), first + counts.sum()
            self.patterns += patterns
            self._slots.append(slots)
            parts.append((suits, numbers, firsts))
        suits, numbers, firsts = map(np.concatenate, zip(*parts, strict=True))
        return Street(suits, numbers, np.append(firsts, first))

    def count(self, cards: int) -> int:
        return int(self.streets[cards].firsts[-1])

    def boards(self, cards: int, indices: range) -> Keys:
        """Those that have these hands."""
        first, last = self.streets[cards].firsts.searchsorted([indices[0], indices[-1]], "right")
        return np.arange(first - 1, last)

    def weights(self, cards: int, indices: range) -> NDArray[np.int8]:
        street, own = self.streets[cards], [own.weights.astype(np.int8) for own in self.patterns]
        boards = self.boards(cards, indices)
        found = np.concatenate([own[pattern] for pattern in street.patterns[boards].tolist()])
        return found[indices.start - street.firsts[boards[0]] :][: len(indices)]

    def board_masks(self, cards: int, boards: Keys) -> Keys:
        """The first suit in order is spades, and the last clubs."""
        ranks = self.streets[cards].suits[boards, ::-1, None] >> np.arange(RANK_COUNT) & 1
        ids = np.arange(SPOTS).reshape(RANK_COUNT, -1).T
        masks: Keys = (ranks << ids).sum(axis=(1, 2))
        return masks

    def hands(self, cards: int, indices: Keys) -> tuple[Keys, Keys]:
        """One hand of each class: its board's number, and its hole cards as [hand, 2]."""
        street, sizes = self.streets[cards], [len(own.weights) for own in self.patterns]
        boards = street.firsts.searchsorted(indices, "right") - 1
        places = np.cumsum([0, *sizes])[street.patterns[boards]] + indices - street.firsts[boards]
        suits, free = np.divmod(np.concatenate([own.spots for own in self.patterns]), RANK_COUNT)
        suits, free = suits[places], free[places]
        ranks = _FREE_RANKS[street.suits[boards[:, None], suits], free]
        return boards, len(SUITS) * ranks + len(SUITS) - 1 - suits


indexer = cache(Indexer)
