"""A hand of the search as one record, and what the search knows of the table.

A set of kinds is a mask.
"""

import numpy as np

from handtables.game.advice.graph import TABLES
from handtables.game.opponents.reading import STATES
from handtables.tiles.rules import KINDS

# What the caller tells of a first hand, beside its concealed tiles.
TOLD = (
    "melds",  # packed, as the scorer takes them
    "melded",  # their kinds
    "runs",  # whether any is a run
    "is_open",
    "reds",  # the fives of which a concealed one is red
    "han",  # for its red fives, its norths and the dora in its melds
    "dropped",  # what it has discarded since the position
    "slack",  # the upgrades that it may yet take; -1 for a hand that is not searched
)
HAND = np.dtype(
    [(name, "i8") for name in TOLD]
    + [(name, "i8") for name in ("m", "p", "s", "z", "once", "twice", "thrice", "four_times")]
    # The melds that it has yet to make; the kinds that it has gained once and twice; its draws.
    + [(name, "i8") for name in ("sets", "gained", "again", "depth")]
    + [(name, "i8") for name in ("shanten", "accepted", "ukeire", "promise")]
)

SETTING = np.dtype(
    [(name, "i8") for name in ("dora_kinds", "values", "furiten", "unseen_total", "draws")]
    + [(name, "i8") for name in ("upgrade_depth", "most_nodes", "seat", "round")]
    + [(name, "?") for name in ("may_chi", "calls_freely", "open_tanyao", "may_declare")]
    + [
        ("unseen", "i8", KINDS),
        ("dora", "i8", KINDS),  # the han of each copy
        ("red", "f4", KINDS),  # the chance that an unseen copy is red
        ("drawn", "f4", KINDS),  # the weight of each unseen copy as a draw
        ("offered", "f4", (len(STATES), 2, KINDS)),  # as a discard, by the seat's state and by suji
        ("from_left", "f4"),  # the share of those that may be called for a run
        ("wider", "f4", (2, 8)),  # what later upgrades add to ukeire, as [is open, shanten]
        # At each table, the kinds from the safest, and each one's risk over that of a mean throw.
        ("safest", "i1", (len(TABLES), KINDS)),
        ("risks", "f4", (len(TABLES), KINDS)),
        # A fold needs its safest held tile with the first chance, and each next with the second.
        ("needed", "f4", 2),
    ],
    align=True,
)
