"""Working out the missing parts of the streets' tables, and checking those that are built."""

from collections.abc import Iterator
from functools import partial
from math import comb, isclose
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handtables.cards.holdem.hands import HANDS, HOLE_CARDS
from handtables.cards.holdem.sweep_kernel import Floats
from handtables.cards.streets import strength
from handtables.cards.streets.numbering import SPOTS, STREETS, indexer
from handtables.cards.streets.strength import LATER, PARTS, RIVER
from handtables.cards.streets.strength_kernel import River
from handtables.poker.streets.lookups import shelves
from handtables.store.folder import Folder
from handtables.store.large import key_lookups, writing
from handtables.store.large.shelf import Part, Partition, Shelf, file_keys
from handtables.store.locking import Progress
from handtables.store.verify import Finding

# A little more than they take.
BYTES_A_HAND, MEMORY = 3, 1_500_000_000
STATUS_COLUMNS = "street", "hands"
NAMES = {cards: name for name, cards in STREETS.items()}


def parts_of(shelf: Shelf) -> dict[Partition, range]:
    """All that a whole table has, with their indices."""
    if shelf.table.partitions == ("cards",):
        return {(cards,): range(indexer().count(cards)) for cards in LATER}
    return {(part,): own for part, own in enumerate(file_keys(range(indexer().count(RIVER))))}


def _unbuilt(shelf: Shelf) -> dict[Partition, range]:
    return key_lookups.unbuilt(shelf, parts_of(shelf))


def _columns(cards: int, sums: Floats, keys: range) -> tuple[NDArray[Any], ...]:
    (total, squares), terms = sums[:, keys.start : keys.stop], strength.terms(cards)
    weights = indexer().weights(cards, keys)
    return total / (terms * PARTS), squares / (terms * PARTS**2), weights


def _write(early: writing.Writer, last: writing.Writer, progress: Progress) -> int:
    streets, rivers = _unbuilt(early.shelf), _unbuilt(last.shelf)
    disk = BYTES_A_HAND * sum(map(len, [*streets.values(), *rivers.values()]))
    writing.require_room(early.shelf, disk, MEMORY)
    river, every = np.zeros(indexer().count(RIVER), np.int16), parts_of(last.shelf)
    for part, keys in (every if streets else rivers).items():
        progress(f"The river: part {part[0] + 1} of {len(every)}")
        strength.sweep_rivers(keys, river)
        if part in rivers:
            last.publish(part, keys, lambda own: river[own.start : own.stop])
    later: River | Floats = river
    for cards in [own for own in reversed(LATER) if streets and (own,) >= min(streets)]:
        progress(f"The {NAMES[cards]}")
        later = sums = strength.summed(cards, later)
        if (cards,) in streets:
            early.publish((cards,), streets[cards,], partial(_columns, cards, sums))
    return len(streets) + len(rivers)


def build(folder: Folder, progress: Progress) -> int:
    """Build what is missing or damaged, and return the number of those parts."""
    early, last = shelves(folder)
    # Looking before locking lets a finished folder be read-only.
    if not (_unbuilt(early) or _unbuilt(last)):
        return 0
    # The two tables share their folder, and so its lock.
    with writing.writing(early, progress) as writer:
        return _write(writer, writing.Writer(last), progress)


def _strengths(shelf: Shelf, part: Partition, keys: range) -> Iterator[tuple[Floats, range]]:
    is_river = shelf.table.partitions != ("cards",)
    reader = key_lookups.Reader(shelf, "points" if is_river else "strength")
    for number, own in enumerate(file_keys(keys)):
        yield reader.whole_file(part, number) / (PARTS if is_river else 1), own


def _problems(shelf: Shelf, cards: int, parts: dict[Partition, range]) -> list[str]:
    if found := key_lookups.problems(shelf, parts):
        return found
    total = 0.0
    for values, keys in (own for pair in parts.items() for own in _strengths(shelf, *pair)):
        if values.min() < 0 or values.max() > 1:
            return ["a strength is below 0 or above 1"]
        total += float((values * indexer().weights(cards, keys)).sum())
    deals = len(HANDS) * comb(SPOTS - HOLE_CARDS, cards - HOLE_CARDS)
    return [] if isclose(total / deals, 0.5, abs_tol=1e-13) else ["its mean strength is not a half"]


def built_parts(folder: Folder) -> Iterator[tuple[str, int, list[Part]]]:
    early, last = shelves(folder)
    built = {cards: [part] for (cards,), part in early.parts().items()}
    built[RIVER] = list(last.parts().values())
    for name, cards in STREETS.items():
        yield name, indexer().count(cards), built.get(cards, [])


def verify(folder: Folder) -> Iterator[Finding]:
    early, last = shelves(folder)
    if not (early.parts() or last.parts()):
        raise early.not_built()
    for part, keys in parts_of(early).items():
        yield Finding(NAMES[part[0]], _problems(early, part[0], {part: keys}))
    yield Finding(NAMES[RIVER], _problems(last, RIVER, parts_of(last)))
