"""Mahjong hands as real files spell them, rewritten as mpsz.

Only the spelling is judged here. What is not understood is left in place, so that the mpsz
reader refuses it by name.
"""

from collections.abc import Callable, Mapping

import polars as pl

from handtables.support.names import unknown
from handtables.support.rewriting import (
    TEXT,
    respell,
    rewrite_one,
    rewrite_where,
    unlisted,
    whole_numbers,
)
from handtables.tiles.encoding import BY_TENHOU_ID, NAMES
from handtables.tiles.rules import COPIES, KINDS
from handtables.tiles.text import layouts
from handtables.tiles.text.names import NO_SUIT, read_names
from handtables.tiles.text.plain import PLAIN

_NUMBER = r"-?[0-9]+(?:\.0+)?"
_NUMBERS = rf"^(?:{_NUMBER}(?: +{_NUMBER})+|[0-9]{{{KINDS}}})$"

# In "7,123m" the 7 is some other cell, not a tile.
_NUMBER_CELL = r"""(?:^|[,\t])["' \[]*[0-9]+["' ]*[,\t]"""
_NUMBER_BESIDE_TILES = f"{_NUMBER_CELL}.*[mpszMPSZ萬万筒索]"


def _read_counts(frame: pl.DataFrame) -> pl.DataFrame:
    # Here, so that a mistyped hand is refused without waiting for NumPy.
    import numpy as np

    from handtables.tiles.shanten.targets import hand_keys
    from handtables.tiles.text.writing import hand_texts

    packed = TEXT.str.replace_all("[0-9]", "${0} ")
    spaced = pl.when(TEXT.str.contains(" ")).then(TEXT).otherwise(packed)
    numbers = frame.select(whole_numbers(spaced)).to_series()
    is_counts = numbers.list.len() == KINDS
    counts = np.zeros((len(frame), KINDS), np.int64)
    listed = numbers.filter(is_counts).list.to_array(KINDS).explode().fill_null(-1)
    counts[is_counts.to_numpy()] = listed.to_numpy().reshape(-1, KINDS)
    outside = pl.Series(np.any((counts < 0) | (counts > COPIES), axis=1))
    keys = hand_keys(counts.clip(0, COPIES).astype(np.uint8))
    return pl.select(
        text=hand_texts(keys),
        cause=pl.when(~is_counts)
        .then(
            pl.lit(
                f"is a list of numbers, but not {KINDS} counts; for tile ids, "
                "give annotate --notation ids34 or --notation ids136"
            )
        )
        .when(outside)
        .then(pl.lit(f"has a count outside 0 to {COPIES}")),
    )


def _read_spelling(frame: pl.DataFrame) -> pl.DataFrame:
    for is_laid_out, read in layouts.LAYOUTS:
        frame = rewrite_where(frame, is_laid_out, read)
    loose = TEXT.str.contains(_NUMBER_BESIDE_TILES)
    frame = frame.select(unlisted(TEXT), cause=pl.when(loose).then(pl.lit(NO_SUIT)))
    frame = rewrite_where(frame, ~TEXT.str.contains(_NUMBERS), read_names)
    return rewrite_where(frame, TEXT.str.contains(_NUMBERS), _read_counts)


def _read_ids(frame: pl.DataFrame, by_id: Mapping[int, int]) -> pl.DataFrame:
    names = {number: NAMES[tile] for number, tile in by_id.items()}
    ids = pl.col("ids")
    tiles = ids.list.eval(pl.element().replace_strict(names, default=None, return_dtype=pl.String))
    frame = frame.select(ids=whole_numbers(unlisted(TEXT)))
    repeats = ids.list.n_unique() < ids.list.len() if len(names) > KINDS else pl.lit(False)
    return frame.with_columns(text=tiles.list.join("", ignore_nulls=False)).select(
        TEXT,
        cause=pl.when(TEXT.is_null())
        .then(pl.lit(f"is not a list of tile ids from 0 to {len(names) - 1}"))
        .when(repeats)
        .then(pl.lit(f"has an id twice; each of the {len(names)} is one tile")),
    )


NOTATIONS: dict[str, Callable[[pl.DataFrame], pl.DataFrame]] = {
    "auto": lambda frame: rewrite_where(frame, ~TEXT.str.contains(PLAIN), _read_spelling),
    "ids34": lambda frame: _read_ids(frame, {kind: kind for kind in range(KINDS)}),
    "ids136": lambda frame: _read_ids(frame, BY_TENHOU_ID),
}


def mpsz_column(texts: pl.Series, notation: str = "auto") -> pl.DataFrame:
    """Columns `text`, in mpsz, and `cause`, which says why a row could not be rewritten."""
    if notation not in NOTATIONS:
        raise unknown("mahjong notation", notation, NOTATIONS)
    return respell(texts, NOTATIONS[notation])


def to_mpsz(text: str, notation: str = "auto") -> str:
    """One hand, or one set of seen tiles, in mpsz."""
    return rewrite_one(text, lambda texts: mpsz_column(texts, notation))
