"""Importing logs into a folder. Processes parse them; threads replay the games and write."""

import os
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow.compute as pc

from handtables.logs.folder import LogsFolder
from handtables.logs.intake import Batch, Intake
from handtables.logs.reading import read_all
from handtables.logs.rows import tables_of
from handtables.logs.sources import Log, bundles, files_in, logs_in
from handtables.logs.tables import GAMES, TABLES, WINS
from handtables.mahjong import lookups
from handtables.store.locking import Progress
from handtables.support import atomic
from handtables.support.jit import cores
from handtables.support.streams import in_order, processes

# Seconds between reports of progress.
PAUSE = 2


def _recall(out: LogsFolder, intake: Intake) -> dict[str, Path]:
    """Tell the intake what is stored. Returns the part of each unfinished game."""
    files, parts = {table: out.files(table) for table in TABLES}, {}
    for file in files[GAMES.name]:
        stored = out.read(file, ["game", "finished", "moves"]).to_pydict()
        for game, finished, moves in zip(*stored.values(), strict=True):
            intake.remember(game, finished, moves)
            if not finished:
                parts[game] = file.parent
    return parts


def _logs(files: dict[str, bool], intake: Intake, progress: Progress) -> Iterator[Log]:
    told = time.monotonic()
    for number, file in enumerate(files, 1):
        for log in logs_in(file, files[file]):
            if time.monotonic() - told > PAUSE:
                told, games = time.monotonic(), f"{intake.new:,} new games"
                progress(f"File {number:,} of {len(files):,}: {games}, {intake.repeated:,} known")
            yield log


def _store(batches: Iterable[Batch], out: LogsFolder, intake: Intake) -> None:
    parts = _recall(out, intake)

    def write(numbered: tuple[int, Batch]) -> tuple[Path, list[str], int | None]:
        number, batch = numbered
        tables = tables_of(batch.games, intake.folder)
        out.write_draft(tables, draft := drafts / str(number))
        return draft, batch.outgrown, pc.sum(pc.invert(tables[WINS.name]["agrees"])).as_py()

    with atomic.drafts(out.workshop) as drafts, ThreadPoolExecutor(cores()) as writers:
        numbered = enumerate(batch for batch in batches if batch.games)
        for draft, outgrown, disputed in in_order(writers, write, numbered, cores()):
            for part in {parts[game] for game in outgrown}:
                out.remove(part, outgrown)
            out.publish(draft)
            intake.disputed_wins += disputed or 0


def import_logs(
    paths: Iterable[str | os.PathLike[str]], out: LogsFolder, intake: Intake, progress: Progress
) -> None:
    logs = _logs(files_in(paths), intake, progress)
    with processes(cores()) as parsers:
        lookups.masks(intake.folder, 4)
        with out.writing(progress):
            reads = in_order(parsers, read_all, bundles(logs), 4 * cores())
            _store(intake.batches(reads), out, intake)
