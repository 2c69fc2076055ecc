"""Whole hands as other programs lay them out, with their melds put in brackets."""

from collections.abc import Callable

import polars as pl

from handtables.support.rewriting import TEXT

Reader = Callable[[pl.DataFrame], pl.DataFrame]

_TENHOU = r"^\s*(?:https?://)?(?:www\.)?tenhou\.net/2/\?(?:[^#]*&)?[pq]=(?<hand>[^&#]*).*$"

# majiang: suit first, then a comma before each meld. + = - mark a called tile; * is riichi.
_CALLED = r"[mpsz][0-9]*[-+=][0-9]*"
_CLOSED_KAN = "[mpsz](?:" + "|".join(f"[{rank}]{{4}}" for rank in [*"12346789", "05"]) + ")"
MAJIANG = rf"^\s*(?:[mpsz][0-9]+)+\*?(?:(?:,(?:{_CALLED}|{_CLOSED_KAN}))+,?)?\s*$"
_TIGHT = TEXT.str.replace_all(" ", "", literal=True)


def _address(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(TEXT.str.replace(_TENHOU, "${hand}"))


def _is_majiang() -> pl.Expr:
    # In m123456789,z5555 the honours cannot be a kan, so the comma only parts the suits.
    concealed = TEXT.str.extract("^([^,]*)").str.count_matches("[0-9]")
    return _TIGHT.str.contains(MAJIANG) & (concealed % 3 != 0)


def _majiang(frame: pl.DataFrame) -> pl.DataFrame:
    melds = _TIGHT.str.replace_all(f",({_CALLED})", " [${1}]").str.replace_all(
        f",({_CLOSED_KAN})", " (${1})"
    )
    return frame.with_columns(melds.str.replace_all("[-+=*,]", ""))


def _after_hash(frame: pl.DataFrame) -> pl.DataFrame:
    """As in mahjong-helper: beside lower-case tiles, a kan in upper case is closed."""
    concealed, melds = TEXT.str.extract("^([^#＃]*)"), TEXT.str.extract("(?s)[#＃](.*)")
    closed = melds.str.replace_all("([0-9]{4}[MPSZ])", " (${1}) ")
    melds = pl.when(concealed.str.contains("[mpsz]")).then(closed).otherwise(melds)
    parted = melds.str.replace_all("[#＃,]", " ").str.replace_all(
        r"([\[(][^\])]*[\])]|[0-9r]{3,}[mpszMPSZ])", " ${1} "
    )
    bracketed = parted.str.replace_all(r"([\[(][^\])]*[\])])|(\S+)", "${1}<${2}>")
    called = bracketed.str.replace_many({"<>": "", "<": "[", ">": "]"}, leftmost=True)
    return frame.with_columns(text=concealed + " " + called)


# Which rows are laid out so, and how to read them.
LAYOUTS: tuple[tuple[pl.Expr, Reader], ...] = (
    (TEXT.str.contains(_TENHOU), _address),
    (_is_majiang(), _majiang),
    (TEXT.str.contains("[#＃]"), _after_hash),
)
