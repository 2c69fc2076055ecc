"""Tiles that are written by name, picture or kanji, or with their suit first, rewritten as mpsz."""

import polars as pl

from handtables.support.rewriting import TEXT, rewrite_where
from handtables.tiles.encoding import EAST_TILE, MJAI_NAMES
from handtables.tiles.rules import KINDS, TILE_NAMES

NO_SUIT = "has digits with no suit letter after them"

# Stands before a tile that has a name, so that loose digits cannot take its suit. It is white
# space to the user, and `unlisted` leaves none behind.
_NAMED = "\t"
_NAMED_TILE = f"{_NAMED}[0-9][mpsz]"
_DIGIT_BEFORE_A_NAME = f"[0-9] *{_NAMED}"
_SUIT_FIRST = "(?<suit>[mpszMPSZ])(?<digits>[0-9 ]*[0-9])"
_BETWEEN_GROUPS = r"[ \[\]()]"
_RED_FIVES = ("(?i)5(?<suit>[mps])r", f"[rR赤](?<named>{_NAMED}?)5", "5(?<suit>[mps]?)[rR赤]")
_NUMERALS, _CIRCLED = "一二三四五六七八九", "①②③④⑤⑥⑦⑧⑨"
_SUIT_MARK = "[mpsMPS萬万筒索]"

_HONORS = TILE_NAMES[27:]
_KANJI_SUITS = {"萬": "m", "万": "m", "筒": "p", "索": "s"}
# The Unicode block runs winds, dragons (red, green, white), characters, bamboo, dots.
_UNICODE_ORDER = (*_HONORS[:4], *_HONORS[:3:-1], *TILE_NAMES[:9], *TILE_NAMES[18:27])
_SYMBOLS = {
    **{chr(0x1F000 + at): tile for at, tile in enumerate((*_UNICODE_ORDER, *TILE_NAMES[9:18]))},
    **dict(zip("東南西北白發中", _HONORS, strict=True)),
    "発": "6z",
}
_MJAI_HONORS = {MJAI_NAMES[tile]: TILE_NAMES[tile] for tile in range(EAST_TILE, KINDS)}


def _named(tiles: dict[str, str]) -> dict[str, str]:
    return {name: _NAMED + tile for name, tile in tiles.items()}


def _suits_by_script(text: pl.Expr) -> pl.Expr:
    """In Japanese print 一二三 are characters, ①②③ dots, and beside those numerals 123 bamboo."""
    is_print = text.str.contains(f"[{_NUMERALS}]") & ~text.str.contains(_SUIT_MARK)
    bamboo = text.str.replace_all("([0-9]+)", "${1}s")
    text = pl.when(is_print).then(bamboo).otherwise(text)
    for digits, usual in ((_NUMERALS, "萬"), (_CIRCLED, "筒")):
        run = f"(?<run>[{digits}](?:赤?[{digits}])*)"
        # Each run gets the usual suit, which then gives way to one that was written.
        text = text.str.replace_all(run, f"{_NAMED}${{run}}{usual}")
    plain = {digit: str(at % 9 + 1) for at, digit in enumerate(_NUMERALS + _CIRCLED)}
    return text.str.replace_all("[萬筒]([mps萬万筒索])", "${1}").str.replace_many(plain)


def _symbols_named(text: pl.Expr) -> pl.Expr:
    """東 and 🀇 become tiles, and the 萬 of 123萬 a suit."""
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
    """5mr as in mjai; else r5 and 赤5, or 5r and 5赤."""
    for red_five in _RED_FIVES:
        text = text.str.replace_all(red_five, "${named}0${suit}")
    return text


def read_names(frame: pl.DataFrame) -> pl.DataFrame:
    frame = rewrite_where(
        frame,
        TEXT.str.contains(f"[{_NUMERALS}{_CIRCLED}]"),
        lambda rows: rows.with_columns(text=_suits_by_script(TEXT)),
    )
    for step in (_symbols_named, _suits_last, _letters_named, _red_fives_as_zero):
        frame = frame.select(text=step(TEXT))
    return frame.select(
        TEXT.str.replace_many([" ", _NAMED], [""]),
        cause=pl.when(TEXT.str.contains(_DIGIT_BEFORE_A_NAME)).then(pl.lit(NO_SUIT)),
    )
