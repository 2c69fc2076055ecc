"""Rewriting a column of hands, of either game, from the way that a file spells them.

A notation maps a frame of `text` and `cause` to another. A row with a cause is refused.
"""

from collections.abc import Callable

import polars as pl

from handtables.errors import HandError, InputError

SPELLING_LIMIT = 1000

TEXT = pl.col("text")
# Not NFKC, which would turn ①, a dot tile in Japanese writing, into a digit of any suit.
_FULL_WIDTH = {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}


def unlisted(text: pl.Expr) -> pl.Expr:
    """The items of a list, such as `["2m", "5z"]`, with only spaces between them."""
    spaced = text.str.replace_many(_FULL_WIDTH | {"\ufe0f": "", "\ufe0e": ""})
    spaced = spaced.str.replace_all(r"""[\s,、"'‘’“”&&[^ ]]""", " ").str.strip_chars(" ")
    inside = spaced.str.strip_prefix("[").str.strip_suffix("]").str.strip_chars(" ")
    return pl.when(spaced.str.contains(r"^\[[^\[\]]*\]$")).then(inside).otherwise(spaced)


def whole_numbers(text: pl.Expr) -> pl.Expr:
    """The items between spaces as a list of integers, with null for any other item."""
    items = text.str.extract_all("[^ ]+")
    return items.list.eval(pl.element().str.strip_suffix(".0").cast(pl.Int64, strict=False))


def rewrite_where(
    frame: pl.DataFrame, chosen: pl.Expr, read: Callable[[pl.DataFrame], pl.DataFrame]
) -> pl.DataFrame:
    """Rewrite `text` and `cause` in the chosen rows. The other rows pay only for the choice."""
    rows = frame.select(chosen & pl.col("cause").is_null()).to_series().arg_true()
    if rows.is_empty():
        return frame
    if len(rows) == len(frame):
        return read(frame)
    found = read(frame[rows])
    return pl.DataFrame([column.clone().scatter(rows, found[column.name]) for column in frame])


def respell(texts: pl.Series, read: Callable[[pl.DataFrame], pl.DataFrame]) -> pl.DataFrame:
    """Apply a notation to the texts that are present and not too long. A refused text is null."""
    too_long = TEXT.str.len_chars() > SPELLING_LIMIT
    frame = pl.DataFrame({"text": texts.cast(pl.String)}).with_columns(
        cause=pl.when(too_long).then(pl.lit(f"is longer than {SPELLING_LIMIT:,} characters"))
    )
    frame = rewrite_where(frame, TEXT.is_not_null(), read)
    return frame.with_columns(pl.when(pl.col("cause").is_null()).then(TEXT))


def rewrite_one(text: str, column: Callable[[pl.Series], pl.DataFrame]) -> str:
    """One hand through a game's notations. Raises its cause."""
    try:
        texts = pl.Series([text], dtype=pl.String)
    except UnicodeError:
        raise InputError(f"{text[:120]!a} is not UTF-8; write the hand in ASCII") from None
    rewritten, cause = column(texts).row(0)
    if cause:
        raise HandError(text, cause)
    return str(rewritten)
