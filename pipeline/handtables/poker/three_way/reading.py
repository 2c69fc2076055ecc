"""The three-way table as the solver needs it, and an equilibrium as rows."""

from functools import lru_cache

import numpy as np
import polars as pl

from handtables.cards.keys import Keys
from handtables.cards.three_way import counting
from handtables.cards.three_way.equilibrium import Showdowns, showdowns_of, solve
from handtables.cards.three_way.orders import NAMES
from handtables.cards.three_way.stakes import SPOTS, Stakes
from handtables.stages.holdem_three_way import EQUILIBRIA, THREE_WAY
from handtables.store import parquet
from handtables.store.folder import Folder
from handtables.store.large.key_lookups import Reader
from handtables.store.large.shelf import Partition, Shelf

PART_ROWS = 1 << 16


def shelves(folder: Folder) -> tuple[Shelf, Shelf]:
    """That of the counts, and the equilibria's."""
    return Shelf(folder, THREE_WAY), Shelf(folder, EQUILIBRIA)


def every_row() -> Keys:
    return counting.dealt_rows(tuple(counting.CLASSES))


def parts_of_counts() -> dict[Partition, range]:
    rows = range(len(every_row()))
    return {(start // PART_ROWS,): rows[start : start + PART_ROWS] for start in rows[::PART_ROWS]}


def counts(shelf: Shelf) -> Keys:
    """As [row, order]."""
    reader = Reader(shelf)
    if not reader.parts.keys() >= parts_of_counts().keys():
        raise shelf.not_built()
    parts = list(map(reader.whole_part, parts_of_counts()))
    return np.hstack([[parquet.as_array(part[name]) for name in NAMES] for part in parts]).T


@lru_cache(1)
def _showdowns(shelf: Shelf, checksums: str) -> Showdowns:
    return showdowns_of(every_row(), counts(shelf))


def equilibrium(folder: Folder, stakes: Stakes) -> pl.DataFrame:
    shelf = shelves(folder)[0]
    shelf.files()
    found = solve(_showdowns(shelf, repr(shelf.parts())), stakes)
    return pl.concat(
        pl.DataFrame(
            {
                "spot": name,
                "hand": counting.CLASSES,
                "share": found.shares[spot],
                "gain": found.gains[spot],
                "value": found.values[len(spot)],
                "still_to_gain": found.still_to_gain[len(spot)],
            }
        )
        for name, spot in SPOTS.items()
    )
