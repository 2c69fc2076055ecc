"""The best action of each position in a file."""

from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import polars as pl

from handtables import mahjong
from handtables.annotate.annotators import Mahjong, Others
from handtables.errors import InputError
from handtables.mahjong.advising import Adviser
from handtables.tiles.text.notations import mpsz_column

NUMBERS = ("turn", "wall", "norths", "counters", "sticks")
TEXTS = ("indicators", "seat", "round", "river", "right", "across", "left", "seen", "scores")
TEXTS_OF_THE_TURN = ("drawn", "called", "offered", "offered_by", "offered_as")
ANSWERS = {"best_action": pl.String, "best_tile": pl.String, "best_consumed": pl.String}
FIGURES = {"best_value": pl.Float64, "best_rank": pl.Float64}


@dataclass(frozen=True)
class Advice:
    adviser: Adviser
    notation: str = "auto"
    players: int = 4
    rules: str = "tenhou"
    usual_names = Mahjong.usual_names
    example = Mahjong.example
    in_parts = Mahjong.in_parts
    batch_rows = 200
    optional_columns = (*TEXTS, *NUMBERS, *TEXTS_OF_THE_TURN)
    default_winds = MappingProxyType({"seat": "S", "round": "E"})

    def check(self, hands: pl.Series) -> pl.Series:
        return Mahjong(self.notation, self.players, None, self.adviser.folder).check(hands)

    def _best(self, hand: str, cells: dict[str, Any]) -> tuple[object, ...]:
        try:
            position = mahjong.position(hand, players=self.players, rules=self.rules, **cells)
        except InputError as error:
            return *[None] * 6, f"is in no possible position: {error}"
        best = self.adviser.rows(position)[0]
        return *best[:5], best.note, None

    def answer(self, hands: pl.Series, others: Others) -> pl.DataFrame:
        (mpsz, causes), rows = mpsz_column(hands, self.notation), list[tuple[object, ...]]()
        for hand, cause, *cells in zip(mpsz, causes, *others.values(), strict=True):
            told = {
                name: own for name, own in zip(others, cells, strict=True) if own and own.strip()
            }
            rows.append((*[None] * 6, cause) if cause or hand is None else self._best(hand, told))
        schema = ANSWERS | FIGURES | {"best_note": pl.String, "error": pl.String}
        return pl.DataFrame(rows, schema, orient="row")
