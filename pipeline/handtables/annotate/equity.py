"""Each player's equity, in a file of all-ins."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from handtables.annotate import headers
from handtables.annotate.annotators import NO_WINDS, Others, Poker
from handtables.annotate.boards import DEALT, boards
from handtables.cards.games import Game
from handtables.cards.text.notations import card_column
from handtables.errors import InputError
from handtables.poker.all_ins import equities
from handtables.poker.draw import NO_CARDS

# How the players' columns are told apart. Of several such families, the first that is there counts.
WORDS = ("hand", "cards", "hole", "hole_cards", "player", "p", "seat")
FAMILIES = (
    *(rf"{word}[ _-]?(?:\d\d?|[a-j])|p(?:layer)?[ _-]?\d\d?[ _-]?{word}" for word in WORDS[:4]),
    *(rf"{word}[ _-]?(?:\d\d?|[a-j])" for word in WORDS[4:]),
    r"(?:hero|villain[ _-]?\d?)(?:[ _-]?(?:hand|cards))?",
)
FIRST_NAMES = (
    *(f"{word}{gap}{first}" for word in WORDS for gap in ("_", "", " ") for first in "1a"),
    *(f"{who}_{word}" for who in ("p1", "player1", "player_1", "hero") for word in WORDS[:2]),
    "hero",
)
PLAYER = "player"


def player_columns(names: Sequence[str], selectors: Sequence[str]) -> dict[str, range]:
    """Each player's place among the columns, by its part. A range of columns has several."""
    found = [at for own in selectors for at in headers.select(names, own, "--column")]
    for family in () if selectors else FAMILIES:
        plain = enumerate(map(headers.plain_name, names))
        if len(found := [at for at, name in plain if re.fullmatch(family, name)]) > 1:
            break
    if len(found) < 2:
        raise InputError(
            f"equity needs a column for each player; the columns are {headers.listing(names)}. "
            "Name them, as in --column hero --column villain."
        )
    return {f"{PLAYER} {number}": range(at, at + 1) for number, at in enumerate(found, 1)}


@dataclass(frozen=True)
class Equity:
    notation: str
    game: Game
    folder: str
    usual_names = FIRST_NAMES
    in_parts = Poker.in_parts
    batch_rows = 50_000
    optional_columns = ("board", *DEALT, "dead")
    default_winds = NO_WINDS

    @property
    def example(self) -> str:
        return self.game.example

    def check(self, hands: pl.Series) -> pl.Series:
        """Roughly: it only helps to find the header."""
        looks_right = hands.str.contains(r"(?i)^\W*(?:(?:10|[2-9tjqka])[cdhs♠-♧]\W*){2,}$")
        return pl.select(pl.when(~looks_right).then(pl.lit("is no hand"))).to_series()

    def _cards(self, cells: pl.Series) -> pl.DataFrame:
        return card_column(cells.str.replace(NO_CARDS, "").replace("", None), self.notation)

    def answer(self, hands: pl.Series, others: Others) -> pl.DataFrame:
        blank = hands.clear(len(hands))
        shown, causes = boards({"board": blank, **others}, self.notation)
        players = []
        for part in (part for part in others if part.startswith(PLAYER)):
            cards, faults = self._cards(others[part])
            players.append(cards)
            causes = causes.fill_null(f"has a hand of {part} that " + faults)
        dead, faults = self._cards(others.get("dead", blank))
        causes = causes.fill_null("has dead cards that " + faults).set(hands.is_null(), None)
        seats = [own.set(causes.is_not_null(), None) for own in players or [blank]]
        found, refused = equities(seats, shown, dead.fill_null(""), self.game, self.folder)
        if refused:
            causes.scatter(list(refused), [f"is no all-in: {own}" for own in refused.values()])
        columns = {f"equity_{number}": own for number, own in enumerate(found, 1)}
        return pl.DataFrame(columns, nan_to_null=True).with_columns(error=causes)
