"""The table as the model reads it from one seat. A set of kinds is a mask."""

import numpy as np

from handtables.advice.placement import PLACEMENT
from handtables.tiles.rules import KINDS, tiles_in_play
from handtables.tiles.scoring.rule_sets import RULES
from handtables.tiles.scoring.yaku import CHARACTERS

STATES = ("quiet", "melds", "riichi")
QUIET_STATE, OPEN_STATE, RIICHI_STATE = range(len(STATES))
SUITS = tuple(CHARACTERS << 9 * suit for suit in range(3))
# By the number of players.
KINDS_IN_PLAY = (0, 0, 0, len(tiles_in_play(3)), len(tiles_in_play(4)))
# So many discards are early ones.
EARLY = 6

# The masks that tell of a seat's wait. Discards after a riichi tell nothing.
CLUES = (
    "always",
    "shown",  # the kinds of which the viewer sees a copy
    "scarce",  # or two
    "dora",
    "chosen",  # its discards
    "early",
    "last",  # the riichi tile, or else its latest discard from the hand
    "before",  # its discard from the hand before that
    "hoarded",  # the suits of which it has discarded nothing
    "stale",  # what has been discarded since its hand last changed
    "flush",  # the suit and the honours, if it looks like a flush
    "outside",  # the other suits then
    "barred",  # the terminals and honours, if all simples looks like its only yaku
    "needed",  # its value tiles, if it is open and shows none
    "triplets",  # every kind, if it shows only triplets, and several
)
(ALWAYS, SHOWN, SCARCE, DORA, CHOSEN, EARLY_ONES, LAST, BEFORE) = range(8)
(HOARDED, STALE, FLUSH, OUTSIDE, BARRED, NEEDED, TRIPLETS) = range(8, len(CLUES))

# What everyone can see of one seat.
SEAT = np.dtype(
    [
        ("clues", "i8", len(CLUES)),
        ("river", "i8"),
        ("passed", "i8"),
        ("values", "i8"),  # its value tiles
        ("unanswered", "i8"),  # the others' discards since its last
        ("state", "i8"),
        ("is_dealer", "i8"),
        ("melds", "i8"),
        ("calls", "i8"),
        ("melded", "i8"),
        ("triplets", "i8"),  # among its melds, with its kans
        ("kans", "i8"),
        ("value_han", "i8"),  # of those triplets
        ("run_han", "i8"),  # of a straight, or three colours
        ("dora", "i8"),  # in its melds, with its norths
        ("turns", "i8"),
        ("choices", "i8"),  # its listed discards up to any riichi
        ("thrown_back", "i8"),  # its discards since the last from the hand
        ("ippatsu", "i8"),
    ]
)

VIEW = np.dtype(
    [
        ("seats", SEAT, 4),  # in the order of play, from the viewer
        ("unseen", "i8", KINDS),
        ("held", "i8", KINDS),
        ("listed", "f8"),  # the share of the round's discards that are in sight
        ("dora", "i8", KINDS),  # the han of each copy
        ("red", "f4", KINDS),  # the chance that an unseen copy is red
        ("scores", "i8", 4),  # by seat number, as are `seat` and `dealer`
        *((name, "i8") for name in ("seat", "dealer", "players", "round_wind", "last_wind")),
        *((name, "i8") for name in ("counters", "sticks", "indicators", "dora_kinds")),
        *((name, "i8") for name in ("unseen_total", "has_scores", "has_riichi", "may_declare")),
        ("is_double", "i8"),  # whether the viewer's riichi is
        ("may_win", "i8"),  # whether the viewer may now
        ("placement", PLACEMENT),  # zeros for none
        ("rules", RULES),
    ],
    align=True,
)
