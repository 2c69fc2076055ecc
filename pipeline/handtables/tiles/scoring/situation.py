"""The facts of a win beside its tiles, each read from whatever a caller or a file holds."""

from collections.abc import Callable
from functools import partial

from handtables.errors import InputError
from handtables.support.numbers import whole_number
from handtables.tiles.rules import COPIES
from handtables.tiles.scoring.rule_sets import YES_OR_NO

WIND_LETTERS = "ESWN"
WIND_NAMES = {
    name: place
    for place, names in enumerate(
        ("e east 東 1z", "s south 南 2z", "w west 西 3z", "n north 北 4z")
    )
    for name in names.split()
}
WINNING_EXAMPLE = "234m567p34588s [555z]"
MOST_COUNTERS = 1000
MOST_INDICATORS = 5


def _flag(name: str, value: object) -> int:
    if (text := str(value).strip().lower()) not in YES_OR_NO:
        raise InputError(f"{name} is {text[:40]!r}; it must be true or false")
    return YES_OR_NO[text]


def wind(name: str, value: object) -> int:
    """From 0 for East."""
    if (text := str(value).strip()).lower() not in WIND_NAMES:
        raise InputError(f"{name} is {text[:40]!r}; it must be E, S, W or N")
    return WIND_NAMES[text.lower()]


FLAGS = (
    "tsumo",
    "riichi",
    "double_riichi",
    "ippatsu",
    "haitei",
    "rinshan",
    "chankan",
    "first_draw",
)
# The reader and the default of each fact, in the order of the kernel's rows.
FACTS: dict[str, tuple[Callable[[str, object], int], object]] = {
    **dict.fromkeys(FLAGS, (_flag, False)),
    "seat": (wind, "S"),
    "round": (wind, "E"),
    "norths": (partial(whole_number, lowest=0, highest=COPIES), 0),
    "counters": (partial(whole_number, lowest=0, highest=MOST_COUNTERS), 0),
    "sticks": (partial(whole_number, lowest=0, highest=MOST_COUNTERS), 0),
    "players": (partial(whole_number, lowest=3, highest=4), 4),
}
TILE_LISTS = ("hand", "win", "indicators", "ura_indicators")
# In the order of SQL's `hand_score`.
ARGUMENTS = (
    "hand",
    "win",
    *FLAGS,
    "seat",
    "round",
    *TILE_LISTS[2:],
    "norths",
    "counters",
    "players",
    "rules",
    "sticks",
)
