"""Mahjong hands as real files spell them, rewritten as mpsz.

Only the spelling is judged here. What is not understood is left in place, so that the mpsz
reader refuses it by name.
"""

from collections.abc import Callable

import numpy as np
import polars as pl

from handtables.errors import HandError, InputError
from handtables.support.names import unknown
from handtables.support.rewriting import TEXT, respell, rewrite_where, unlisted, whole_numbers
from handtables.tiles.rules import COPIES, KINDS, TILE_NAMES
from handtables.tiles.shanten.targets import hand_keys
from handtables.tiles.text.writing import hand_texts

_NO_SUIT = "has digits with no suit letter after them"
_GROUP = r"[0-9][0-9 ]*[mpszMPSZ] *"
_MELD = rf"\[ *(?:{_GROUP})+\] *"
# Brackets round the whole text make a list, so plain mpsz has a group outside them.
_PLAIN = rf"^ *(?:{_MELD})*{_GROUP}(?:{_GROUP}|{_MELD})*$"
_NUMBER = r"-?[0-9]+(?:\.0+)?"
_NUMBERS = rf"^(?:{_NUMBER}(?: +{_NUMBER})+|[0-9]{{{KINDS}}})$"

# Stands before a tile that has a name, so that loose digits cannot take its suit. It is white
# space to the user, and `unlisted` leaves none behind.
_NAMED = "\t"
_NAMED_TILE = f"{_NAMED}[0-9][mpsz]"
_DIGIT_BEFORE_A_NAME = f"[0-9] *{_NAMED}"
_SUIT_FIRST = "(?<suit>[mpszMPSZ])(?<digits>[0-9 ]*[0-9])"
_BETWEEN_GROUPS = r"[ \[\]]"
_MJAI_RED_FIVE = "(?i)5(?<suit>[mps])r"
# In "7,123m" the 7 is some other cell, not a tile.
_NUMBER_CELL = r"""(?:^|[,\t])["' \[]*[0-9]+["' ]*[,\t]"""
_NUMBER_BESIDE_TILES = f"{_NUMBER_CELL}.*[mpszMPSZ萬万筒索]"

_HONORS = TILE_NAMES[27:]
_KANJI_SUITS = {"萬": "m", "万": "m", "筒": "p", "索": "s"}
# The Unicode block runs winds, dragons (red, green, white), characters, bamboo, dots.
_UNICODE_ORDER = (*_HONORS[:4], *_HONORS[:3:-1], *TILE_NAMES[:9], *TILE_NAMES[18:27])
_SYMBOLS = {
    **{chr(0x1F000 + at): tile for at, tile in enumerate((*_UNICODE_ORDER, *TILE_NAMES[9:18]))},
    **dict(zip("東南西北白發中", _HONORS, strict=True)),
    "発": "6z",
    **{
        numeral + kanji: f"{rank}{suit}"
        for rank, numeral in enumerate("一二三四五六七八九", 1)
        for kanji, suit in _KANJI_SUITS.items()
    },
}
_MJAI_HONORS = dict(zip("ESWNPFC", _HONORS, strict=True))


def _named(tiles: dict[str, str]) -> dict[str, str]:
    return {name: _NAMED + tile for name, tile in tiles.items()}


def _symbols_named(text: pl.Expr) -> pl.Expr:
    """東, 一萬 and 🀇 become tiles, and the 萬 of 123萬 a suit."""
    return text.str.replace_many(_named(_SYMBOLS) | _KANJI_SUITS)


def _suits_last(text: pl.Expr) -> pl.Expr:
    """m123 becomes 123m, where every group has its suit first."""
    is_suit_first = text.str.contains(f"^(?:{_SUIT_FIRST}|{_BETWEEN_GROUPS}|{_NAMED_TILE})+$")
    swapped = text.str.replace_all(
        rf"(?<named>{_NAMED_TILE})|{_SUIT_FIRST}", "${named}${digits}${suit}"
    )
    return pl.when(is_suit_first).then(swapped).otherwise(text)


def _letters_named(text: pl.Expr) -> pl.Expr:
    """Straight after a digit, S and P are suits. Anywhere else they are South and white."""
    suits = {f"{rank}{suit}": f"{rank}{suit.lower()}" for rank in range(10) for suit in "SP"}
    return text.str.replace_many(suits | _named(_MJAI_HONORS))


def _red_fives_as_zero(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(_MJAI_RED_FIVE, "0${suit}")


def _read_names(frame: pl.DataFrame) -> pl.DataFrame:
    for step in (_symbols_named, _suits_last, _letters_named, _red_fives_as_zero):
        frame = frame.select(text=step(TEXT))
    return frame.select(
        TEXT.str.replace_many([" ", _NAMED], [""]),
        cause=pl.when(TEXT.str.contains(_DIGIT_BEFORE_A_NAME)).then(pl.lit(_NO_SUIT)),
    )


def _read_counts(frame: pl.DataFrame) -> pl.DataFrame:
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
    loose = TEXT.str.contains(_NUMBER_BESIDE_TILES)
    frame = frame.select(unlisted(TEXT), cause=pl.when(loose).then(pl.lit(_NO_SUIT)))
    frame = rewrite_where(frame, ~TEXT.str.contains(_NUMBERS), _read_names)
    return rewrite_where(frame, TEXT.str.contains(_NUMBERS), _read_counts)


def _read_ids(frame: pl.DataFrame, ids_per_kind: int) -> pl.DataFrame:
    names = {tile: TILE_NAMES[tile // ids_per_kind] for tile in range(KINDS * ids_per_kind)}
    ids = pl.col("ids")
    tiles = ids.list.eval(pl.element().replace_strict(names, default=None, return_dtype=pl.String))
    frame = frame.select(ids=whole_numbers(unlisted(TEXT)))
    repeats = ids.list.n_unique() < ids.list.len() if ids_per_kind == COPIES else pl.lit(False)
    return frame.with_columns(text=tiles.list.join("", ignore_nulls=False)).select(
        TEXT,
        cause=pl.when(TEXT.is_null())
        .then(pl.lit(f"is not a list of tile ids from 0 to {len(names) - 1}"))
        .when(repeats)
        .then(pl.lit(f"has an id twice; each of the {len(names)} is one tile")),
    )


NOTATIONS: dict[str, Callable[[pl.DataFrame], pl.DataFrame]] = {
    "auto": lambda frame: rewrite_where(frame, ~TEXT.str.contains(_PLAIN), _read_spelling),
    "ids34": lambda frame: _read_ids(frame, 1),
    "ids136": lambda frame: _read_ids(frame, COPIES),
}


def mpsz_column(texts: pl.Series, notation: str = "auto") -> pl.DataFrame:
    """Columns `text`, in mpsz, and `cause`, which says why a row could not be rewritten."""
    if notation not in NOTATIONS:
        raise unknown("mahjong notation", notation, NOTATIONS)
    return respell(texts, NOTATIONS[notation])


def to_mpsz(text: str, notation: str = "auto") -> str:
    """One hand, or one set of seen tiles, in mpsz."""
    try:
        column = pl.Series([text], dtype=pl.String)
    except UnicodeError:
        raise InputError(f"{text[:120]!a} is not UTF-8; write the hand in mpsz") from None
    mpsz, cause = mpsz_column(column, notation).row(0)
    if cause:
        raise HandError(text, cause)
    return str(mpsz)
