"""Columns of hands through the kernels."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from handtables.errors import HandError, InputError
from handtables.mahjong import lookups
from handtables.support.columns import Integers, Texts, read_hands
from handtables.support.forks import require_polars
from handtables.support.jit import in_parallel
from handtables.tiles.hand import MELD, Hand, read_counts, read_hand, tidy_meld
from handtables.tiles.rules import COPIES, FORMS, KINDS, MAX_HAND_TEXT, MAX_SEEN_TEXT, TILE_NAMES
from handtables.tiles.shanten import lookup_kernel, ukeire_kernel
from handtables.tiles.shanten.answers import REFUSED
from handtables.tiles.shanten.targets import hand_keys
from handtables.tiles.text import reading_kernel
from handtables.tiles.text.writing import hand_texts, tile_set_texts

Counts = NDArray[np.uint8]

# Rows whose counts fit in a core's cache together.
CHUNK = 1 << 13


def as_bytes(counts: Integers) -> Counts:
    """A copy in which every impossible count is five."""
    unsigned: Counts = counts.astype(f"u{counts.itemsize}", order="C")
    np.minimum(unsigned, COPIES + 1, out=unsigned)
    return unsigned.astype(np.uint8, copy=False)


def _beside(name: str, tiles: object, rows: int) -> Texts | None:
    if isinstance(tiles, str):
        return Texts.of(pa.repeat(tiles, rows)) if tiles else None
    with suppress(InputError):
        if isinstance(texts := read_hands(tiles), Texts) and len(texts) == rows:
            return texts
    raise InputError(f"{name} must be one mpsz string, or a column of one for each hand")


@dataclass(frozen=True)
class Batch:
    hands: Texts | Integers
    players: int
    seen: Texts | None
    river: Texts | None
    keep_red: bool

    @staticmethod
    def of(
        hands: object, players: int, seen: object = "", river: object = "", keep_red: bool = False
    ) -> "Batch":
        column = read_hands([hands] if isinstance(hands, str) else hands)
        if not isinstance(column, Texts) and column.shape[1] != KINDS:
            raise InputError(f"an array of hands has {KINDS} counts a row, not {column.shape[1]}")
        rows = len(column)
        return Batch(
            column, players, _beside("seen", seen, rows), _beside("river", river, rows), keep_red
        )

    def __len__(self) -> int:
        return len(self.hands)

    def counts(self, rows: slice) -> tuple[Counts, Counts]:
        """The concealed tiles, and the other visible ones. A bad row has an impossible count."""
        concealed, outside = np.zeros((2, rows.stop - rows.start, KINDS), np.uint8)
        if isinstance(self.hands, Texts):
            text = (self.hands.data, self.hands.offsets[rows.start :])
            reading_kernel.read_hands(*text, MAX_HAND_TEXT, self.players, concealed, outside)
        else:
            concealed = as_bytes(self.hands[rows])
        for visible in filter(None, (self.seen, self.river)):
            text = (visible.data, visible.offsets[rows.start :])
            reading_kernel.add_seen(*text, MAX_SEEN_TEXT, self.players, concealed, outside)
        return concealed, outside

    def red_discards(self, rows: slice) -> NDArray[np.int64]:
        """The fives that would be discarded red, where those are to be kept."""
        masks = np.zeros(rows.stop - rows.start, np.int64)
        if self.keep_red and isinstance(self.hands, Texts):
            text = (self.hands.data, self.hands.offsets[rows.start :], MAX_HAND_TEXT)
            reading_kernel.red_discards(*text, np.zeros((2, len(masks), KINDS), np.uint8), masks)
        return masks

    def hand(self, row: int) -> Hand | None:
        """One row through the plain reader, which raises a bad hand's cause. None if missing."""
        seen, river = ((column and column[row]) or "" for column in (self.seen, self.river))
        if not isinstance(self.hands, Texts):
            return read_counts(self.hands[row].tolist(), self.players, seen, river)
        text = self.hands[row]
        return None if text is None else read_hand(text, self.players, seen, river)

    def cause(self, row: int) -> str | None:
        try:
            self.hand(row)
        except HandError as error:
            return error.cause
        return None


def shanten(batch: Batch, folder: str) -> NDArray[np.int8]:
    """REFUSED for a bad row."""
    tables, out = lookups.summaries(folder, batch.players), np.empty(len(batch), np.int8)
    hands = batch.hands

    def look_up(rows: slice) -> None:
        counts = batch.counts(rows)[0] if isinstance(hands, Texts) else hands[rows]
        if counts.itemsize == 1 and counts.flags.c_contiguous:
            eights = np.ndarray((len(counts), KINDS - 7), "<i8", counts, strides=(KINDS, 1))
            lookup_kernel.shanten_of_bytes(counts.view(np.uint8), eights, tables, out[rows])
        else:
            lookup_kernel.shanten(counts, tables, out[rows])

    in_parallel(look_up, len(batch), 4 * CHUNK if isinstance(hands, Texts) else 16 * CHUNK)
    return out


def _canonical(batch: Batch, keys: NDArray[Any], is_good: NDArray[np.bool_]) -> pl.Series:
    texts = hand_texts(keys * is_good[:, None])
    if isinstance(batch.hands, Texts) and np.isin(batch.hands.data, list(b"[(")).any():
        given = pl.Series(batch.hands.array)
        is_open = given.str.contains(MELD.pattern).fill_null(False) & pl.Series(is_good)
        melds = given.filter(is_open).str.extract_all(MELD.pattern)
        spellings = {meld: tidy_meld(meld) for meld in melds.explode().drop_nulls().unique()}
        tidy = melds.list.eval(pl.element().replace(spellings)).list.sort().list.join(" ")
        texts = texts.scatter(is_open.arg_true(), texts.filter(is_open) + " " + tidy)
    return texts


def analyze(batch: Batch, folder: str) -> pl.DataFrame:
    require_polars("mahjong.analyze")
    tables, masks = lookups.both(folder, batch.players)
    out, keys = np.empty((6, len(batch)), np.int64), np.empty((len(batch), 4), np.int32)

    def look_up(rows: slice) -> None:
        concealed, outside = batch.counts(rows)
        found = np.empty((len(out), len(concealed)), np.int64)
        ukeire_kernel.analyze(concealed, outside, batch.red_discards(rows), tables, masks, found)
        out[:, rows], keys[rows] = found, hand_keys(concealed)

    in_parallel(look_up, len(batch), CHUNK)
    is_good = out[ukeire_kernel.REGULAR] != REFUSED
    bad_rows = np.flatnonzero(~is_good).tolist()
    errors = pl.repeat(None, len(batch), dtype=pl.String, eager=True).alias("error")
    forms = out[: len(FORMS)].astype(np.int8)
    answers = pl.DataFrame(
        {
            "mpsz": _canonical(batch, keys, is_good),
            "shanten": forms.min(axis=0),
            **{
                f"shanten_{form}": pl.Series(values).replace(REFUSED, None)
                for form, values in zip(FORMS, forms, strict=True)
            },
            "best_discard": pl.Series([None, *TILE_NAMES]).gather(out[ukeire_kernel.DISCARD] + 1),
            "accepted_tiles": tile_set_texts(out[ukeire_kernel.ACCEPTED]),
            "ukeire": out[ukeire_kernel.UKEIRE].astype(np.int16),
        }
    )
    if bad_rows:
        answers = answers.select(pl.when(pl.Series(is_good)).then(pl.all()).name.keep())
        errors.scatter(bad_rows, pl.Series([batch.cause(row) for row in bad_rows], dtype=pl.String))
    return answers.with_columns(errors)
