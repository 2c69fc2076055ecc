"""The other seats' threat now, and what they will do for the rest of the round."""

import numpy as np

from handtables.advice.opponents.course import MOST_STEPS
from handtables.advice.opponents.view import STATES
from handtables.advice.opponents.waits import MASSES
from handtables.advice.outlook import CASES, outlooks
from handtables.tiles.rules import KINDS

OTHERS = 3
# An opponent's hands: as it is now, as it develops, and in a riichi that it has yet to declare.
NOW, DEVELOPED, NEWLY_DECLARED = range(3)
THEIR_HANDS = 3 * OTHERS
# How one wins: on the seat's plain tile or dora, by self-draw, or from a third seat.
ON_PLAIN, ON_DORA, SELF_DRAWN, ON_A_THIRD_SEAT = range(4)
WAYS = ON_A_THIRD_SEAT + 1
# A drawn tile that is thrown back is among the safest third of the unseen tiles, and so on. In
# riichi it is any of them.
THIRDS = 3
FORCED, THROWS = THIRDS, THIRDS + 1
# Stands for a discard that the model does not name.
ANY_KIND, DISCARDS = KINDS, KINDS + 1

# Danger, as users get it. A row is an opponent, in the order of play.
DANGER = np.dtype(
    [
        ("ready", "f8", OTHERS),
        ("if_ready", "f8", (OTHERS, KINDS)),
        ("points", "f8", (OTHERS, KINDS)),
        ("counted", "f8", (OTHERS, KINDS + 1)),  # the points that its melds show; last, their mean
        ("masses", "f8", MASSES),  # room to weigh the waits
    ]
)

# A *harm* is the chance to deal in times the outlook of doing so, so it holds that chance too. A
# hand's number is its sort times OTHERS, plus its opponent.
THREATS = np.dtype(
    [
        ("danger", DANGER),
        ("waits", "f8", (THEIR_HANDS, KINDS)),  # the chance to win on a kind, if ready
        ("points", "f8", (THEIR_HANDS, WAYS)),
        ("wins", *outlooks(2, THEIR_HANDS, WAYS)),  # by whether the seat has declared
        ("harms", *outlooks(THEIR_HANDS, DISCARDS)),  # if ready; the last is that of a mean draw
        ("thrown", *outlooks(THEIR_HANDS, len(CASES), THROWS)),  # if ready
        ("ready", "f8", (MOST_STEPS, 2, len(CASES), THEIR_HANDS)),  # by step and the seat's riichi
        ("tenpai", "f8", (MOST_STEPS, 2, len(CASES), OTHERS)),  # at a draw, without that riichi
        ("parts", "f8", OTHERS),  # the chance that the next riichi is this opponent's
        ("declaring", "f8", (MOST_STEPS, 2)),  # the chances of a new riichi, added up
        ("drawn", "f8", KINDS),  # the weight of an unseen copy as a draw; their mean is 1
        ("shares", "f8", KINDS),  # of the draws
        # As a discard: to the hand of now or a later one, by the seat's state and suji.
        ("offered", "f8", (2, len(STATES), 2, KINDS)),
        ("offered_later", "f8", len(STATES)),  # the factor on that after a new riichi
        # From today's opponents and from a new riichi: each kind's risk a turn from now, over
        # that of a mean draw; and the kinds from the safest.
        ("risks", "f8", (len(CASES), KINDS)),
        ("safest", "i8", (len(CASES), KINDS)),
        ("keys", "i8", KINDS),  # room to sort them
    ]
)

# A *step* is the other seats' turns and then the seat's draw. The last one has no draw.
FORECAST = np.dtype(
    [
        ("steps", "i8"),
        ("draws", "f4", MOST_STEPS),  # the chance of one copy
        ("claims", "f4", (MOST_STEPS, 2, len(CASES))),  # of one weighted copy among the discards
        (
            "luck",
            "f4",
            (MOST_STEPS, 2),
        ),  # the share of the draws, and of the claims, with a han more
        ("new_riichi", "f4", (MOST_STEPS, 2)),  # its chance, by the seat's own riichi
        ("ends", "f4", (MOST_STEPS, 2, len(CASES))),  # the chance that another wins from elsewhere
        ("lasting", "f4", MOST_STEPS),  # the share of a fold's exposure that the round lasts for
        ("kept", "f4", (MOST_STEPS, len(CASES))),  # what today's tiles still tell of its exposure
        ("usual", "f4", (MOST_STEPS, len(CASES))),  # the usual exposure, times the rest
        ("stick", *outlooks(1)),  # what that of a new riichi adds to the seat's win
        ("ended", *outlooks(MOST_STEPS, 2, len(CASES))),  # `ends` times its outlook
        ("harms", *outlooks(MOST_STEPS, len(CASES), DISCARDS)),
        ("thrown", *outlooks(MOST_STEPS, len(CASES), THROWS)),
        (
            "exposed",
            *outlooks(MOST_STEPS, len(CASES)),
        ),  # a mean draw's: from today's, or new riichi
        ("exhausted", *outlooks(3, len(CASES))),  # for a hand not ready, ready, or in riichi
    ]
)
