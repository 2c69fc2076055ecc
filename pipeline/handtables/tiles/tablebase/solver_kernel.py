"""One turn of the recurrence, a few rows of a block at a time.

`later` holds every block's values after this turn, `now` those at it, and `best` those of one block
that must discard. All are flat, and a row is known by where it starts.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from handtables.support.jit import kernel, step
from handtables.support.lanes import LANES, higher, load, plus, store, times, to_lanes, to_rows

Values = NDArray[np.float32]
Places = NDArray[np.integer[Any]]
Forms = NDArray[np.uint8]

# Rows are read several at a time, which keeps more of the memory's channels busy.
DISCARDS_AT_ONCE, DRAWS_AT_ONCE = 4, 3
RANKS = 9


class Longest(NamedTuple):
    """The moves within a block's longest suit, as places among lanes."""

    discarded: Places  # [class, move], for hands that have drawn
    drawn: Places  # [class, rank], for hands about to draw
    chances: Values  # [class, rank]
    kept: np.float32  # what a hand's own later value counts


@step
def _higher(one: np.float32, other: np.float32) -> np.float32:
    # Unlike max(), this compiles to one vector instruction.
    return one if one > other else other


@step
def _best_of_rest(best: Values, later: Values, starts: Places, forms: int, own: Forms) -> None:
    """One row: 1 for a complete hand, else the best discard outside the longest suit."""
    width = len(own)
    best[:width] = 0
    for at in range(0, len(starts), DISCARDS_AT_ONCE):
        if starts[at] < 0:
            break
        a, b = later[starts[at] :], later[starts[at + 1] :]
        c, d = later[starts[at + 2] :], later[starts[at + 3] :]
        for x in range(width):
            best[x] = _higher(best[x], _higher(_higher(a[x], b[x]), _higher(c[x], d[x])))
    for x in range(width if forms else 0):
        if forms & own[x]:
            best[x] = 1


@kernel
def discard_from_rest(
    best: Values, later: Values, starts: Places, forms: Forms, own: Forms
) -> None:
    for row in range(len(starts)):
        _best_of_rest(best[row * len(own) :], later, starts[row], forms[row], own)


@step
def _discard_in_lanes(best: Values, before: Values, discarded: Places) -> None:
    for x in range(len(discarded)):
        found = load(best, LANES * x)
        for move in range(discarded.shape[1]):
            found = higher(found, load(before, discarded[x, move]))
        store(best, LANES * x, found)


@step
def _draw_in_lanes(values: Values, best: Values, suit: Longest) -> None:
    for x in range(len(suit.drawn)):
        total = times(suit.kept, load(values, LANES * x))
        for rank in range(RANKS):
            total = plus(total, times(suit.chances[x, rank], load(best, suit.drawn[x, rank])))
        store(values, LANES * x, total)


@kernel
def discard_and_draw(
    best: Values,
    later: Values,
    starts: Places,
    forms: Forms,
    own: Forms,
    before: Values,
    now: Values,
    suit: Longest,
    scratch: Values,
) -> None:
    """Value rows whose longest suit stands alone, and start the rows that draw into that suit.

    Those are `before` and `now`. Eight rows are laid side by side, so that a gather is one load.
    """
    wide, narrow = len(own), len(suit.drawn)
    drawn, drawing = scratch[0], scratch[1]
    for first in range(0, len(starts), LANES):
        height = min(LANES, len(starts) - first)
        for row in range(first, first + height):
            _best_of_rest(best[row * wide :], later, starts[row], forms[row], own)
        to_lanes(best[first * wide :], height, wide, 0, drawn)
        to_lanes(before[first * narrow :], height, narrow, 0, drawing)
        _discard_in_lanes(drawn, drawing, suit.discarded)
        _draw_in_lanes(drawing, drawn, suit)
        to_rows(drawn, height, wide, 0, best[first * wide :])
        to_rows(drawing, height, narrow, 0, now[first * narrow :])


@kernel
def draw_into_rest(now: Values, best: Values, starts: Places, chances: Values, width: int) -> None:
    for row in range(len(starts)):
        total = now[row * width :]
        for at in range(0, starts.shape[1], DRAWS_AT_ONCE):
            p, q, r = chances[row, at], chances[row, at + 1], chances[row, at + 2]
            if p == 0:
                break
            a, b = best[starts[row, at] :], best[starts[row, at + 1] :]
            c = best[starts[row, at + 2] :]
            for x in range(width):
                total[x] += p * a[x] + q * b[x] + r * c[x]


@kernel
def join_two_ways(values: Values, width: int, adding: bool, scratch: Values) -> None:
    """Two suits are as long: a cell and the one with them swapped get their sum, or the higher."""
    whole = width - width % LANES
    for start in range(0, len(values), width * width):
        plane = values[start:]
        for top in range(0, whole, LANES):
            to_lanes(plane[top * width :], LANES, width, top, scratch)
            for y in range(top, width):
                across, down = load(scratch, LANES * y), load(plane, y * width + top)
                joined = plus(across, down) if adding else higher(across, down)
                store(scratch, LANES * y, joined)
                store(plane, y * width + top, joined)
            to_rows(scratch, LANES, width, top, plane[top * width :])
        for y in range(whole, width):
            for x in range(whole, y + 1):
                i, j = y * width + x, x * width + y
                plane[i] = plane[j] = plane[i] + plane[j] if adding else _higher(plane[i], plane[j])


@kernel
def join_three_ways(values: Values, cubes: Places, adding: bool) -> None:
    """The same for three suits. `cubes[honours, z, y]` is where a row starts."""
    for rows in cubes:
        for z in range(len(rows)):
            for y in range(z + 1):
                for x in range(y + 1):
                    i, j, k = rows[z, y] + x, rows[z, x] + y, rows[y, x] + z
                    a, b, c = values[i], values[j], values[k]
                    joined = a + b + c if adding else _higher(a, _higher(b, c))
                    values[i] = values[j] = values[k] = joined


@kernel
def in_key_order(
    values: Values, width: int, places: Places, owned: Places, scale: float, out: NDArray[np.int32]
) -> None:
    """Each row's own cells, as whole numbers, from its place in `out` on."""
    for row in range(len(places)):
        first, last = max(-places[row], 0), min(owned[row], len(out) - places[row])
        cells, steps = values[row * width + first :], out[places[row] + first :]
        for x in range(last - first):
            steps[x] = np.int32(cells[x] * np.float32(scale) + np.float32(0.5))
