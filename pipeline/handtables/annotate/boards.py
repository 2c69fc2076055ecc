"""Each row's hold'em board, from a column of boards and those of the flop, turn and river."""

import numpy as np
import polars as pl

from handtables.annotate.annotators import Others
from handtables.cards.decks import FIVE, STANDARD
from handtables.cards.keys import Keys
from handtables.cards.text.notations import card_column
from handtables.cards.text.parsing import parse_cards
from handtables.cards.text.parsing_kernel import cards_in_order
from handtables.errors import HandError
from handtables.poker.deals import ANY_SIZE
from handtables.poker.draw import NO_CARDS
from handtables.support.columns import Texts
from handtables.support.printing import counted

# The cards on the board before each street, and after it.
DEALT = {"flop": (0, 3), "turn": (3, 4), "river": (4, FIVE)}


def _cause(text: str, wanted: str) -> str:
    try:
        return f"has {counted(len(parse_cards(text, STANDARD, ANY_SIZE)), 'card')}, not {wanted}"
    except HandError as error:
        return error.cause


def _read(part: str, cells: pl.Series, notation: str) -> tuple[pl.Series, Keys, pl.Series]:
    """Each cell's text, its cards as bits, and why it is bad."""
    texts, causes = card_column(cells.str.replace(NO_CARDS, "").replace("", None), notation)
    column = Texts.of((texts := texts.fill_null("")).to_arrow())
    ids = cards_in_order(column.offsets, column.data, STANDARD)
    sizes = [DEALT[part][1] - DEALT[part][0]] if part in DEALT else [3, 4, FIVE]
    is_bad = ~np.isin((ids >= 0).sum(axis=0), sizes) & (texts != "").to_numpy()
    if rows := np.flatnonzero(is_bad).tolist():
        wanted = " or ".join(map(str, sizes))
        causes.scatter(rows, [_cause(text, wanted) for text in texts.gather(rows)])
    return texts, ((ids >= 0) << ids.clip(0)).sum(axis=0), f"has a {part} that " + causes


def boards(others: Others, notation: str) -> tuple[pl.Series, pl.Series]:
    """Each board's text, and why it is bad. A street extends the board, or is on it already."""
    blank = pl.repeat(None, len(next(iter(others.values()))), dtype=pl.String, eager=True)
    texts, board, causes = _read("board", others.get("board", blank), notation)
    earlier, named = "", np.zeros_like(board)
    for street, (before, after) in DEALT.items():
        if street in others:
            added, cards, faults = _read(street, others[street], notation)
            size, is_given = np.bitwise_count(board), cards != 0
            is_new, repeats = is_given & (size == before), cards & named != 0
            causes = causes.fill_null(faults)
            for rows, cause in (
                (is_given & (size < before), f"has a {street} but no {earlier}"),
                (
                    repeats | (is_new & (cards & board != 0)),
                    f"has a {street} that is dealt already",
                ),
                ((size >= after) & (cards & ~board != 0), f"has a {street} that its board lacks"),
            ):
                causes = causes.set(pl.Series(rows) & causes.is_null(), cause)
            texts = (texts + " " + added).zip_with(pl.Series(is_new), texts)
            board, named = board | cards * is_new, named | cards
        earlier = street
    return texts, causes
