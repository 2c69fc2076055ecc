"""Each tile's chance to be what a ready hand waits on: count the waits, then weigh them.

    mass(w) = ways(w) * the weights of the signs that w shows      0 if w would be furiten
    chance(tile) = sum of mass(w) over the w that win on it / sum of mass(w) * the tile's own signs

ways(w) counts how the unseen tiles can make up the wait w. A wait, or a tile, shows a sign where
the sign's pattern for it meets one of the masks of the evidence.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.game.opponents.reading import Evidence, Seen
from handtables.tiles import rules
from handtables.tiles.encoding import EAST_TILE
from handtables.tiles.hand import Tiles
from handtables.tiles.rules import COPIES, KINDS, MELDS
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

    `source` is a field of the evidence, or the kinds with one copy or more in sight (`shown`) or
    two (`scarce`). A wait whose tiles lie in other hands has had less chance to be won on already.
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
    shown = (own.shape in (sign.shapes or [""]) and sign.pattern(own) for own in (*WAITS, *tiles))
    return list(map(int, shown))  # type: ignore[arg-type]


# The pairs of a wait or tile and a sign that it can show, by wait. Each has at least one.
_EVERY_PATTERN = np.array(list(map(patterns_of, SIGNS))).T
WAIT_OF, SIGN_OF = _EVERY_PATTERN.nonzero()
_PATTERNS, _FIRST_PAIRS = _EVERY_PATTERN[WAIT_OF, SIGN_OF], np.unique(WAIT_OF, True)[1]
# The place of each pair's source, once `counted` has put these two before the evidence.
_SOURCES = np.array([("shown", "scarce", *Evidence._fields).index(own.source) for own in SIGNS])[
    SIGN_OF
]
_WIN_MASKS = np.array([wait.wins for wait in WAITS])
WINS = (_WIN_MASKS[:, None] >> np.arange(KINDS) & 1).astype(float)
# A wait that holds fewer than two tiles has, for the rest, a place with one way.
_ONE, _OTHER = np.array([(*wait.held, KINDS, KINDS)[:2] for wait in WAITS]).T
_IS_PAIR, _IS_SINGLE, _IS_THIRTEEN = (
    np.array([wait.shape == shape for wait in WAITS]) for shape in (PAIR, SINGLE, THIRTEEN)
)
# What rules a wait out: a safe kind that it wins on, an orphan that is gone, and melds.
_OTHER_ORPHANS = np.where(_IS_THIRTEEN, ORPHANS & ~_WIN_MASKS, 0)
_MOST_MELDS = np.where(_IS_THIRTEEN, 0, MELDS - ~_IS_SINGLE)
_BITS = 1 << np.arange(KINDS)
# The unseen copies of a kind that is gone, shown or scarce.
_AT_MOST = np.array([[0], [COPIES - 1], [COPIES - 2]])


def facts_of(seat: Seen, dora: Tiles) -> tuple[int, ...]:
    """A row for `counted`: the safe kinds, the number of melds and the evidence."""
    return seat.safe, len(seat.melds), *seat.evidence(dora)


def facts_now_and_later(seat: Seen, dora: Tiles) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """What it has let go by tells nothing once its hand has changed."""
    evidence, melds = seat.evidence(dora), len(seat.melds)
    now, later = (seat.safe, melds, *evidence), evidence._replace(last=0, before=0, stale=0)
    return now, now if seat.in_riichi else (seat.river, melds, *later)


def counted(facts: Words, unseen: Words) -> tuple[Floats, NDArray[np.bool_]]:
    """The ways as [row, wait], and whether each row shows each pair of a wait and a sign."""
    by_unseen, sources, copies = (
        (unseen[:, None] <= _AT_MOST) @ _BITS,
        facts.copy(),
        np.ones((len(unseen), KINDS + 1)),
    )
    sources[:, :2], copies[:, :KINDS] = by_unseen[:, 1:], unseen
    is_possible = facts[:, :1] & _WIN_MASKS | by_unseen[:, :1] & _OTHER_ORPHANS == 0
    ways = copies.take(_ONE, 1) * (copies.take(_OTHER, 1) - _IS_PAIR)
    is_shown = (sources.take(_SOURCES, 1) & _PATTERNS).astype(bool)
    return ways * (is_possible & (facts[:, 1:2] <= _MOST_MELDS)), is_shown


def weighed(ways: Floats, is_shown: NDArray[np.bool_], logs: Floats) -> tuple[Floats, Floats]:
    """Each wait's share, and each tile's own factor. `logs` are the weights', as [row, sign]."""
    factors = np.exp(np.add.reduceat(logs.take(SIGN_OF, 1) * is_shown, _FIRST_PAIRS, 1))
    mass = ways * factors[:, : len(WAITS)]
    return mass / np.maximum(mass.sum(1, keepdims=True), 1e-300), factors[:, len(WAITS) :]


def chances(facts: Words, unseen: Words, weights: Floats) -> Floats:
    """As [row, kind]. `unseen` has a row for each row of facts, or one for all."""
    shares, factors = weighed(*counted(facts, unseen), np.log(weights))
    found: Floats = np.minimum(shares @ WINS * factors, 1)
    return found
