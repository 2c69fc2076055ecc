"""Importing logs into a folder. Processes parse them; threads replay the games and write."""

import os
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from handtables.logs.folder import LogsFolder
from handtables.logs.intake import Batch, Intake, Reach
from handtables.logs.ledger import UNFINISHED
from handtables.logs.parts import Part
from handtables.logs.reading import read_all
from handtables.logs.rows import tables_of
from handtables.logs.sources import Log, bundles, files_in, logs_in
from handtables.logs.tables import GAMES, ROUNDS, WINS
from handtables.mahjong import lookups
from handtables.store.locking import Progress
from handtables.support import atomic
from handtables.support.jit import cores
from handtables.support.streams import in_order, processes

Tables = Mapping[str, pa.Table]

# Seconds between reports of progress.
PAUSE = 2


def _results(part: Part) -> Counter[str]:
    """Each game's wins and rounds that have ended."""
    rounds = part.read(ROUNDS.name, ["game", "ending"]).filter(pc.field("ending") != UNFINISHED)
    return Counter(rounds["game"].to_pylist() + part.read(WINS.name, ["game"])["game"].to_pylist())


def _recall(out: LogsFolder, intake: Intake) -> dict[str, Part]:
    """Tell the intake what is stored. Returns the part of each unfinished game."""
    homes = {}
    for part in out.parts():
        stored = part.read(GAMES.name, ["game", "finished", "moves"]).to_pydict()
        results = Counter[str]() if all(stored["finished"]) else _results(part)
        for game, finished, moves in zip(*stored.values(), strict=True):
            intake.remember(game, Reach(moves, results[game], finished))
            if not finished:
                homes[game] = part
    return homes


def _logs(files: dict[str, bool], intake: Intake, progress: Progress) -> Iterator[Log]:
    told = time.monotonic()
    for number, file in enumerate(files, 1):
        for log in logs_in(file, files[file]):
            if time.monotonic() - told > PAUSE:
                told, games = time.monotonic(), f"{intake.new:,} new games"
                progress(f"File {number:,} of {len(files):,}: {games}, {intake.repeated:,} known")
            yield log


def _of_games(rows: pa.Table, games: Collection[str], is_kept: bool) -> pa.Table:
    is_among = pc.field("game").isin(pa.array(games, pa.string()))
    return rows.filter(is_among if is_kept else ~is_among)


def _note_home(part: Part, homes: dict[str, Part]) -> None:
    games = part.read(GAMES.name, ["game", "finished"]).filter(~pc.field("finished"))
    homes |= dict.fromkeys(games["game"].to_pylist(), part)


def _replace(
    grown: Tables, outgrown: dict[str, str], homes: dict[str, Part], out: LogsFolder, drafts: Path
) -> None:
    """Each grown game appears and its beginning goes in one rename, of a part that replaces one.

    `outgrown` has the game that goes on with each of those beginnings.
    """
    waiting = set(outgrown.values())
    by_part = defaultdict[Part, list[str]](list)
    for game in outgrown:
        by_part[homes.pop(game)].append(game)
    for old, gone in by_part.items():
        coming = [game for game in dict.fromkeys(outgrown[own] for own in gone) if game in waiting]
        waiting.difference_update(coming)
        tables = {
            name: pa.concat_tables(
                [_of_games(old.read(name), gone, False), _of_games(rows, coming, True)]
            )
            for name, rows in grown.items()
        }
        (draft := Part(drafts / "grown")).write(tables, old)
        _note_home(out.publish(draft), homes)
        out.remove(old)


def _store(batches: Iterable[Batch], out: LogsFolder, intake: Intake) -> None:
    homes = _recall(out, intake)

    def write(numbered: tuple[int, Batch]) -> tuple[Batch, Tables, Part | None]:
        number, batch = numbered
        tables, grown = tables_of(batch.games, intake.folder), set(batch.outgrown.values())
        if len(grown) == len(batch.games):
            return batch, tables, None
        new = {
            name: _of_games(rows, grown, False) if grown else rows for name, rows in tables.items()
        }
        (draft := Part(drafts / str(number))).write(new)
        return batch, tables, draft

    with atomic.drafts(out.workshop) as drafts, ThreadPoolExecutor(cores()) as writers:
        numbered = enumerate(batch for batch in batches if batch.games)
        for batch, tables, draft in in_order(writers, write, numbered, cores()):
            _replace(tables, batch.outgrown, homes, out, drafts)
            if draft:
                _note_home(out.publish(draft), homes)
            intake.disputed_wins += pc.sum(pc.invert(tables[WINS.name]["agrees"])).as_py() or 0


def import_logs(
    paths: Iterable[str | os.PathLike[str]], out: LogsFolder, intake: Intake, progress: Progress
) -> None:
    logs = _logs(files_in(paths), intake, progress)
    with processes(cores()) as parsers:
        lookups.masks(intake.folder, 4)
        with out.writing(progress):
            reads = in_order(parsers, read_all, bundles(logs), 4 * cores())
            _store(intake.batches(reads), out, intake)
