"""The tiles, the suits and the sizes of a hand."""

from dataclasses import dataclass

from handtables.errors import InputError

COPIES = 4
KINDS = 34
FULL_HAND = 14
DEALT = FULL_HAND - 1
MELDS = 4
HAND_SIZES = tuple(size for size in range(1, FULL_HAND + 1) if size % 3)
DRAWING_SIZES = HAND_SIZES[::2]
FORMS = ("regular", "seven_pairs", "thirteen_orphans")
TURNS = 18
# For a position that says nothing of how far the round is.
USUAL_TURN = 6
# The live wall of a four-player game.
MAX_TURNS = 70
# With this many, every hand of any size is in play.
MAX_UPGRADES = 2 * FULL_HAND

# Limits, in characters.
MAX_HAND_TEXT = 200
MAX_SEEN_TEXT = 500

SUIT_LETTERS = "mpsz"
TILE_NAMES = tuple(f"{tile % 9 + 1}{SUIT_LETTERS[tile // 9]}" for tile in range(KINDS))

# A share is what one suit gives to a regular hand: (melds, pairs).
SHARES = tuple((melds, pair) for pair in (0, 1) for melds in range(MELDS + 1))


@dataclass(frozen=True)
class Suit:
    """A kind of suit. Ranks count from 0; `width` is the number of digits in a pattern's key."""

    name: str
    width: int
    ranks: tuple[int, ...]
    orphans: tuple[int, ...]
    has_runs: bool


NUMBERS = Suit("suit", 9, tuple(range(9)), (0, 8), has_runs=True)
HONORS = Suit("honor", 7, tuple(range(7)), tuple(range(7)), has_runs=False)
TERMINALS = Suit("terminal", 9, (0, 8), (0, 8), has_runs=False)

SUITS_BY_PLAYERS = {
    4: (NUMBERS, NUMBERS, NUMBERS, HONORS),
    3: (TERMINALS, NUMBERS, NUMBERS, HONORS),
}


def suits(players: int) -> tuple[Suit, ...]:
    """The m, p, s and z suits of a game."""
    if players not in SUITS_BY_PLAYERS:
        raise InputError(f"players is {players!r}; it must be 3 or 4")
    return SUITS_BY_PLAYERS[players]


def tiles_in_play(players: int) -> list[int]:
    return [9 * index + rank for index, suit in enumerate(suits(players)) for rank in suit.ranks]


ORPHANS = tuple(9 * index + rank for index, suit in enumerate(suits(4)) for rank in suit.orphans)


def unseen_at_start(players: int) -> int:
    """The tiles outside a dealt hand of thirteen."""
    return COPIES * len(tiles_in_play(players)) - DEALT
