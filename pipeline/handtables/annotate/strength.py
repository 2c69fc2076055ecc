"""The strength of each hold'em hand in a file."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from handtables.annotate.annotators import NO_WINDS, Others, Poker
from handtables.annotate.boards import DEALT, boards
from handtables.cards.streets.numbering import STREETS
from handtables.cards.text.notations import card_column
from handtables.poker.streets.hands import Indexed, indexed, strengths
from handtables.poker.streets.lookups import shelves
from handtables.store.folder import Folder

NAMES = {cards: name for name, cards in STREETS.items()}


def _causes(hands: Indexed, texts: pl.Series) -> pl.Series:
    rows = np.flatnonzero((hands.indices < 0) & texts.is_not_null().to_numpy()).tolist()
    causes = pl.repeat(None, len(texts), dtype=pl.String, eager=True)
    return causes.scatter(rows, [hands.cause(row).cause for row in rows]) if rows else causes


@dataclass(frozen=True)
class Strength:
    notation: str
    folder: Folder
    usual_names = (*Poker.usual_names, "hole", "hole_cards")
    example = "As Kd"
    in_parts = Poker.in_parts
    batch_rows = None
    optional_columns = ("board", *DEALT)
    default_winds = NO_WINDS

    def check(self, hands: pl.Series) -> pl.Series:
        cards, causes = card_column(hands, self.notation)
        return causes.fill_null(_causes(indexed(cards), cards))

    def answer(self, hands: pl.Series, others: Others) -> pl.DataFrame:
        shelves(self.folder)[0].files()
        cards, causes = card_column(hands, self.notation)
        if others:
            shown, faults = boards(others, self.notation)
            holes, has_board = indexed(cards), shown != ""
            is_long = pl.Series(holes.sizes > STREETS["preflop"]) & has_board
            causes = causes.fill_null(_causes(holes, cards)).fill_null(faults)
            causes = causes.set(is_long, "has more than two hole cards, and a board beside them")
            causes, cards = causes.set(hands.is_null(), None), cards + " " + shown
        cards = cards.set(causes.is_not_null(), None)
        found = indexed(cards)
        faults, is_bad = _causes(found, cards), pl.Series(found.indices < 0)
        columns = {
            "street": pl.Series(found.sizes).replace_strict(NAMES, default=None).set(is_bad, None),
            "hand_index": pl.Series(found.indices, dtype=pl.Int32).set(is_bad, None),
            "strength": pl.Series(strengths(found, self.folder), nan_to_null=True),
            "error": causes.fill_null("with its board, " + faults if others else faults),
        }
        return pl.DataFrame(columns, schema_overrides={"street": pl.String})
