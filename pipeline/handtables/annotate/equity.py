"""Each player's equity, in a file of all-ins."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import polars as pl

from handtables.annotate import headers
from handtables.annotate.annotators import NO_WINDS, Others, Poker
from handtables.annotate.boards import DEALT, boards
from handtables.cards.games import GAMES, Game
from handtables.cards.text.notations import card_column
from handtables.errors import InputError
from handtables.poker.all_ins import equities
from handtables.poker.draw import NO_CARDS

HOLDS, SEATS = ("hand", "cards", "hole", "hole_cards"), ("player", "p", "seat")
GAP, NUMBER = "[ _-]?", r"(?:\d\d?|[a-j])"
HOLD = f"(?:{'|'.join(HOLDS).replace('_', GAP)})"
SEAT = rf"(?:(?:{'|'.join(SEATS)}){GAP}{NUMBER}|(?:hero|villain|opponent){GAP}\d?)"
# A column that is named for a seat alone may hold the player's name.
OF_CARDS = f"{HOLD}{GAP}{NUMBER}|{SEAT}{GAP}{HOLD}"
# By these the header is found.
FIRST_NAMES = tuple(
    gap.join(words)
    for words in (
        *product(HOLDS + SEATS, "1a2"),
        *product(["hero", "p1", "player1"], HOLDS),
        *product(SEATS, "1", HOLDS),
        ["hero"],
    )
    for gap in ("_", "", " ", "-")
)
CARDS = r"(?i)^\W*(?:(?:10|[2-9tjqka])[cdhs♠-♧]\W*)"
PLAYER = "player"


def _named_for_players(names: Sequence[str]) -> list[int]:
    """In the order of their numbers, and else from the left."""
    plain = [*map(headers.plain_name, names)]
    for pattern in (OF_CARDS, f"{OF_CARDS}|{SEAT}"):
        if len(found := [at for at, name in enumerate(plain) if re.fullmatch(pattern, name)]) > 1:
            break
    return sorted(found, key=lambda at: int(re.sub(r"\D", "", plain[at]) or 0))


def player_columns(names: Sequence[str], selectors: Sequence[str]) -> dict[str, range]:
    """Each player's place among the columns, by its part. A range of columns has several."""
    found = [at for own in selectors for at in headers.select(names, own, "--column")]
    if len(found := found or _named_for_players(names)) < 2:
        raise InputError(
            "equity needs a column for each player, named like hand_1 and hand_2. Or else name "
            "them, as in --column me --column you."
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
        looks_right = hands.str.contains(CARDS + "{2,}$")
        return pl.select(pl.when(~looks_right).then(pl.lit("is no hand"))).to_series()

    def doubt_of(self, cells: pl.Series) -> str | None:
        """Why a column that is not read would change the answer."""
        if len(cells) and cells.str.contains(CARDS + "+$").all():
            return (
                "holds cards, and is not read. Name each player with --column, and the board with "
                "--board-column, which takes several as in flop1..river. Dead cards go in `dead`."
            )
        for name in (name for name in cells.str.to_lowercase().unique() if name in GAMES):
            if GAMES[name] is not self.game:
                return f"names the game {name}. A file has one game: name it with --game."
        return None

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
