"""The columns that each game adds to a batch of rows."""

from dataclasses import dataclass
from typing import Protocol

import polars as pl

from handtables.cards.text.notations import card_column
from handtables.errors import InputError
from handtables.store.folder import Location
from handtables.tiles.rules import TURNS
from handtables.tiles.text.notations import mpsz_column

# A win chance takes milliseconds, and progress is shown between batches.
WIN_BATCH_ROWS = 256


class Annotator(Protocol):
    @property
    def usual_names(self) -> tuple[str, ...]: ...

    @property
    def batch_rows(self) -> int | None: ...

    def check(self, hands: pl.Series, seen: pl.Series | None = None) -> pl.DataFrame:
        """The quick answers, with `error` last."""

    def answer(self, hands: pl.Series, seen: pl.Series | None = None) -> pl.DataFrame:
        """All the new columns."""


def _with_causes(answers: pl.DataFrame, causes: pl.Series) -> pl.DataFrame:
    return answers.with_columns(pl.col("error").fill_null(causes))


@dataclass(frozen=True)
class Mahjong:
    notation: str = "auto"
    players: int = 4
    win_at_turn: int | None = None
    tables: Location = None
    usual_names = ("hand", "tehai", "手牌", "hands", "tiles", "mpsz")

    def __post_init__(self) -> None:
        if self.win_at_turn is not None and self.win_at_turn not in range(TURNS):
            raise InputError(f"--win-at-turn is {self.win_at_turn}; it must be 0 to {TURNS - 1}")

    @property
    def batch_rows(self) -> int | None:
        return None if self.win_at_turn is None else WIN_BATCH_ROWS

    def _answer(self, hands: pl.Series, seen: pl.Series | None, turn: int | None) -> pl.DataFrame:
        from handtables import mahjong

        mpsz, causes = mpsz_column(hands, self.notation)
        if seen is not None:
            seen, seen_causes = mpsz_column(seen, self.notation)
            seen = seen.str.replace_all(" ", "", literal=True)
            seen_causes = "has a list of seen tiles that " + seen_causes
            causes = causes.fill_null(seen_causes).set(hands.is_null(), None)
            mpsz = mpsz.set(causes.is_not_null(), None)
        visible = "" if seen is None else seen
        answers = mahjong.analyze(mpsz, self.players, visible, tables=self.tables)
        if turn is not None:
            chances = mahjong.best_chances(mpsz, turn, self.players, visible, tables=self.tables)
            answers = answers.drop("error").hstack(chances).with_columns(answers["error"])
        return _with_causes(answers, causes)

    def check(self, hands: pl.Series, seen: pl.Series | None = None) -> pl.DataFrame:
        return self._answer(hands, seen, None)

    def answer(self, hands: pl.Series, seen: pl.Series | None = None) -> pl.DataFrame:
        return self._answer(hands, seen, self.win_at_turn)


@dataclass(frozen=True)
class Poker:
    notation: str = "auto"
    deck: str = "standard"
    tables: Location = None
    usual_names = ("hand", "cards", "hands")
    batch_rows = None

    def check(self, hands: pl.Series, seen: pl.Series | None = None) -> pl.DataFrame:
        from handtables import poker

        cards, causes = card_column(hands, self.notation)
        return _with_causes(poker.analyze(cards, self.deck, self.tables), causes)

    answer = check
