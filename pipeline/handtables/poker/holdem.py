"""The equity of known hold'em hands."""

import re
from collections.abc import Iterable
from itertools import islice

import polars as pl

from handtables.cards.decks import CARD_NAMES, FIVE, RANKS, STANDARD
from handtables.cards.holdem.hands import HOLE_CARDS, hand_name
from handtables.cards.holdem.showdown import PLAYERS, showdown
from handtables.cards.keys import hand_of
from handtables.cards.text.reading import parse_cards
from handtables.errors import HandError, InputError
from handtables.poker.hands import stored_evaluator
from handtables.store.folder import Location, folder_path
from handtables.support.printing import counted

BOARD_SIZES = (0, 3, 4, FIVE)
ANY_SIZE = range(len(STANDARD.cards) + 1)
RANGE = re.compile(rf"(?i)\s*([{RANKS}]{{2}}[so]?([-+,].*)?|random)\s*")


def _cards(place: str, text: str, sizes: Iterable[int], wanted: str) -> list[int]:
    try:
        cards = parse_cards(text, STANDARD, ANY_SIZE)
    except HandError as error:
        raise error.at(place) from None
    if len(cards) not in sizes:
        raise HandError(text, f"has {counted(len(cards), 'card')}; {wanted}").at(place)
    return cards


def _hand(place: str, text: str) -> list[int]:
    if isinstance(text, str) and RANGE.fullmatch(text):
        cause = (
            "names no suits; write cards like AsKd. For classes and ranges before the flop, use "
            "the macro preflop_equity or the saved query holdem_ranges"
        )
        raise HandError(text, cause).at(place)
    return _cards(place, text, [HOLE_CARDS], "a hold'em hand has 2, written like AsKd")


def equity(
    hands: Iterable[str], board: str = "", dead: str = "", tables: Location = None
) -> pl.DataFrame:
    """Each `hand` with the boards that it `wins` alone, `ties` and `losses`, and its `equity`.

    Every finish of the board is counted, and a split pot is shared equally. `dead` cards are out
    of the deck.
    """
    if isinstance(hands, str) or not isinstance(hands, Iterable):
        raise InputError(f"hands is {hands!r}; give a list, such as ['AsKs', 'QdQc']")
    texts = list(islice(hands, PLAYERS.stop))
    places = {f"hand {n}": _hand(f"hand {n}", text) for n, text in enumerate(texts, 1)}
    if len(texts) not in PLAYERS:
        raise InputError(f"equity needs {PLAYERS[0]} to {PLAYERS[-1]} hands")
    held = list(places.values())
    places["the board"] = shared = _cards("the board", board, BOARD_SIZES, "it has 0, 3, 4 or 5")
    places["the dead cards"] = out = _cards("the dead cards", dead, ANY_SIZE, "")
    owners: dict[int, str] = {}
    for place, cards in places.items():
        for card in cards:
            if owners.setdefault(card, place) != place:
                raise InputError(f"{CARD_NAMES[card]} is in both {owners[card]} and {place}")
    if len(STANDARD.cards) - len(owners) < FIVE - len(shared):
        raise InputError(f"with {len(out)} dead cards, too few are left to finish the board")
    evaluator = stored_evaluator(folder_path(tables), STANDARD)
    found = showdown(evaluator, [*map(hand_of, held)], hand_of(shared), hand_of(out))
    return pl.DataFrame({"hand": [*map(hand_name, held)], **found._asdict()})
