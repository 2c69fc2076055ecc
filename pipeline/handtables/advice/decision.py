"""All that the kernels work on for one decision, as one record."""

import numpy as np

from handtables.advice.estimate.network import WIDTHS
from handtables.advice.estimate.reach import REACH
from handtables.advice.estimate.typical_kernel import READY_HAND
from handtables.advice.opponents.forecast import FORECAST, OTHERS, THREATS
from handtables.advice.opponents.view import VIEW
from handtables.advice.outlook import EXPOSURES, HOLDS, outlooks
from handtables.advice.parameters import VALUES
from handtables.advice.payoffs import PAYOFFS
from handtables.advice.search.hands import HAND
from handtables.game.legal_kernel import MOST_LEGAL
from handtables.game.state import TABLE
from handtables.tiles.rules import FULL_HAND, KINDS

MOST_OPTIONS, MOST_GROUPS = 128, 8
# The estimate learns hands of up to this shanten from a whole search, and further ones from one
# step of it. That step follows upgrades only once the hands that they lead to have been learnt.
NEAR = 2
TO_THE_END, ONE_STEP, ONE_STEP_WITH_UPGRADES = range(3)
NO_DISCARD = -1

# A legal move, the tile that then goes, and the hand that is left. A call has one for each tile.
OPTION = np.dtype(
    [
        ("move", "i8"),
        ("discard", "i8"),
        ("hand", HAND),
        ("distance", "i8"),  # as in `distance_of`
        ("is_near", "i8"),  # whether the effort allows it a search
        ("aim", "i8"),
        ("lacks_yaku", "i8"),
        ("aborts", "i8"),  # the round, unless its tile is won on
        ("is_double", "i8"),  # whether it stands only for a double riichi
        ("estimate", *outlooks(1)),
        ("outlooks", *outlooks(len(HOLDS))),  # once its discard has passed
    ]
)
# The options that have the same draws ahead of them: the discards or the pass, the calls, or a kan.
GROUP = np.dtype(
    [
        *((name, "i8") for name in ("first", "end")),
        ("before", "i8"),  # the other seats' turns until the seat draws
        ("unturned", "i8"),  # the indicators that it adds
        ("is_replaced", "i8"),  # whether that draw is a replacement
        ("aborts", "i8"),  # whether four kans end the round after the next tile
        ("is_double", "i8"),  # whether the seat's riichi is a double one
        ("against", "i8"),  # the distance of the pass that these calls are weighed against, or -1
    ]
)
# An action with its outlook. A riichi's `move` is its discard.
ROW = np.dtype(
    [
        *((name, "i8") for name in ("type", "move", "discard", "shanten", "accepted", "ukeire")),
        *((name, "i8") for name in ("aim", "lacks_yaku", "is_searched", "aborts")),
        ("risk", "f8"),
        ("outlook", *outlooks(1)),
    ]
)

DECISION = np.dtype(
    [
        # What is asked.
        ("legal", "i8", MOST_LEGAL),
        *((name, "i8") for name in ("legal_count", "farthest", "most_hands", "looks_ahead")),
        # What the seat sees.
        ("in_view", VIEW),
        *((name, "i8") for name in ("wall", "furiten", "is_declaring", "unturned", "is_double")),
        ("wins_early", "i8"),  # whether the first row is a win after which more hands are to come
        ("kind_order", "i8", KINDS),  # it settles ties, and renaming the suits leaves it as it is
        ("live", "i8", 3),  # each kind's unseen copies in binary: a mask for each digit
        ("hand", HAND),
        ("exposure", "f4", EXPOSURES),
        ("harms", *outlooks(OTHERS + 1, KINDS)),  # of a discard now: by opponent, and their sum
        ("never", *outlooks(1)),  # the outlook of a hand that never wins
        # What the model makes of it. Each seat keeps its payoffs for its next decision.
        ("parameters", VALUES),
        ("payoffs", PAYOFFS, 4),
        ("threats", THREATS),
        ("forecast", FORECAST),
        ("options", OPTION, MOST_OPTIONS),
        ("groups", GROUP, MOST_GROUPS),
        ("rows", ROW, 2 * MOST_LEGAL),
        *((name, "i8") for name in ("option_count", "group_count", "group", "row_count")),
        # Room to work in.
        ("table", TABLE),
        ("trials", HAND, FULL_HAND + 1),
        ("counts", "u1", KINDS),
        ("ready_hand", READY_HAND),
        ("reach", REACH),
        ("units", "f4", (2, max(WIDTHS))),
    ],
    align=True,
)
