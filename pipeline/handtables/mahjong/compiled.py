"""Shanten, accepted tiles and discards inside your own `@njit` function.

Each takes what `load` gave, then one hand as an array of 34 counts. None raises: a bad hand is
marked, as with `on_error="mark"`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from handtables.mahjong import lookups
from handtables.store.folder import Location, folder_path
from handtables.support.jit import for_users
from handtables.tiles.rules import KINDS
from handtables.tiles.shanten import arrays_kernel
from handtables.tiles.shanten.answers import Discards
from handtables.tiles.shanten.arrays_kernel import Lookups
from handtables.tiles.shanten.lookup_kernel import Summaries
from handtables.tiles.shanten.ukeire_kernel import Masks

__all__ = ["accepted", "discards", "load", "shanten"]


# One flat tuple, since numba's parallel loops take no tuple inside a tuple.
Loaded = tuple[Any, ...]
FIRST_MASK = len(Summaries._fields)


def load(players: int = 4, tables: Location = None) -> Loaded:
    """The tables of a game. Call this in Python, and pass the result into your function."""
    summaries, masks = lookups.both(folder_path(tables), players)
    return (*summaries, *masks)


# Not a step, which would hand back the arrays without counting the references to them.
@for_users
def _lookups(loaded: Loaded) -> Lookups:
    return Lookups(Summaries(*loaded[:FIRST_MASK]), Masks(*loaded[FIRST_MASK:]))


@for_users
def shanten(loaded: Loaded, hand: NDArray[Any]) -> int:
    return arrays_kernel.shanten_of_one(_lookups(loaded).summaries, hand)


@for_users
def accepted(loaded: Loaded, hand: NDArray[Any]) -> NDArray[np.bool_]:
    out = np.empty(KINDS, np.bool_)
    arrays_kernel.accepted_of_one(_lookups(loaded), hand, out)
    return out


@for_users
def discards(loaded: Loaded, hand: NDArray[Any], seen: NDArray[Any] | None = None) -> Discards:
    a, b, c = np.empty(KINDS, np.int8), np.empty(KINDS, np.int16), np.empty(KINDS, np.int64)
    if seen is None:
        arrays_kernel.discards_of_one(_lookups(loaded), hand, np.zeros(KINDS, np.uint8), a, b, c)
    else:
        arrays_kernel.discards_of_one(_lookups(loaded), hand, seen, a, b, c)
    return Discards(a, b, c)
