"""A hand of the search, as one record. A set of kinds is a mask."""

import numpy as np

SEARCHED, ESTIMATED, LEFT_OUT = range(3)

HAND = np.dtype(
    [
        (name, "i8")
        for name in (
            *("m", "p", "s", "z", "once", "twice", "thrice", "four_times"),  # as in `Held`
            "melds",  # packed, as the scorer takes them
            "melded",  # their kinds
            "has_run",  # among those
            "is_open",
            "sets",  # the melds that it has yet to make
            "reds",  # the fives of which a concealed one is red
            "han",  # for its red fives, its norths and the dora in its melds
            # Since the position, and by whatever path: the kinds of which it has one or two fewer,
            # and one or two more;
            *("dropped", "dropped_again", "gained", "again"),
            "depth",  # and its draws and calls
            "upgrades",  # that it may yet take
            "role",  # searched, estimated or left out
            *("shanten", "accepted", "ukeire"),
            "promise",  # it rises with a dora, and with a step toward a yaku that is near
        )
    ]
)
