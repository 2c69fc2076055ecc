"""The estimate's small network: what it sees of a hand, and the typical hands that it weighs.

Its outputs, through a softmax, are the weights of a blend of the typical hands. The recurrence
solves those for the very table, so the network needs to know only the hand.
"""

from itertools import pairwise

import numpy as np

from handtables.support.lanes import LANES, Floats
from handtables.tiles.scoring.yaku import YAKUMAN

# A *reach* is in reach_kernel.py. That of a yaku is the root of its share of the whole.
FEATURES = np.dtype(
    [
        (name, "f4")
        for name in (
            *("reach", "closed", "closed_han", "wide", "all_runs", "open_han", "closed_or_pairs"),
            *("value_triplet", "value_han", "simples", "all_triplets", "flush", "flush_han"),
            *("open_yaku", "seven_pairs", "pairs_han", "pairs_wide", "orphans"),
            *("shanten", "one_shanten", "two_shanten", "three_shanten"),
            *("ukeire", "pon_copies", "chi_copies", "furiten_copies", "live_value_pons"),
            *("melds", "is_open", "has_value_triplet", "dora", "beside_dora", "lone_dora"),
            *("pairs", "honour_pairs", "value_pairs", "lone_values", "lone_honours"),
            *("lone_terminals", "lone_twos", "lone_middles", "two_sided", "twin_runs"),
            *("orphan_tiles", "off_suit", "outside_strays"),
            *("three_colours", "open_three_colours", "straight", "open_straight", "outside"),
            *("closed_flush", "closed_worth", "open_worth"),
            *("next_ukeire", "least_next", "wait", "wait_offered", "upgrades"),
            *(
                "exposure",
                "later_exposure",
                "may_upgrade",
                "draws",
                "spare_draws",
                "three_players",
                "is_facing",
            ),
        )
    ]
)
INPUTS = len(FEATURES.names or ())

# A series has a typical hand for each shanten from 0. It is open or closed, and has so many han
# without riichi. An open hand of 0 has no yaku, and can only be ready at an exhaustive draw.
SERIES = ((1, 0), (1, 1), (1, 2), (1, 5), (0, 0), (0, 2), (0, 5), (0, YAKUMAN))
SHANTENS = 5
# The last typical hand never wins.
NEVER = len(SERIES) * SHANTENS
TYPICAL = NEVER + 1
# The output that says how much it counts that the hand has other safe tiles than the typical ones.
OWN_SAFETY = TYPICAL
OUTPUTS = -(-(OWN_SAFETY + 1) // LANES) * LANES
WIDTHS = (INPUTS, 96, 48, OUTPUTS)
# Each layer has a row for each of its inputs, and then one of biases. All but the last are ReLU.
SHAPES = {f"layer_{n}": (ins + 1, outs) for n, (ins, outs) in enumerate(pairwise(WIDTHS), 1)}

Network = dict[str, Floats]


def input_names(layer: str) -> list[str]:
    units = [f"unit {number}" for number in range(SHAPES[layer][0] - 1)]
    return [*(FEATURES.names or () if layer == next(iter(SHAPES)) else units), "bias"]
