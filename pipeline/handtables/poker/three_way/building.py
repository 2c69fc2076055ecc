"""Working out the missing parts of the three-way tables, and checking those that are built."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations
from math import comb

import numpy as np

from handtables.cards.decks import FIVE, STANDARD
from handtables.cards.holdem.hands import HOLE_CARDS
from handtables.cards.keys import Keys
from handtables.cards.three_way import counting
from handtables.cards.three_way.orders import ORDERS, reseated
from handtables.cards.three_way.stakes import SEATS, SPOTS, Stakes
from handtables.poker.three_way.reading import (
    counts,
    equilibrium,
    every_row,
    parts_of_counts,
    shelves,
)
from handtables.stages.holdem import CLASS_MATCHUPS, COUNTS
from handtables.store.built_tables import read_table
from handtables.store.folder import Folder
from handtables.store.large import key_lookups, writing
from handtables.store.large.shelf import Part, Partition, Shelf
from handtables.store.locking import Progress
from handtables.store.verify import Finding

STACKS = range(1, 21)
# A little more than they take.
BYTES_A_ROW, MEMORY = 60, 1_000_000_000
LIVE_CARDS = len(STANDARD.cards) - len(SEATS) * HOLE_CARDS
# The third hands beside two and a board.
THIRD_HANDS = comb(LIVE_CARDS + HOLE_CARDS - FIVE, HOLE_CARDS)
STATUS_COLUMNS = "table", "rows"
MOST_GAIN = 0.001


def all_parts(folder: Folder) -> dict[Shelf, dict[Partition, range]]:
    spots = range(len(SPOTS) * len(counting.CLASSES))
    table, solutions = shelves(folder)
    return {table: parts_of_counts(), solutions: {(stack,): spots for stack in STACKS}}


def _counted(counter: counting.Counter, keys: range) -> writing.Stored:
    rows = every_row()[keys.start : keys.stop]
    return *np.array(counting.CLASSES)[rows.T], *counter.counts(rows).T.copy()


def _solved(folder: Folder, stack: int, _: range) -> writing.Stored:
    return tuple(own.to_numpy() for own in equilibrium(folder, Stakes([stack] * len(SEATS))))


def build(folder: Folder, progress: Progress) -> int:
    """Build what is missing or damaged, and return the number of those parts."""
    whole = all_parts(folder)
    # Looking before locking lets a finished folder be read-only.
    if not any(key_lookups.unbuilt(*own) for own in whole.items()):
        return 0
    table, solutions = whole
    with writing.writing(table, progress) as writer:
        parts, stacks = (key_lookups.unbuilt(*own) for own in whole.items())
        rows = sum(map(len, [*parts.values(), *stacks.values()]))
        writing.require_room(table, BYTES_A_ROW * rows, MEMORY)
        counter = counting.Counter(counting.CLASSES)
        for part, keys in parts.items():
            progress(f"Counting: part {part[0] + 1} of {len(whole[table])}")
            writer.publish(part, keys, partial(_counted, counter))
        writer = writing.Writer(solutions)
        for (stack,), keys in stacks.items():
            progress(f"Push or fold: {stack} of {STACKS[-1]} big blinds")
            writer.publish((stack,), keys, partial(_solved, folder, stack))
    return len(parts) + len(stacks)


def built_parts(folder: Folder) -> Iterator[tuple[str, int, list[Part]]]:
    for shelf, parts in all_parts(folder).items():
        yield shelf.table.name, sum(map(len, parts.values())), list(shelf.parts().values())


def margins(rows: Keys, found: Keys) -> Keys:
    """The first hand's wins, ties and losses against the second, over every third hand."""
    size = int(rows.max()) + 1
    results = np.eye(len(COUNTS), dtype=np.int64)[[1 + np.sign(a - b) for a, b, _ in ORDERS]]
    # Where classes are equal, several seatings are the same one.
    alike = np.sum([(rows[:, seats] == rows).all(axis=1) for seats in permutations(SEATS)], axis=0)
    sums, seatings = np.zeros((size, size, len(COUNTS)), np.int64), list(permutations(SEATS))
    for seats in seatings:
        weighed = found[:, reseated(seats)] @ results * (len(seatings) // alike)[:, None]
        np.add.at(sums, (rows[:, seats[0]], rows[:, seats[1]]), weighed)
    return sums // len(seatings)


def _count_problems(shelf: Shelf) -> Iterator[str]:
    found = counts(shelf)
    if found.min() < 0 or (found.sum(axis=1) % comb(LIVE_CARDS, FIVE)).any():
        yield "a row's counts are no whole number of deals"
    heads_up = read_table(shelf.folder, CLASS_MATCHUPS, *COUNTS).to_numpy() * THIRD_HANDS
    if not np.array_equal(margins(every_row(), found).reshape(-1, len(COUNTS)), heads_up):
        yield f"its margins are not {CLASS_MATCHUPS.name}"


def _equilibrium_problems(shelf: Shelf) -> Iterator[str]:
    reader = key_lookups.Reader(shelf, "still_to_gain")
    if max(reader.whole_file(part, 0).max() for part in reader.parts) > MOST_GAIN:
        yield f"a seat could gain over {MOST_GAIN} big blinds"


def verify(folder: Folder) -> Iterator[Finding]:
    whole = all_parts(folder)
    if not any(shelf.parts() for shelf in whole):
        raise shelves(folder)[0].not_built()
    checks = _count_problems, _equilibrium_problems
    for (shelf, parts), check in zip(whole.items(), checks, strict=True):
        yield Finding(shelf.table.name, key_lookups.problems(shelf, parts) or list(check(shelf)))
