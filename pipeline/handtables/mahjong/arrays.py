"""Shanten, accepted tiles and discards as arrays, for hands in any shape."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handtables.errors import HandError, InputError
from handtables.mahjong import batch, lookups
from handtables.mahjong.batch import CHUNK, Batch
from handtables.mahjong.counts import Array, numbers_in, whole_counts
from handtables.support.jit import in_parallel
from handtables.tiles.hand import counts, set_cause
from handtables.tiles.rules import KINDS
from handtables.tiles.shanten import arrays_kernel
from handtables.tiles.shanten.answers import REFUSED, Discards


@dataclass(frozen=True)
class Rows:
    """Hands laid out in rows, and the shape that their answers go back into."""

    batch: Batch
    shape: tuple[int, ...]
    seen: Array | None
    marks: bool

    @staticmethod
    def of(hands: Any, players: int, on_error: str, seen: Any = "") -> "Rows":
        if on_error not in ("raise", "mark"):
            raise InputError(f"on_error is {on_error!r}; it must be 'raise' or 'mark'")
        seen = "" if seen is None or (isinstance(seen, list | tuple) and not seen) else seen
        marks, numbers, visible = on_error == "mark", numbers_in(hands), numbers_in(seen)
        rows = (
            hands if numbers is None else whole_counts("hands", numbers, marks).reshape(-1, KINDS)
        )
        column = Batch.of(rows, players, seen if visible is None else "")
        shape: tuple[int, ...] = () if isinstance(hands, str) else (len(column),)
        if numbers is not None:
            shape = numbers.shape[:-1]
        if visible is not None:
            visible = whole_counts("seen", visible, marks)
            try:
                visible = np.broadcast_to(visible, (*shape, KINDS)).reshape(-1, KINDS)
            except ValueError:
                raise InputError(
                    f"seen has the shape {visible.shape}, which does not fit {(*shape, KINDS)}"
                ) from None
        return Rows(column, shape, visible, marks)

    def counts(self, rows: slice) -> tuple[Array, Array]:
        concealed, outside = self.batch.counts(rows)
        if self.seen is not None:
            outside += batch.as_bytes(self.seen[rows])
        return concealed, outside

    def shaped(self, answers: Array) -> Array:
        return answers.reshape((*self.shape, *answers.shape[1:]))

    def require(self, is_good: NDArray[np.bool_], wanted: str = "") -> None:
        """Raise the cause of the first bad row. `wanted` says which size of hand is asked for."""
        if self.marks or is_good.all():
            return
        row = int(is_good.argmin())
        place = ", ".join(map(str, np.unravel_index(row, self.shape))) if self.shape else ""
        place = place and (f"row {place}" if len(self.shape) == 1 else f"hands[{place}]")
        try:
            hand = self.batch.hand(row)
        except HandError as error:
            raise error.at(place) from None
        if hand is None:
            raise InputError(f"{place}: the hand is missing. Drop it, or pass on_error='mark'.")
        cause = None
        if self.seen is not None:
            seen, players = self.seen[row].tolist(), self.batch.players
            visible = np.add(seen, counts(hand.concealed + hand.outside), dtype=object).tolist()
            cause = set_cause(seen, players, " seen") or set_cause(
                visible, players, " with the seen tiles"
            )
        cause = cause or f"has {len(hand.concealed)} concealed tiles; {wanted}"
        raise HandError(str(hand), cause, place)


def shanten(rows: Rows, folder: str) -> int | NDArray[np.int8]:
    out = batch.shanten(rows.batch, folder)
    if len(out) and out.max() == REFUSED:
        rows.require(out != REFUSED)
    return rows.shaped(out) if rows.shape else int(out[0])


def accepted(rows: Rows, folder: str) -> NDArray[np.bool_]:
    tables, size = lookups.both(folder, rows.batch.players), len(rows.batch)
    out, is_good = np.empty((size, KINDS), bool), np.empty(size, bool)

    def look_up(part: slice) -> None:
        arrays_kernel.accepted(tables, rows.counts(part)[0], out[part], is_good[part])

    in_parallel(look_up, size, CHUNK)
    rows.require(is_good, "only a hand about to draw, of 3n+1, accepts tiles. Use discards()")
    return rows.shaped(out)


def discards(rows: Rows, folder: str) -> Discards:
    tables, size = lookups.both(folder, rows.batch.players), len(rows.batch)
    out = [np.empty((size, KINDS), kind) for kind in (np.int8, np.int16, np.int64)]
    is_good = np.empty(size, bool)

    def look_up(part: slice) -> None:
        shanten, ukeire, accepted = (column[part] for column in out)
        arrays_kernel.discards(tables, *rows.counts(part), shanten, ukeire, accepted, is_good[part])

    in_parallel(look_up, size, CHUNK)
    rows.require(is_good, "only a hand of 3n+2 must discard. Use accepted()")
    return Discards(*map(rows.shaped, out))
