"""Importing logs into a folder. Processes parse them; threads replay the games and write."""

import os
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import pyarrow.compute as pc

from handtables.logs.decoding import read_all
from handtables.logs.folder import LogsFolder
from handtables.logs.intake import Batch, Intake, Reach
from handtables.logs.ledger import UNFINISHED
from handtables.logs.parts import Part
from handtables.logs.rows import tables_of
from handtables.logs.sources import Log, bundles, files_in, logs_in
from handtables.logs.tables import GAMES, ROUNDS, TABLES, WINS
from handtables.mahjong import lookups
from handtables.store.locking import Progress
from handtables.support import atomic
from handtables.support.jit import cores
from handtables.support.streams import in_order, processes

# Seconds between reports of progress.
PAUSE = 2


def _results(part: Part) -> Counter[str]:
    """Each game's wins and rounds that have ended."""
    rounds = part.read(ROUNDS.name, ["game", "ending"]).filter(pc.field("ending") != UNFINISHED)
    return Counter(rounds["game"].to_pylist() + part.read(WINS.name, ["game"])["game"].to_pylist())


def _recall(out: LogsFolder, intake: Intake) -> dict[str, Part]:
    """Tell the intake what is stored. Returns the part of each game that may yet be withdrawn."""
    homes = {}
    for part in out.parts():
        stored = part.read(GAMES.name, ["game", "finished", "moves"]).to_pydict()
        is_final = all(stored["finished"]) and not part.is_outdated
        results = Counter[str]() if is_final else _results(part)
        for game, finished, moves in zip(*stored.values(), strict=True):
            intake.remember(game, Reach(moves, results[game], finished), part.is_outdated)
            if not finished or part.is_outdated:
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


def _store(batches: Iterable[Batch], out: LogsFolder, intake: Intake) -> None:
    """A batch's games appear, and those that they take the place of go, in one rename."""
    homes = _recall(out, intake)

    def write(numbered: tuple[int, Batch]) -> tuple[Batch, Part, int]:
        number, batch = numbered
        tables, draft = tables_of(batch.games, intake.folder), Part(drafts / str(number))
        draft.write(tables)
        return batch, draft, pc.sum(pc.invert(tables[WINS.name]["agrees"])).as_py() or 0

    with atomic.drafts(out.workshop) as drafts, ThreadPoolExecutor(cores()) as writers:
        numbered = enumerate(batch for batch in batches if batch.games)
        for batch, draft, disputed in in_order(writers, write, numbered, cores()):
            withdraws = defaultdict[str, list[str]](list)
            for game in sorted(batch.withdrawn):
                withdraws[homes.pop(game).path.name].append(game)
            if withdraws:
                draft.seal(drafts, TABLES, withdraws=withdraws)
            part = out.publish(draft)
            homes |= {game.id: part for game in batch.games if not game.finished}
            intake.disputed_wins += disputed


def import_logs(
    paths: Iterable[str | os.PathLike[str]], out: LogsFolder, intake: Intake, progress: Progress
) -> None:
    logs = _logs(files_in(paths), intake, progress)
    with processes(cores()) as parsers:
        lookups.masks(intake.folder, 4)
        with out.writing(progress):
            reads = in_order(parsers, read_all, bundles(logs), 4 * cores())
            _store(intake.batches(reads), out, intake)
