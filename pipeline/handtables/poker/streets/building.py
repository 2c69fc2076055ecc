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
from handtables.errors import TablesError
from handtables.poker.streets.lookups import shelves
from handtables.store.folder import Folder
from handtables.store.large import key_lookups, writing
from handtables.store.large.shelf import Partition, Shelf, file_keys
from handtables.store.locking import Progress
from handtables.store.verify import Finding
from handtables.support import room
from handtables.support.printing import size_text

# A little more than they take.
BYTES_A_HAND, MEMORY = 3, 1_500_000_000
NAMES = {cards: name for name, cards in STREETS.items()}


def parts_of(shelf: Shelf) -> dict[Partition, range]:
    """All that a whole table has, with their indices."""
    if shelf.table.partitions == ("cards",):
        return {(cards,): range(indexer().count(cards)) for cards in LATER}
    return {(part,): own for part, own in enumerate(file_keys(range(indexer().count(RIVER))))}


def _unbuilt(shelf: Shelf) -> dict[Partition, range]:
    built = shelf.parts(mending=True)
    parts = parts_of(shelf).items()
    return {p: own for p, own in parts if p not in built or key_lookups.damage(shelf, p, built[p])}


def _columns(cards: int, sums: Floats, keys: range) -> tuple[NDArray[Any], ...]:
    (total, squares), terms = sums[:, keys.start : keys.stop], strength.terms(cards)
    weights = indexer().weights(cards, keys)
    return total / (terms * PARTS), squares / (terms * PARTS**2), weights


def _write(early: writing.Writer, last: writing.Writer, progress: Progress) -> int:
    streets, rivers = _unbuilt(early.shelf), _unbuilt(last.shelf)
    disk = BYTES_A_HAND * sum(map(len, [*streets.values(), *rivers.values()]))
    for needed, free, what in (
        (disk, room.free_disk(early.shelf.path), f"disk in {early.shelf.path}"),
        (MEMORY * bool(disk), room.free_memory(), "memory"),
    ):
        if needed > free:
            sizes = f"{size_text(needed)} of {what}, and {size_text(free)} is free"
            raise TablesError(f"the streets need about {sizes}. Make room, and build again.")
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
    built, total = shelf.parts(), 0.0
    if any(part not in built for part in parts):
        return ["it is not wholly built"]
    if found := [str(e) for part in parts if (e := key_lookups.damage(shelf, part, built[part]))]:
        return found
    if any(built[part].keys != keys for part, keys in parts.items()):
        return ["its indices are not this release's"]
    for values, keys in (own for pair in parts.items() for own in _strengths(shelf, *pair)):
        if values.min() < 0 or values.max() > 1:
            return ["a strength is below 0 or above 1"]
        total += float((values * indexer().weights(cards, keys)).sum())
    deals = len(HANDS) * comb(SPOTS - HOLE_CARDS, cards - HOLE_CARDS)
    return [] if isclose(total / deals, 0.5, abs_tol=1e-13) else ["its mean strength is not a half"]


def verify(folder: Folder) -> Iterator[Finding]:
    early, last = shelves(folder)
    if not (early.parts() or last.parts()):
        raise early.not_built()
    for part, keys in parts_of(early).items():
        yield Finding(NAMES[part[0]], _problems(early, part[0], {part: keys}))
    yield Finding(NAMES[RIVER], _problems(last, RIVER, parts_of(last)))
