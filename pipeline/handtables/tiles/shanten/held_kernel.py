"""A hand that a search changes one tile at a time."""

from typing import NamedTuple

from handtables.support.jit import step
from handtables.tiles.shanten.lookup_kernel import Suits, with_copies


class Held(NamedTuple):
    """What the shanten tables need of some tiles: keys, and the kinds held at least so often."""

    keys: Suits
    once: int
    twice: int
    thrice: int
    four_times: int


@step
def with_kind(held: Held, kind: int) -> Held:
    """The kind joins the first mask that lacks it."""
    bit = 1 << kind
    return Held(
        with_copies(held.keys, kind, 1),
        held.once | bit,
        held.twice | held.once & bit,
        held.thrice | held.twice & bit,
        held.four_times | held.thrice & bit,
    )


@step
def without_kind(held: Held, kind: int) -> Held:
    """The kind leaves the last mask that has it."""
    others = ~(1 << kind)
    return Held(
        with_copies(held.keys, kind, -1),
        held.once & (others | held.twice),
        held.twice & (others | held.thrice),
        held.thrice & (others | held.four_times),
        held.four_times & others,
    )
