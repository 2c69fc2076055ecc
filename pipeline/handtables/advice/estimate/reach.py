"""The sorts of complete hand whose reach is counted, and the room that counting takes."""

import numpy as np

from handtables.advice.outlook import outlooks
from handtables.support.lanes import LANES
from handtables.tiles.rules import COPIES, KINDS, MELDS

# The lanes. One with han has a factor for each, and an open one for each triplet to call.
CLOSED, CLOSED_HAN, WIDE, ALL_RUNS, OPEN, OPEN_HAN, SIMPLES, ALL_TRIPLETS = range(LANES)
# The rows that are counted for a hand.
ANY, NO_VALUE, FLUSH, THREE_COLOURS, STRAIGHT, OUTSIDE, SEVEN_PAIRS, THIRTEEN_ORPHANS = SUMS = (
    range(8)
)
# The rows of factors that follow those of each kind and number of copies.
LEVELS = COPIES + 1
FACTORS = range(KINDS * LEVELS, KINDS * LEVELS + 8)
RUN, TWIN_RUNS, TRIPLET, RED, PON, HONOUR_PON, CHANCE, ONE = FACTORS
# A suit has a row for each share: 2 * melds + pair. A state adds the runs begun one and two back.
SHARES, BEGUN = 2 * (MELDS + 1), 3
STATES = BEGUN * BEGUN * SHARES
# The hands of one decision share most of their suits, so this many are remembered.
KNOWN_SUITS = 256

REACH = np.dtype(
    [
        ("serial", "i8"),  # it counts the decisions
        ("marks", "i8", KNOWN_SUITS),
        ("known", *outlooks(KNOWN_SUITS, SHARES)),
        ("factors", *outlooks(ONE + 1)),
        ("weights", *outlooks(LEVELS)),
        ("states", *outlooks(2, STATES)),
        ("suits", *outlooks(6, SHARES)),  # the four, and then two and three of them together
        ("sums", *outlooks(len(SUMS))),
    ]
)
