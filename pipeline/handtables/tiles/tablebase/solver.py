"""The chance to win of every hand of one size, a turn at a time from the last.

V(t) = V(t+1) + sum_i (4 - held_i) (W_i(t+1) - V(t+1)) / U(t)

A draw or a discard changes one part. So W is a maximum of whole rows and the sum a weighted sum of
rows, except in the longest suit, which is a gather. W is made one block at a time, and dropped.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, reduce
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from handtables.support.jit import in_parallel
from handtables.support.lanes import LANES
from handtables.tiles.rules import COPIES, FULL_HAND, TURNS, tiles_in_play, unseen_at_start
from handtables.tiles.tablebase import parts
from handtables.tiles.tablebase import solver_kernel as kernels
from handtables.tiles.tablebase.blocks import Block, Classes, blocks, blocks_with, rows_with
from handtables.tiles.tablebase.solver_kernel import Forms, Places, Values

# Cells that one thread takes at a time.
CHUNK = 1 << 20


def _by_rows(work: Callable[[slice], None], block: Block) -> None:
    in_parallel(work, block.height, LANES * (CHUNK // (LANES * block.width) + 1))


def _moved(block: Block, axis: int, more: int) -> tuple[Block, Classes]:
    """Where each row goes when a part of its rest draws (1) or discards (-1): [row, tile]."""
    part, sizes = block.parts[axis], list(block.sizes)
    classes = [own[:, None] for own in block.rest]
    classes[axis] = (part.drawn if more > 0 else part.discarded)[block.rest[axis]]
    sizes[axis] += more
    if sizes[1] > sizes[2]:
        sizes[1:3], classes[1:3] = sizes[2:0:-1], classes[2:0:-1]
    other = Block(block.players, *sizes)
    return other, other.row(*classes).astype(np.int64)


def _packed(starts: Places, is_real: NDArray[np.bool_], at_once: int) -> tuple[Places, Places]:
    """Each row's real moves first, in whole groups, and the order that did it.

    A group is filled with the row's first move, and one with no real move starts with -1.
    """
    counts = is_real.sum(axis=1, keepdims=True)
    slots = np.arange(-(-counts.max(initial=0) // at_once) * at_once)
    order = np.argsort(~is_real, axis=1, kind="stable")[:, slots.clip(max=starts.shape[1] - 1)]
    found = np.take_along_axis(starts, order, axis=1)
    filling = np.where(slots // at_once * at_once < counts, found[:, :1], -1)
    return np.ascontiguousarray(np.where(slots < counts, found, filling), np.int32), order


def _forms(block: Block) -> Forms:
    """For each row, the forms that a column could complete."""
    fitting = parts.SEVEN_PAIRS | parts.THIRTEEN_ORPHANS if sum(block.sizes) == FULL_HAND else 0
    if sorted(size % 3 for size in block.sizes) == [0, 0, 0, 2]:
        fitting |= parts.REGULAR
    own = (block.parts[axis].forms[block.rest[axis]] for axis in block.axes[:-1])
    return np.asarray(reduce(np.bitwise_and, own) & fitting, np.uint8)


@cache
def _suit_discards(size: int) -> Places:
    """[class, move], as places among lanes. A class with fewer moves repeats one."""
    discarded = parts.suit(size).discarded
    return _packed(LANES * discarded, discarded >= 0, min(size, kernels.RANKS))[0]


def _join_ties(values: Values, block: Block, adding: bool) -> None:
    """What was worked out for one of the longest suits holds for the others too, transposed."""
    width, plane = block.width, block.width**2

    def work(own: slice) -> None:
        cells = values[own.start * plane : own.stop * plane]
        kernels.join_two_ways(cells, width, adding, np.empty(LANES * width, np.float32))

    if block.ties == 2:
        in_parallel(work, block.height // width, CHUNK // plane + 1)
    elif block.ties == 3:
        rows = block.row(*np.indices([len(part) for part in block.parts[:3]]))
        kernels.join_three_ways(values, rows * width, adding)


@dataclass(frozen=True)
class Draws:
    """Those that lead from the rest of one block's rows into another block."""

    block: Block
    starts: Places
    live: Values


@dataclass(frozen=True)
class Discarding:
    """A block of hands that have drawn, with all that stays the same from turn to turn."""

    block: Block
    starts: Places
    forms: Forms
    draws: list[Draws]


class Solver:
    """`unseen` is for a wall that never shrinks."""

    def __init__(self, players: int, tiles: int, unseen: int | None = None) -> None:
        self.players, self.tiles, self.unseen = players, tiles, unseen
        own = blocks(players, tiles)
        ends = list(accumulate(block.height * block.width for block in own))
        self.cells = {b: slice(*span) for b, *span in zip(own, [0, *ends], ends, strict=False)}
        draws = self._draws()
        # Longest first: a block's draws into its longest suit start its sum.
        drawn = sorted(blocks(players, tiles + 1), key=lambda block: -block.long)
        self.plan = [Discarding(b, self._discards(b), _forms(b), draws.get(b, [])) for b in drawn]
        self.later, self.now = np.zeros((2, ends[-1]), np.float32)
        self.best = np.empty(max(block.height * block.width for block in drawn), np.float32)

    @staticmethod
    def memory(players: int, tiles: int) -> int:
        """In bytes."""
        own, drawn = ([b.height * b.width for b in blocks(players, n)] for n in (tiles, tiles + 1))
        return 4 * (2 * sum(own) + max(drawn))

    def _discards(self, block: Block) -> Places:
        starts, is_real = (
            [np.zeros((block.height, 1), np.int64)],
            [np.zeros((block.height, 1), bool)],
        )
        for axis in (axis for axis in block.axes[:-1] if block.sizes[axis]):
            other, rows = _moved(block, axis, -1)
            starts.append(self.cells[other].start + rows * block.width)
            is_real.append(block.parts[axis].discarded[block.rest[axis]] >= 0)
        return _packed(np.hstack(starts), np.hstack(is_real), kernels.DISCARDS_AT_ONCE)[0]

    def _draws(self) -> dict[Block, list[Draws]]:
        """By the block that they lead into. Those of a suit that ties for longest are mirrored."""
        found: dict[Block, list[Draws]] = {}
        for block in self.cells:
            moves: dict[Block, list[tuple[Classes, Values]]] = {}
            for axis in (a for a in block.axes[:-1] if a == 0 or block.sizes[a] < block.long):
                other, rows = _moved(block, axis, +1)
                moves.setdefault(other, []).append((rows, block.parts[axis].live[block.rest[axis]]))
            for other, own in moves.items():
                rows, live = (np.hstack(side) for side in zip(*own, strict=True))
                starts, order = _packed(rows * block.width, live > 0, kernels.DRAWS_AT_ONCE)
                is_real = np.arange(starts.shape[1]) < (live > 0).sum(axis=1, keepdims=True)
                live = np.ascontiguousarray(np.take_along_axis(live, order, axis=1) * is_real)
                found.setdefault(other, []).append(Draws(block, starts, live))
        return found

    def turns(self) -> Iterator[int]:
        """Solve each turn, the last first. `steps` gives the values of the one just named."""
        for turn in reversed(range(TURNS)):
            unseen = self.unseen or unseen_at_start(self.players) - turn
            for discarding in self.plan:
                if discarding.block.ties > 1:
                    self._value_tied(discarding)
                else:
                    self._value(discarding, unseen)
                for draws in discarding.draws:
                    self._draw(draws, unseen)
            self.later, self.now = self.now, self.later
            yield turn

    def _value(self, discarding: Discarding, unseen: int) -> None:
        """Fill `best`, and start the sum of the block that lacks a tile of its longest suit."""
        block = discarding.block
        narrower = Block(self.players, *block.sizes[:3], block.long - 1)
        before, now = self.later[self.cells[narrower]], self.now[self.cells[narrower]]
        live = COPIES * len(tiles_in_play(self.players)) - self.tiles
        suit = kernels.Longest(
            _suit_discards(block.long),
            LANES * narrower.parts[3].drawn,
            narrower.parts[3].live / np.float32(unseen),
            np.float32((1 - live / unseen) / narrower.ties),
        )

        def work(rows: slice) -> None:
            narrow = slice(rows.start * narrower.width, None)
            scratch = np.zeros((2, LANES * block.width), np.float32)
            rest = self._rest(discarding, rows)
            kernels.discard_and_draw(*rest, before[narrow], now[narrow], suit, scratch)

        _by_rows(work, block)
        _join_ties(now, narrower, adding=True)

    def _value_tied(self, discarding: Discarding) -> None:
        block = discarding.block
        _by_rows(lambda rows: kernels.discard_from_rest(*self._rest(discarding, rows)), block)
        _join_ties(self.best, block, adding=False)

    def _rest(
        self, discarding: Discarding, rows: slice
    ) -> tuple[Values, Values, Places, Forms, Forms]:
        best, own = self.best[rows.start * discarding.block.width :], discarding.block.parts[3]
        return best, self.later, discarding.starts[rows], discarding.forms[rows], own.forms

    def _draw(self, draws: Draws, unseen: int) -> None:
        now, width = self.now[self.cells[draws.block]], draws.block.width

        def work(rows: slice) -> None:
            chances, own = draws.live[rows] / np.float32(unseen), now[rows.start * width :]
            kernels.draw_into_rest(own, self.best, draws.starts[rows], chances, width)

        _by_rows(work, draws.block)

    def steps(self, keys: range, scale: int) -> NDArray[np.int32]:
        """The chances of these keys, in whole steps of 1 / `scale`."""
        out = np.empty(len(keys), np.int32)
        for block in blocks_with(self.players, self.tiles, keys):
            rows, places = rows_with(block, keys)
            values = self.later[self.cells[block]][rows.start * block.width :]
            owned = block.owned[rows].astype(np.int64)
            kernels.in_key_order(values, block.width, places, owned, scale, out)
        return out
