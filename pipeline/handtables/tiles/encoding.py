"""A tile's one form inside, and its names in mpsz, mjai and Tenhou's logs.

A tile is a number. A plain one is its kind, from 0 to 33; the three red fives follow.
"""

from handtables.tiles.rules import COPIES, KINDS, TILE_NAMES

FIVES = (4, 13, 22)
EAST_TILE, NORTH_TILE = 27, 30
RED = KINDS
TILES = RED + len(FIVES)
# Stands for a tile that a player or a log does not see, and for no tile at all.
HIDDEN = TILES

NAMES = (*TILE_NAMES, "0m", "0p", "0s", "?")
MJAI_NAMES = (*TILE_NAMES[:EAST_TILE], *"ESWNPFC", "5mr", "5pr", "5sr", "?")
BY_NAME = {name: tile for tile, name in enumerate(NAMES)}
BY_MJAI_NAME = {name: tile for tile, name in enumerate(MJAI_NAMES)}

# Tenhou's XML numbers the 136 pieces. With red fives, each is the first piece of its kind.
BY_PLAIN_ID = {number: number // COPIES for number in range(COPIES * KINDS)}
BY_TENHOU_ID = BY_PLAIN_ID | {COPIES * five: RED + suit for suit, five in enumerate(FIVES)}
# Tenhou's JSON writes a suit and a rank as two digits, and the red fives as 51 to 53.
BY_TENHOU_CODE = {10 * (kind // 9 + 1) + kind % 9 + 1: kind for kind in range(KINDS)}
BY_TENHOU_CODE |= {51 + suit: RED + suit for suit in range(len(FIVES))}


def kind_of(tile: int) -> int:
    return tile if tile < RED else 9 * (tile - RED) + 4


def as_discarded(kind: int, only_red: int) -> int:
    """The tile that goes for this kind. `only_red` masks the fives that are held only red.

    Of equally good discards the lowest tile goes, so a red five goes last.
    """
    return kind + (only_red >> kind & 1) * (RED + kind // 9 - kind)


def name_of(tile: int | None) -> str | None:
    return None if tile is None else NAMES[tile]
