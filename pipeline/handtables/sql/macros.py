"""The macros of queries/macros, with Python's constants filled in for each $NAME."""

from functools import cache
from importlib.resources import files

from handtables.cards import decks
from handtables.cards.text import reading
from handtables.errors import InputError
from handtables.store.connection import literal
from handtables.store.macros import Macro, parse_macros
from handtables.support.templates import fill
from handtables.tiles import hand, rules


def _constants() -> dict[str, object]:
    from handtables.cards.keys import CLUBS  # loads NumPy, which a connection does not need

    def mask(tiles: list[int]) -> str:
        return f"{sum(1 << tile for tile in tiles)}::BIGINT"

    spaces = "".join(rf"\x{{{ord(letter):X}}}" for letter in reading.SEPARATORS)
    return {
        "COPIES": rules.COPIES,
        "MELDS": rules.MELDS,
        "FULL_HAND": rules.FULL_HAND,
        "MAX_HAND_TEXT": rules.MAX_HAND_TEXT,
        "MAX_SEEN_TEXT": rules.MAX_SEEN_TEXT,
        "MELD": literal(hand.MELD.pattern),
        "UNSEEN": rules.unseen_at_start(4),
        "ORPHANS": mask(list(rules.ORPHANS)),
        "THREE_PLAYER_TILES": mask(rules.tiles_in_play(3)),
        "FOUR_PLAYER_TILES": mask(rules.tiles_in_play(4)),
        "CLUBS": CLUBS,
        "RANKS": decks.RANKS,
        "STANDARD_CARDS": mask(list(decks.STANDARD.cards)),
        "CARD_NAMES": literal(" " + "".join(decks.CARD_NAMES[: decks.JOKER])),
        "PICTURES": literal("".join(reading.PICTURES)),
        "PICTURED": literal(" ".join(decks.CARD_NAMES[card] for card in reading.PICTURES.values())),
        "FEWEST_CARDS": decks.HAND_SIZES[0],
        "MOST_CARDS": decks.HAND_SIZES[-1],
        "LONGEST_CARD": reading.LONGEST_CARD,
        "MAX_CARD_TEXT": reading.MAX_CHARACTERS,
        "CARD_SEPARATOR": literal(f"[{spaces}]"),
    }


def sql_files(folder: str) -> dict[str, str]:
    """The text of each .sql file in a folder of queries/, by name."""
    found = sorted((files("handtables.queries") / folder).iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(".sql"): file.read_text(encoding="utf-8")
        for file in found
        if file.name.endswith(".sql")
    }


@cache
def macros() -> tuple[Macro, ...]:
    found: dict[str, Macro] = {}
    for name, text in sql_files("macros").items():
        place = f"queries/macros/{name}.sql"
        for macro in parse_macros(fill(text, _constants()), place):
            if found.setdefault(macro.name.lower(), macro) is not macro:
                raise InputError(f"{place}: there is already a macro {macro.name}")
    return tuple(found.values())


def public_macros() -> dict[str, Macro]:
    return {macro.name: macro for macro in macros() if not macro.name.startswith("_")}
