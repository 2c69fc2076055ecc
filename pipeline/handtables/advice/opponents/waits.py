"""The waits that a ready hand may have, and the signs that make each more or less likely."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.advice.opponents.view import CLUES
from handtables.tiles import rules
from handtables.tiles.encoding import EAST_TILE
from handtables.tiles.rules import KINDS, MELDS
from handtables.tiles.scoring.yaku import DRAGONS, HONORS, ONES, ORPHANS, TERMINALS

Floats = NDArray[np.float64]
Words = NDArray[np.int64]

TWO_SIDED, CLOSED, EDGE, PAIR, SINGLE = "two-sided", "closed", "edge", "pair", "single"
THIRTEEN = "thirteen orphans"
NARROW, ALIKE = (CLOSED, EDGE), (PAIR, SINGLE)
EVERY = (TWO_SIDED, *NARROW, *ALIKE)


def mask_of(kinds: Sequence[int]) -> int:
    return sum(1 << kind for kind in set(kinds))


class Wait(NamedTuple):
    shape: str
    held: tuple[int, ...]
    winning: tuple[int, ...]

    @property
    def holds(self) -> int:
        return mask_of(self.held)

    @property
    def wins(self) -> int:
        return mask_of(self.winning)

    def beside(self, *steps: int) -> int:
        """The other numbers of its suit that lie so far from a winning tile."""
        near = (
            kind + way * step
            for kind in self.winning
            for step in steps
            for way in (-1, 1)
            if kind < EAST_TILE and 0 <= kind % 9 + way * step < 9
        )
        return mask_of([*near]) & ~self.holds & ~self.wins


_FIRSTS = range(0, EAST_TILE, 9)
WAITS = (
    *(Wait(TWO_SIDED, (k, k + 1), (k - 1, k + 2)) for f in _FIRSTS for k in range(f + 1, f + 7)),
    *(Wait(CLOSED, (k - 1, k + 1), (k,)) for f in _FIRSTS for k in range(f + 1, f + 8)),
    *(Wait(EDGE, (f, f + 1), (f + 2,)) for f in _FIRSTS),
    *(Wait(EDGE, (f + 7, f + 8), (f + 6,)) for f in _FIRSTS),
    *(Wait(PAIR, (kind, kind), (kind,)) for kind in range(KINDS)),
    *(Wait(SINGLE, (kind,), (kind,)) for kind in range(KINDS)),
    *(Wait(THIRTEEN, (), (kind,)) for kind in rules.ORPHANS),
)


class Sign(NamedTuple):
    """One with no shapes is a sign of the tile itself.

    `source` is one of a seat's clues. The copies in sight are among those, since a wait whose tiles
    lie in other hands has had less chance to be won on already.
    """

    name: str
    shapes: tuple[str, ...]
    source: str = "always"
    pattern: Callable[[Wait], object] = lambda _: 1


def _on(kinds: int) -> Callable[[Wait], bool]:
    return lambda wait: bool(wait.wins & kinds)


# The one sign of a tile that a riichi can show.
AT_ONCE = "waits that a hand has at once"
_holds, _wins = (lambda wait: wait.holds), (lambda wait: wait.wins)
SIGNS = (
    *(Sign(shape, (shape,)) for shape in (*EVERY, THIRTEEN)),
    Sign("two-sided on a terminal", (TWO_SIDED,), pattern=_on(TERMINALS)),
    Sign("two-sided on 2 or 8", (TWO_SIDED,), pattern=_on(ONES << 1 | ONES << 7)),
    Sign("closed on 2 or 8", (CLOSED,), pattern=_on(ONES << 1 | ONES << 7)),
    Sign("pair of honours", (PAIR,), pattern=_on(HONORS)),
    Sign("pair of dragons", (PAIR,), pattern=_on(DRAGONS)),
    Sign("pair of terminals", (PAIR,), pattern=_on(TERMINALS)),
    Sign("single honour", (SINGLE,), pattern=_on(HONORS)),
    Sign("single terminal", (SINGLE,), pattern=_on(TERMINALS)),
    Sign("run that holds a dora", (TWO_SIDED, *NARROW), "dora", _holds),
    Sign("run that wins on a dora", (TWO_SIDED, *NARROW), "dora", _wins),
    Sign("pair or single dora", ALIKE, "dora", _wins),
    Sign("two-sided across a discard", (TWO_SIDED,), "chosen", _holds),
    Sign("two-sided across an early discard", (TWO_SIDED,), "early", _holds),
    Sign("two-sided across the last", (TWO_SIDED,), "last", _holds),
    Sign("two-sided across the one before", (TWO_SIDED,), "before", _holds),
    Sign("two-sided beside a discard", (TWO_SIDED,), "chosen", lambda wait: wait.beside(1)),
    Sign("narrow across a discard", NARROW, "chosen", _holds),
    Sign("narrow across an early discard", NARROW, "early", _holds),
    Sign("narrow across the last", NARROW, "last", _holds),
    Sign("narrow two from a discard", NARROW, "chosen", lambda wait: wait.beside(2)),
    Sign("narrow on suji", NARROW, "chosen", lambda wait: wait.beside(3)),
    Sign("narrow on suji of the last", NARROW, "last", lambda wait: wait.beside(3)),
    Sign("pair or single beside a discard", ALIKE, "chosen", lambda wait: wait.beside(1)),
    Sign("pair or single near an early discard", ALIKE, "early", lambda wait: wait.beside(1, 2)),
    Sign("pair or single near the last", ALIKE, "last", lambda wait: wait.beside(1, 2)),
    Sign("run on a tile in sight", (TWO_SIDED, *NARROW), "shown", _wins),
    Sign("run on a tile twice in sight", (TWO_SIDED, *NARROW), "scarce", _wins),
    Sign("pair or single of a tile in sight", ALIKE, "shown", _wins),
    Sign("single of a tile twice in sight", (SINGLE,), "scarce", _wins),
    Sign("in a hoarded suit", EVERY, "hoarded", _wins),
    Sign("passed since the hand changed", EVERY, "stale", _wins),
    Sign("outside a flush", EVERY, "outside", _wins),
    Sign("honour in a flush", ALIKE, "flush", lambda wait: wait.wins & HONORS),
    Sign("pair for its only yaku", (PAIR,), "needed", _wins),
    Sign("pair or single beside triplets", ALIKE, "triplets", _wins),
    Sign(AT_ONCE, ()),
    Sign("tile that breaks all simples", (), "barred", _wins),
)


def patterns_of(sign: Sign) -> list[int]:
    """For each wait, and then for each tile."""
    tiles = [Wait("", (), (kind,)) for kind in range(KINDS)]
    shown = (
        wait.shape in (sign.shapes or [""]) and sign.pattern(wait) for wait in (*WAITS, *tiles)
    )
    return list(map(int, shown))  # type: ignore[arg-type]


# The same for kernels. The pairs of a sign and a wait or tile that can show it go by sign.
WAIT_COUNT, SIGN_COUNT = len(WAITS), len(SIGNS)
# Their masses are followed by those of the tiles, and by room for counting the hands of each plan.
PLAN_ROOM = WAIT_COUNT + KINDS
MASSES = PLAN_ROOM + 2 * KINDS
_EVERY_PATTERN = np.array(list(map(patterns_of, SIGNS)))
_SIGN_OF, WAIT_OF = map(np.ascontiguousarray, _EVERY_PATTERN.nonzero())
PATTERNS, FIRST_PAIRS = (
    _EVERY_PATTERN[_SIGN_OF, WAIT_OF],
    _SIGN_OF.searchsorted(range(SIGN_COUNT + 1)),
)
CLUE_OF = np.array([CLUES.index(sign.source) for sign in SIGNS])
WINNING = np.array([wait.wins for wait in WAITS])
# The two tiles that a wait holds, with -1 for none.
HELD = np.array([(*wait.held, -1, -1)[:2] for wait in WAITS])
# Thirteen orphans needs each other orphan, and no meld. Only a single wait fits four melds.
NEEDS = np.array([ORPHANS & ~wait.wins if wait.shape == THIRTEEN else 0 for wait in WAITS])
MOST_MELDS = np.array([{THIRTEEN: 0, SINGLE: MELDS}.get(wait.shape, MELDS - 1) for wait in WAITS])
