"""A bot's one hand at a time, where every Python step costs as much as the look-up.

Each function takes the short way for good counts, and leaves all else to `arrays`.
"""

from collections.abc import Callable
from functools import cache, partial
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handtables.errors import InputError
from handtables.mahjong import arrays, lookups
from handtables.mahjong.arrays import Rows
from handtables.store.folder import folder_path
from handtables.support.columns import Texts
from handtables.support.jit import entry_point
from handtables.tiles.rules import KINDS, MAX_HAND_TEXT, suits
from handtables.tiles.shanten import arrays_kernel
from handtables.tiles.shanten.answers import REFUSED, Discards
from handtables.tiles.text import reading_kernel

NOTHING_SEEN = bytes(KINDS)
MODES = frozenset(("raise", "mark"))
# The type of one hand's counts: an array's dtype, or bytes.
Kind = Any


def _plain(hand: Any) -> tuple[Any, Kind]:
    """One hand's counts as a kernel takes them, and their kind. Else no kind."""
    if type(hand) is np.ndarray:
        return hand, hand.dtype if hand.ndim == 1 else None
    if type(hand) in (list, tuple) and len(hand) == KINDS:
        try:
            return bytes(hand), bytes
        except (TypeError, ValueError):
            pass
    return hand, None


@cache
def _ready(
    kernel: Callable[..., Any], players: int, tables: Any, *kinds: Kind
) -> Callable[..., Any]:
    """The kernel with its tables, for arguments of these kinds. It refuses any other kind."""
    if not all(kind is bytes or (kind is not None and _is_readable(kind)) for kind in kinds):
        return lambda *_: REFUSED if kernel is arrays_kernel.shanten_of_one else False
    load = lookups.summaries if kernel is arrays_kernel.shanten_of_one else lookups.both
    loaded = load(folder_path(tables), players)
    examples = (b"" if kind is bytes else np.empty(0, kind) for kind in kinds)
    return partial(entry_point(kernel, loaded, *examples), loaded)


def _is_readable(kind: np.dtype[Any]) -> bool:
    return kind.isnative and (kind.kind in "iub" or kind.char in "fd")


def _counts_of(hand: str, players: int) -> NDArray[np.uint8]:
    suits(players)
    counts = np.zeros((2, 1, KINDS), np.uint8)
    reading_kernel.read_hands(*Texts.buffers_of(hand), MAX_HAND_TEXT, players, counts[0], counts[1])
    concealed: NDArray[np.uint8] = counts[0, 0]
    return concealed


def shanten(hands: Any, players: int, tables: Any, on_error: str) -> Any:
    hand, kind = _plain(_counts_of(hands, players) if type(hands) is str else hands)
    found = _ready(arrays_kernel.shanten_of_one, players, tables, kind)(hand)
    if found != REFUSED and on_error in MODES:
        return found
    return arrays.shanten(Rows.of(hands, players, on_error), folder_path(tables))


def accepted(hands: Any, players: int, tables: Any, on_error: str) -> NDArray[np.bool_]:
    hand, kind = _plain(_counts_of(hands, players) if type(hands) is str else hands)
    out = np.empty(KINDS, bool)
    look_up = _ready(arrays_kernel.accepted_of_one, players, tables, kind, out.dtype)
    if look_up(hand, out) and on_error in MODES:
        return out
    return arrays.accepted(Rows.of(hands, players, on_error), folder_path(tables))


def discards(hands: Any, players: int, seen: Any, tables: Any, on_error: str) -> Discards:
    if type(players) is not int and not isinstance(players, Real):
        raise InputError("players must be 3 or 4. Pass seen tiles by name: seen=...")
    hand, kind = _plain(hands)
    is_unseen = seen is None or (type(seen) is str and not seen)
    visible, seen_kind = (NOTHING_SEEN, bytes) if is_unseen else _plain(seen)
    a, b, c = np.empty(KINDS, np.int8), np.empty(KINDS, np.int16), np.empty(KINDS, np.int64)
    kinds = (kind, seen_kind, a.dtype, b.dtype, c.dtype)
    look_up = _ready(arrays_kernel.discards_of_one, players, tables, *kinds)
    if look_up(hand, visible, a, b, c) and on_error in MODES:
        return Discards(a, b, c)
    return arrays.discards(Rows.of(hands, players, on_error, seen), folder_path(tables))
