"""Solving the tablebase's missing parts, and checking those that are built."""

import time
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, product

import numpy as np

from handtables.errors import TablesError
from handtables.mahjong.tablebase.lookups import SCALE
from handtables.store.large import key_lookups, writing
from handtables.store.large.shelf import Partition, Shelf
from handtables.store.locking import Progress
from handtables.store.verify import Finding
from handtables.support import room
from handtables.support.jit import in_parallel
from handtables.support.printing import size_text
from handtables.tiles.rules import TURNS
from handtables.tiles.tablebase.blocks import keys
from handtables.tiles.tablebase.solver import Solver

# Beside the solver's values: its moves, the libraries, and the files that are being encoded.
SPARE_MEMORY, MOVES_SHARE = 500_000_000, 0.2
# Seconds between reports of progress.
PAUSE = 2


def _disk_needed(players: int, tiles: int, turn: int) -> int:
    """A little more than it takes. Near the end most chances are 0, and cost nothing."""
    return int(len(keys(players, tiles)) * min(2.1, 0.35 * (TURNS - turn)))


def _require_room(shelf: Shelf, missing: Sequence[Partition]) -> None:
    disk = sum(_disk_needed(*partition) for partition in missing)
    values = max(Solver.memory(players, tiles) for players, tiles, _ in missing)
    needs = (
        (disk, room.free_disk(shelf.path), f"disk in {shelf.path}", "--tiles or --turns"),
        (int(values * (1 + MOVES_SHARE)) + SPARE_MEMORY, room.free_memory(), "memory", "--tiles"),
    )
    for needed, free, what, options in needs:
        if needed > free:
            raise TablesError(
                f"the tablebase needs about {size_text(needed)} of {what}, and {size_text(free)} "
                f"is free. Make room, or build a part with --players, {options}."
            )


class _Clock:
    """Tells how far the work is. Solving a hand's turn and writing it each count one."""

    def __init__(self, work: int, progress: Progress) -> None:
        self.work, self.progress, self.done = work, progress, 0
        self.started = self.told = time.monotonic()

    def advance(self, work: int, place: str) -> None:
        self.done += work
        now, share = time.monotonic(), self.done / self.work
        if now - self.told >= PAUSE:
            left, self.told = round((now - self.started) * (1 / share - 1)), now
            # The first moments go to compiling, and would foretell hours.
            eta = f", about {left // 60}:{left % 60:02} left" if share >= 0.03 else ""
            self.progress(f"Solved {place}: {share:.0%}{eta}")


def build(
    shelf: Shelf,
    players: Sequence[int],
    tiles: Sequence[int],
    turns: Sequence[int],
    progress: Progress,
) -> list[Partition]:
    """Build those of these parts that are missing or damaged, and return them."""

    def unbuilt(wanted: Sequence[Partition]) -> list[Partition]:
        parts = shelf.parts(mending=True)
        if not parts.keys().isdisjoint(wanted):
            progress("Checking what is built")
        return [p for p in wanted if p not in parts or key_lookups.damage(shelf, p, parts[p])]

    listed = shelf.parts(mending=True)
    # Looking before locking lets a finished folder be read-only.
    if not (missing := unbuilt(sorted({*product(players, tiles, turns)}))):
        return []
    with writing.writing(shelf, progress) as writer:
        if writer.parts != listed and not (missing := unbuilt(missing)):
            return []
        _require_room(shelf, missing)
        games = {game: {p[2] for p in own} for game, own in groupby(missing, lambda p: p[:2])}
        work = sum(len(keys(*game)) * (TURNS - min(own) + len(own)) for game, own in games.items())
        clock = _Clock(work, progress)
        progress(f"Solving {sum(len(keys(*game)) for game in games):,} classes of hands")
        try:
            for (game_players, size), own in games.items():
                _solve(writer, game_players, size, own, clock)
        except MemoryError:
            raise TablesError(
                "the tablebase ran out of memory. The finished parts are kept. Make room, or build "
                "a part with --players or --tiles."
            ) from None
    return missing


def _solve(
    writer: writing.Writer, players: int, tiles: int, turns: set[int], clock: _Clock
) -> None:
    # Always from the last turn: stored values are rounded, so going on from them would differ.
    solver, own = Solver(players, tiles), keys(players, tiles)
    for turn in solver.turns():
        if turn in turns:
            writer.publish((players, tiles, turn), own, partial(solver.steps, scale=SCALE))
        place = f"turn {turn} of {tiles}-tile hands, {players} players"
        clock.advance(len(own) * (1 + (turn in turns)), place)
        if turn == min(turns):
            return


def _game_problems(reader: key_lookups.Reader, game: Partition, turns: Sequence[int]) -> list[str]:
    shelf, own = reader.shelf, [(*game, turn) for turn in turns]
    if found := [str(e) for p in own if (e := key_lookups.damage(shelf, p, reader.parts[p]))]:
        return found
    if any(reader.parts[partition].keys != keys(*game) for partition in own):
        return ["its keys are not this release's"]

    def check(files: slice) -> None:
        earlier = np.array(SCALE)
        for partition in own:
            steps = reader.whole_file(partition, files.start)
            # Two equal chances may have been rounded apart.
            if steps.min() < 0 or steps.max() > SCALE or (steps > earlier + 1).any():
                found.append(f"a chance at turn {partition[2]} is below 0, above 1 or rises")
            earlier = steps

    in_parallel(check, len(reader.parts[own[0]].sizes), 1)
    return sorted(set(found))


def verify(shelf: Shelf) -> Iterator[Finding]:
    reader = key_lookups.Reader(shelf)
    if not reader.parts:
        raise shelf.not_built()
    for (players, tiles), own in groupby(reader.parts, lambda partition: partition[:2]):
        problems = _game_problems(reader, (players, tiles), [turn for *_, turn in own])
        yield Finding(f"players={players}/tiles={tiles}", problems)
