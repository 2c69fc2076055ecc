"""Ways to rank five cards, and the games that use them. A new one is a line here."""

from dataclasses import dataclass, replace

from handtables.cards.decks import DECKS, STANDARD, Deck
from handtables.support.names import unknown


@dataclass(frozen=True)
class Ranking:
    """In a low ranking, the hand that would be worst is the best."""

    deck: Deck = STANDARD
    is_low: bool = False
    ace_is_lowest: bool = False
    has_straights_and_flushes: bool = True
    # The straight in which the ace plays below the lowest rank.
    has_wheel: bool = True


HIGH = Ranking()
RANKINGS = {
    "holdem": HIGH,
    "short_deck": Ranking(DECKS["short_deck"]),
    "ace_to_five": Ranking(is_low=True, ace_is_lowest=True, has_straights_and_flushes=False),
    "deuce_to_seven": Ranking(is_low=True, has_wheel=False),
}
RANKED = (*RANKINGS, "three_card")


@dataclass(frozen=True)
class Game:
    """One with a board of five cards. A hand uses any of its cards, or exactly `must_use`.

    With a `worst_low`, half the pot goes to the best ace-to-five hand that is at least as good.
    """

    title: str
    example: str
    ranking: Ranking = HIGH
    hole_cards: range = range(2, 3)
    must_use: int | None = None
    worst_low: str = ""


LOW = RANKINGS["ace_to_five"]
HOLDEM = Game("a hold'em", "AsKd")
OMAHA = Game("an Omaha", "AsAdKsKd", hole_cards=range(4, 7), must_use=2)
GAMES = {
    "holdem": HOLDEM,
    "omaha": OMAHA,
    "omaha_hi_lo": replace(OMAHA, worst_low="8c 7c 6c 5c 4d"),
    "short_deck": Game("a short-deck", "AsKd", RANKINGS["short_deck"]),
}


def _key(name: object) -> str:
    return str(name).strip().lower().replace("'", "").replace("-", "_").replace(" ", "_")


def has_a_board(name: str) -> bool:
    return _key(name) in GAMES


def ranking_named(name: str) -> Ranking | None:
    """None for three cards, which no ranking of five describes."""
    if _key(name) not in RANKED:
        raise unknown("game to rank by", name, RANKED)
    return RANKINGS.get(_key(name))


def game_named(name: str) -> Game:
    if _key(name) not in GAMES:
        raise unknown("game with a board", name, GAMES)
    return GAMES[_key(name)]
