"""Shanten of the two special forms, from a hand's tallies: whole numbers, or arrays of them."""

from typing import Any

import numpy as np

PAIRS_NEEDED = 7


def seven_pairs(kinds: Any, pairs: Any) -> Any:
    return 13 - pairs - np.minimum(kinds, PAIRS_NEEDED)


def thirteen_orphans(orphan_kinds: Any, orphan_pairs: Any) -> Any:
    return 13 - orphan_kinds - np.minimum(orphan_pairs, 1)
