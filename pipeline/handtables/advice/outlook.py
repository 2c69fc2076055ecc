"""An *outlook* is a row of eight figures, all of them means over the ways in which a round can end.

Every choice takes the outlook with the higher merit.
"""

import numpy as np

from handtables.support.lanes import LANES
from handtables.tiles.scoring.yaku import YAKUMAN

# After the merit: the changes of the final rank and of the score; the chance to win, and the points
# won; the chances to deal in, to fold, and to be ready at an exhaustive draw.
MERIT, RANK, POINTS, WIN, WON, DEAL_IN, FOLDS, TENPAI = range(LANES)
HOPELESS = -1e12

# Each later figure has two cases: the table as it is, and after another seat's new riichi.
AS_IT_IS, NEW_RIICHI = CASES = range(2)
# A fold's *exposure* is how many mean draws' risk it takes in each case. The last figure is the
# hand's factor on the usual exposure.
USUAL, EXPOSURES = len(CASES), len(CASES) + 1
# Some also depend on whether the seat itself has declared.
UNDECLARED, DECLARED = range(2)
# How the seat holds a ready hand: silent, in riichi, or in riichi with ippatsu.
SILENT, IN_RIICHI, WITH_IPPATSU = HOLDS = range(3)

# The han of the seat's wins go up to a counted yakuman, then one and two real ones. Their fu go by
# tens, with seven pairs first.
HANS, FU_PLACES = YAKUMAN + 3, 12


def outlooks(*shape: int) -> tuple[str, int]:
    """The type of a record's field that has so many, one after another."""
    return "f4", int(np.prod(shape, dtype=int)) * LANES
