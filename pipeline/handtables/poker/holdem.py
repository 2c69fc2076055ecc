"""The equity of known hands, in the games with a board."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

import polars as pl

from handtables.cards.decks import STANDARD
from handtables.cards.games import HOLDEM, Game, game_named
from handtables.cards.holdem.hands import hand_name
from handtables.cards.holdem.showdown import PLAYERS, showdown
from handtables.cards.holdem.terms import known_hand
from handtables.cards.keys import hand_of
from handtables.cards.text.parsing import parse_cards
from handtables.errors import HandError, InputError
from handtables.poker.deals import board_and_dead, cards_at
from handtables.poker.hands import evaluator_of
from handtables.store.folder import Location, folder_path

# What only a range has: a sign of its own, two ranks in a row, or a word for every hand.
RANGE = re.compile(r"(?i)[-+%:@!\[{]|(?<![a-z])(10|[2-9TJQKA]) ?(10|[2-9TJQKAX])|random|any|xx")


def is_range(text: str) -> bool:
    """Cards with a slip in them are no range, so that the error speaks of cards."""
    with suppress(HandError):
        parse_cards(text, STANDARD, range(HOLDEM.hole_cards + 1))
        return False
    parts = re.split(r"[\s,;]+", text.strip())
    return bool(RANGE.search(text)) or (len(parts) > 1 and known_hand(parts[0]) is not None)


def _hand(place: str, text: str, game: Game) -> list[int]:
    if isinstance(text, str) and RANGE.search(text) and is_range(text):
        way = "For ranges, use range_equity" if game is HOLDEM else "Only hold'em takes ranges"
        raise HandError(text, f"names no suits; write cards like {game.example}. {way}", place)
    wanted = f"{game.title} hand has {game.hole_cards}, written like {game.example}"
    return cards_at(place, text, [game.hole_cards], wanted, game.ranking.deck)


def equity(
    hands: Iterable[str],
    board: str = "",
    dead: str = "",
    tables: Location = None,
    *,
    game: str = "holdem",
) -> pl.DataFrame:
    """Each `hand` with the boards that it `wins` alone, `ties` and `losses`, and its `equity`.

    Every finish of the board is counted, and a split pot is shared equally. `dead` cards are out
    of the deck. `game` is `holdem`, `omaha` or `short_deck`.
    """
    if isinstance(hands, str) or not isinstance(hands, Iterable):
        raise InputError(f"hands is {hands!r}; give a list, such as ['AsKs', 'QdQc']")
    texts, played = list(islice(hands, PLAYERS.stop)), game_named(game)
    held = {f"hand {n}": _hand(f"hand {n}", text, played) for n, text in enumerate(texts, 1)}
    if len(texts) not in PLAYERS:
        raise InputError(f"equity needs {PLAYERS[0]} to {PLAYERS[-1]} hands")
    cards = map(hand_of, board_and_dead(board, dead, held, played.ranking.deck))
    evaluator = evaluator_of(folder_path(tables), played.ranking)
    found = showdown(evaluator, played, [*map(hand_of, held.values())], *cards)
    return pl.DataFrame({"hand": [*map(hand_name, held.values())], **found._asdict()})
