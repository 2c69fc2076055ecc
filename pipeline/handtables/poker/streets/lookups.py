"""Strengths by index, from the built tables."""

import numpy as np

from handtables.cards.holdem.sweep_kernel import Floats
from handtables.cards.keys import Keys
from handtables.cards.streets.numbering import indexer
from handtables.cards.streets.strength import PARTS, RIVER
from handtables.cards.streets.strength_kernel import River
from handtables.stages import holdem_streets
from handtables.store.folder import Folder
from handtables.store.large.key_lookups import Reader
from handtables.store.large.shelf import FILE_ROWS, Shelf, file_keys
from handtables.support.jit import in_parallel


def shelves(folder: Folder) -> tuple[Shelf, Shelf]:
    """That of the early streets, and the river's."""
    return Shelf(folder, holdem_streets.STREETS), Shelf(folder, holdem_streets.RIVER)


def _points(folder: Folder, indices: Keys) -> River:
    reader, parts = Reader(shelves(folder)[1]), indices // FILE_ROWS
    found = np.empty(len(indices), np.int16)
    for part in np.flatnonzero(np.bincount(parts)).tolist():
        found[parts == part] = reader.take((part,), indices[parts == part])
    return found


def strengths(folder: Folder, cards: int, indices: Keys) -> Floats:
    if cards == RIVER:
        return _points(folder, indices) / PARTS
    return Reader(shelves(folder)[0], "strength").take((cards,), indices)


def river_at(folder: Folder, indices: Keys | None) -> River:
    """An array of the whole river, in which these places are read; with None, all are."""
    river, reader = np.zeros(indexer().count(RIVER), np.int16), Reader(shelves(folder)[1])
    parts = file_keys(range(len(river)))

    def read(some: slice) -> None:
        keys = parts[some.start]
        river[keys.start : keys.stop] = reader.whole_file((some.start,), 0)

    if indices is None:
        in_parallel(read, len(parts), 1)
    else:
        river[indices] = _points(folder, indices)
    return river
