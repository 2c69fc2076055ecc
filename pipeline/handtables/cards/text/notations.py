"""Poker hands that files hold as lists of names or of numbers, rewritten as card names."""

from collections.abc import Callable

import polars as pl

from handtables.cards.decks import CARD_NAMES, RANKS
from handtables.support.names import unknown
from handtables.support.rewriting import (
    TEXT,
    respell,
    rewrite_one,
    rewrite_where,
    unlisted,
    whole_numbers,
)

# The order of the UCI Poker Hand data set.
UCI_SUITS = "hsdc"
UCI_CARDS = {
    f"{suit_number} {rank_number}": rank + suit
    for suit_number, suit in enumerate(UCI_SUITS, 1)
    for rank_number, rank in enumerate(RANKS[-1] + RANKS[:-1], 1)
}


def _read_names(frame: pl.DataFrame) -> pl.DataFrame:
    advice = "is a list of numbers; give annotate --notation ids or --notation suit-rank"
    return frame.with_columns(unlisted(TEXT)).with_columns(
        cause=pl.when(TEXT.str.contains("^[0-9]+( +[0-9]+)+$")).then(pl.lit(advice))
    )


def _spell(frame: pl.DataFrame, items: pl.Expr, cards: dict[str, str], cause: str) -> pl.DataFrame:
    names = items.list.eval(pl.element().replace_strict(cards, default=None))
    spelled = frame.select(text=names.list.join(" ", ignore_nulls=False))
    return spelled.with_columns(cause=pl.when(TEXT.is_null()).then(pl.lit(cause)))


def _read_ids(frame: pl.DataFrame) -> pl.DataFrame:
    ids = whole_numbers(unlisted(TEXT)).cast(pl.List(pl.String))
    cards = {str(card): name for card, name in enumerate(CARD_NAMES)}
    return _spell(frame, ids, cards, f"is not a list of card ids from 0 to {len(cards) - 1}")


def _read_suits_and_ranks(frame: pl.DataFrame) -> pl.DataFrame:
    spaced = unlisted(TEXT).str.replace_all(r"(\.0)?( +|$)", " ")
    pairs = spaced.str.extract_all("[^ ]+( [^ ]+)?")
    return _spell(frame, pairs, UCI_CARDS, "is not pairs of a suit (1 to 4) and a rank (1 to 13)")


NOTATIONS: dict[str, Callable[[pl.DataFrame], pl.DataFrame]] = {
    "auto": lambda frame: rewrite_where(
        frame, TEXT.str.contains("[^ -Za-z]|[\"']|^[0-9 ,]+$"), _read_names
    ),
    "ids": _read_ids,
    "suit-rank": _read_suits_and_ranks,
}


def card_column(texts: pl.Series, notation: str = "auto") -> pl.DataFrame:
    """Columns `text`, of card names, and `cause`, which says why a row could not be rewritten."""
    if notation not in NOTATIONS:
        raise unknown("poker notation", notation, NOTATIONS)
    return respell(texts, NOTATIONS[notation])


def to_cards(text: str) -> str:
    return rewrite_one(text, card_column)
