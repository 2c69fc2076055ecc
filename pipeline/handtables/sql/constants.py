"""Python's constants, as the macros name them with $NAME."""

from itertools import permutations

from handtables.cards import decks
from handtables.cards.text import parsing
from handtables.cards.three_way.orders import NAMES, ORDERS
from handtables.store.connection import literal
from handtables.support.version import VERSION
from handtables.tiles import hand, rules
from handtables.tiles.scoring.yaku import dora_of


def _tally_constants() -> dict[str, object]:
    """For mahjong_quick.sql."""
    places = [(rules.COPIES + 1) ** rank for rank in range(9)]
    key_bits = (rules.FULL_HAND * places[-1]).bit_length()
    ones = [1 << key_bits + 4 * rank for rank in range(9)]
    runs = ["".join(run) for low in range(7) for run in permutations("123456789"[low : low + 3])]

    def alike(copies: str) -> str:
        numbers, honors = ("|".join(f"{n}{copies}" for n in range(1, end)) for end in (10, 8))
        return f"({numbers})[mps]|({honors})z"

    called, closed = f"({'|'.join(runs)})[mps]|{alike('{3,4}')}", alike("{4}")
    return {
        "PLACES": places,
        "KEY_BITS": key_bits,
        "KEY_MASK": (1 << key_bits) - 1,
        "TALLIES": [place + one for place, one in zip(places, ones, strict=True)],
        "ONE_OF_EACH": sum(ones),
        "INNER_RANKS": 15 * sum(ones[1:-1]),
        "GOOD_MELDS": literal(rf"(\[({called})\]|\(({closed})\))*"),
    }


def _three_way_shares() -> str:
    """The branches of a CASE on the seat."""
    columns = {order: f"counts.{name}" for order, name in zip(ORDERS, NAMES, strict=True)}
    won = (
        " + ".join(
            f"{own} / {order.count(1)}" for order, own in columns.items() if order[seat] == 1
        )
        for seat in range(3)
    )
    total = " + ".join(columns.values())
    return " ".join(f"WHEN {seat} THEN ({own}) / ({total})" for seat, own in enumerate(won, 1))


def constants() -> dict[str, object]:
    from handtables.advice.opponents import view as seats
    from handtables.advice.opponents.waits import AT_ONCE
    from handtables.cards.keys import CLUBS  # loads NumPy, which a connection does not need

    def mask(tiles: list[int]) -> str:
        return f"{sum(1 << tile for tile in tiles)}::BIGINT"

    spaces = "".join(rf"\x{{{ord(letter):X}}}" for letter in parsing.SEPARATORS)
    return {
        **_tally_constants(),
        "VERSION": literal(VERSION),
        "COPIES": rules.COPIES,
        "KINDS": rules.KINDS,
        "MELDS": rules.MELDS,
        "FULL_HAND": rules.FULL_HAND,
        "MAX_HAND_TEXT": rules.MAX_HAND_TEXT,
        "MAX_SEEN_TEXT": rules.MAX_SEEN_TEXT,
        "MELD": literal(hand.MELD.pattern),
        "UNSEEN": rules.unseen_at_start(4),
        "ORPHANS": mask(list(rules.ORPHANS)),
        "THREE_PLAYER_TILES": mask(rules.tiles_in_play(3)),
        "FOUR_PLAYER_TILES": mask(rules.tiles_in_play(4)),
        "THREE_PLAYER_DORA": [dora_of(kind, 3) for kind in range(rules.KINDS)],
        "FOUR_PLAYER_DORA": [dora_of(kind, 4) for kind in range(rules.KINDS)],
        "SUIT_MASKS": list(seats.SUITS),
        "EARLY": seats.EARLY,
        "AT_ONCE": literal(AT_ONCE),
        "THREE_WAY_SHARES": _three_way_shares(),
        "CLUBS": CLUBS,
        "RANKS": decks.RANKS,
        "STANDARD_CARDS": mask(list(decks.STANDARD.cards)),
        "CARD_NAMES": literal(" " + "".join(decks.CARD_NAMES[: decks.JOKER])),
        "PICTURES": literal("".join(parsing.PICTURES)),
        "PICTURED": literal(" ".join(decks.CARD_NAMES[card] for card in parsing.PICTURES.values())),
        "FEWEST_CARDS": decks.HAND_SIZES[0],
        "MOST_CARDS": decks.HAND_SIZES[-1],
        "LONGEST_CARD": parsing.LONGEST_CARD,
        "MAX_CARD_TEXT": parsing.MAX_CHARACTERS,
        "CARD_SEPARATOR": literal(f"[{spaces}]"),
    }
