"""Cards, categories and decks. A card's id is 4 * rank + suit; the jokers are 52 and 53."""

from dataclasses import dataclass

from handtables.support.names import unknown

RANKS = "23456789TJQKA"
SUITS = "cdhs"
RANK_WORDS = (
    *("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("jack", "queen", "king", "ace"),
)
RANK_PLURALS = ("deuces", *(word + "e" * (word == "six") + "s" for word in RANK_WORDS[1:]))
DEUCE, FOUR, SIX, SEVEN, TEN, JACK, KING, ACE = (RANKS.index(rank) for rank in "2467TJKA")
JOKER = len(RANKS) * len(SUITS)
CARD_NAMES = (*(rank + suit for rank in RANKS for suit in SUITS), "Jo", "Jo")

# The best five cards of a hand count.
FIVE = 5
HAND_SIZES = range(FIVE, 8)

CATEGORIES = (
    "royal_flush",
    "four_deuces",
    "wild_royal_flush",
    "five_of_a_kind",
    "straight_flush",
    "four_of_a_kind",
    "full_house",
    "flush",
    "straight",
    "three_of_a_kind",
    "two_pair",
    "jacks_or_better",
    "low_pair",
    "joker_anything",
    "high_card",
)


@dataclass(frozen=True)
class Deck:
    name: str
    description: str
    lowest_rank: int = DEUCE
    jokers: int = 0
    wild_rank: int | None = None
    # The joker is only an ace, unless it completes a straight or a flush.
    bug: bool = False
    # Pairs of categories that change places.
    swapped: tuple[tuple[str, str], ...] = ()

    @property
    def cards(self) -> range:
        return range(len(SUITS) * self.lowest_rank, JOKER + self.jokers)

    @property
    def wild_four(self) -> range:
        """The cards of the wild rank."""
        first = len(SUITS) * (self.wild_rank or 0)
        return range(first, first + len(SUITS) * (self.wild_rank is not None))

    @property
    def wild_groups(self) -> list[range]:
        """The cards of a group play alike. A joker is no deuce: it makes no four deuces."""
        return [group for group in (self.wild_four, range(JOKER, JOKER + self.jokers)) if group]

    @property
    def wild_cards(self) -> list[int]:
        return [card for group in self.wild_groups for card in group]

    @property
    def natural_ranks(self) -> list[int]:
        return [rank for rank in range(self.lowest_rank, len(RANKS)) if rank != self.wild_rank]

    @property
    def wild_four_category(self) -> str:
        return f"four_{RANK_PLURALS[self.wild_rank or DEUCE]}"

    @property
    def straights(self) -> list[list[int]]:
        """The ranks of each straight, lowest first. The ace also plays below the lowest rank."""
        ladder = [ACE, *range(self.lowest_rank, len(RANKS))]
        return [ladder[low : low + FIVE] for low in range(len(ladder) - FIVE + 1)]

    @property
    def strengths(self) -> dict[str, int]:
        """The strength of each category, from 1 for a high card upwards."""
        found = {category: len(CATEGORIES) - place for place, category in enumerate(CATEGORIES)}
        for one, other in self.swapped:
            found[one], found[other] = found[other], found[one]
        found[self.wild_four_category] = found.pop("four_deuces")
        return found

    @property
    def categories(self) -> dict[int, str]:
        """The category of each strength."""
        return {strength: category for category, strength in self.strengths.items()}


STANDARD = Deck("standard", "52 cards.")
DECKS = {
    deck.name: deck
    for deck in (
        STANDARD,
        Deck("one_joker", "52 cards and a wild joker.", jokers=1),
        Deck("two_jokers", "52 cards and two wild jokers.", jokers=2),
        Deck("deuces_wild", "52 cards, of which the four deuces are wild.", wild_rank=DEUCE),
        Deck("sevens_wild", "52 cards, of which the four sevens are wild.", wild_rank=SEVEN),
        Deck(
            "deuces_and_joker",
            "52 cards and a joker. The joker and the four deuces are wild.",
            jokers=1,
            wild_rank=DEUCE,
        ),
        Deck(
            "bug",
            "52 cards and a joker that is an ace, or completes a straight or a flush.",
            jokers=1,
            bug=True,
        ),
        Deck(
            "short_deck",
            "36 cards, six to ace. A6789 is a straight, and a flush beats a full house.",
            lowest_rank=SIX,
            swapped=(("flush", "full_house"),),
        ),
        Deck(
            "short_deck_trips_high",
            "The short deck, where three of a kind also beats a straight.",
            lowest_rank=SIX,
            swapped=(("flush", "full_house"), ("three_of_a_kind", "straight")),
        ),
    )
}


def deck_named(name: str) -> Deck:
    if name not in DECKS:
        raise unknown("deck", name, DECKS)
    return DECKS[name]
