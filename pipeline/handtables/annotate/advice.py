"""The best action of each position in a file."""

import re
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import polars as pl

from handtables import mahjong
from handtables.annotate.annotators import Mahjong, Others
from handtables.errors import HandError, InputError
from handtables.game.details import DETAILS
from handtables.mahjong.advising import Adviser
from handtables.tiles.text.notations import mpsz_column, to_mpsz

NUMBERS = ("turn", "wall", "norths", "counters", "sticks", "players")
TEXTS = ("indicators", "seat", "round", "river", "right", "across", "left", "seen", "scores")
TEXTS_OF_THE_TURN = ("drawn", "called", "offered", "offered_by", "offered_as")
FLAGS = ("declares", "rinshan", "over")
TILES = ("indicators", "river", "right", "across", "left", "seen", "drawn", "called", "offered")
# Tiles in mpsz, with a river's marks and melds.
MPSZ = re.compile(r"(?i)(?:[0-9][0-9 ]*+[mpsz]|[][()*_^,\s])*+")
# An item of a list, as JSON, Python and NumPy write it.
QUOTED = re.compile(r"""["']([^"']*)["']""")
# A column that only shares its name with an argument, such as a count of `calls`.
NAMESAKES = ("order", "turns", "passed", "calls", "length")
NO_DETAIL = re.compile("[-0-9.]+|true|false|yes|no", re.IGNORECASE)
ANSWERS = {"best_action": pl.String, "best_tile": pl.String, "best_consumed": pl.String}
FIGURES = {"best_value": pl.Float64, "best_rank": pl.Float64, "best_placement": pl.Float64}
NO_ANSWER = (None,) * (len(ANSWERS | FIGURES) + 1)


def _tells(name: str, cell: str | None) -> bool:
    return bool(
        cell and cell.strip("[] ") and not (name in NAMESAKES and NO_DETAIL.fullmatch(cell))
    )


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
    optional_columns = (*TEXTS, *NUMBERS, *TEXTS_OF_THE_TURN, "rules", "length", *FLAGS, *DETAILS)
    default_winds = MappingProxyType({"seat": "S", "round": "E"})

    def check(self, hands: pl.Series) -> pl.Series:
        return Mahjong(self.notation, self.players, None, self.adviser.folder).check(hands)

    def _tiles(self, name: str, cell: str) -> str:
        """In mpsz, from a list or any notation of hands."""
        items = QUOTED.findall(cell) or [cell]
        try:
            return " ".join(
                item if MPSZ.fullmatch(item) else to_mpsz(item, self.notation) for item in items
            )
        except HandError as error:
            raise error.at(name) from None

    def _best(self, hand: str, cells: dict[str, Any]) -> tuple[object, ...]:
        try:
            cells |= {name: self._tiles(name, cells[name]) for name in TILES if name in cells}
            told: dict[str, Any] = {"players": self.players, "rules": self.rules} | cells
            position = mahjong.position(hand, **told)
        except InputError as error:
            return *NO_ANSWER, f"is in no possible position: {error}"
        placement = self.adviser.placement
        if placement and len(position.scores or ()) != len(placement.worths):
            return (
                *NO_ANSWER,
                f"needs a score for each of the {len(placement.worths)} places of --placement",
            )
        best = next(self.adviser.rows(position))
        return *best[:5], best.placement, best.note, None

    def answer(self, hands: pl.Series, others: Others) -> pl.DataFrame:
        (mpsz, causes), rows = mpsz_column(hands, self.notation), list[tuple[object, ...]]()
        for hand, cause, *cells in zip(mpsz, causes, *others.values(), strict=True):
            told = {
                name: cell for name, cell in zip(others, cells, strict=True) if _tells(name, cell)
            }
            rows.append((*NO_ANSWER, cause) if cause or hand is None else self._best(hand, told))
        schema = ANSWERS | FIGURES | {"best_note": pl.String, "error": pl.String}
        answers = pl.DataFrame(rows, schema, orient="row")
        return answers if self.adviser.placement else answers.drop("best_placement")
