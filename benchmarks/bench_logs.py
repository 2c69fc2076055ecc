"""`logs import`, the whole command, on self-play games that are all different."""

import gzip
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
from riichienv import MjaiReplay

import handtables
from benchmarks.timing import Budget, Ratio, seconds
from generators.log_writers import mjai_text, tenhou_xml
from generators.selfplay import play, renamed

GAMES, MANY, PEER_GAMES = 10_000, 100_000, 200
# What the same games take in a folder of format 1.
FORMAT_1_MB = 65
# Each game is written under this many namings of its tiles.
NAMINGS = 18
SEEDS = -(-GAMES // NAMINGS)


def _write(folder: Path, seed: int) -> None:
    events = play(seed)
    for naming in range(len(range(seed, GAMES, SEEDS))):
        own, name = renamed(events, naming), f"{seed}-{naming}.gz"
        for form, text in (("mjai", mjai_text(own)), ("xml", tenhou_xml(own, "ABCD"))):
            (folder / form / name).write_bytes(gzip.compress(text.encode(), 6))
    # Swapping the honours' letters in the text is far quicker than writing each game anew.
    texts = [mjai_text(renamed(events, naming)) for naming in range(NAMINGS)]
    with zipfile.ZipFile(
        folder / "many" / f"{seed}.zip", "w", zipfile.ZIP_DEFLATED, True, 1
    ) as out:
        for number in range(len(range(seed, MANY, SEEDS))):
            one, other = "ESWN"[number // NAMINGS % 4], "EPFC"[number // NAMINGS // 4]
            out.writestr(f"{number}.jsonl", _swapped(texts[number % NAMINGS], one, other))


def _swapped(text: str, one: str, other: str) -> str:
    text = text.replace('"bakaze":"', '"bakaze":"~').replace(f'"{one}"', '"#"')
    return text.replace(f'"{other}"', f'"{one}"').replace('"#"', f'"{other}"').replace("~", "")


def _import(logs: Path) -> tuple[float, float, float, tuple[int, int]]:
    """Its seconds; megabytes at the peak of all processes, and on disk; the games and discards."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "handtables", "logs", "import", logs, "-o", out]
        started, peak, quiet = time.perf_counter(), 0, subprocess.DEVNULL
        process = psutil.Popen(command, stdout=quiet, stderr=quiet)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children()]
                peak = max(peak, sum(own.memory_full_info().pss for own in family))
                process.wait(0.25)
        elapsed = time.perf_counter() - started
        with handtables.connect(logs=out) as connection:
            counts = connection.sql("SELECT count(DISTINCT game), count(*) FROM positions")
            size = sum(file.stat().st_size for file in Path(out).rglob("*.parquet"))
            return elapsed, peak / 1e6, size / 1e6, counts.fetchall()[0]


def _peer(files: list[Path]) -> float:
    """Seconds a discard for riichienv's replay."""

    def replay() -> None:
        for file in files:
            for kyoku in MjaiReplay.from_jsonl(str(file)).take_kyokus():
                for _ in kyoku.steps():
                    pass

    discards = sum(gzip.decompress(file.read_bytes()).count(b"dahai") for file in files)
    return seconds(replay) / discards


def measure() -> Iterator[Ratio | Budget]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in ("mjai", "xml", "many"):
            (folder / name).mkdir()
        with ProcessPoolExecutor() as pool:
            list(pool.map(_write, [folder] * SEEDS, range(SEEDS)))
        yield from _measure_in(folder)


def _measure_in(folder: Path) -> Iterator[Ratio | Budget]:
    _import(folder / "mjai" / "0-0.gz")
    peer = _peer([folder / "mjai" / f"{seed}-0.gz" for seed in range(PEER_GAMES)])
    for form in ("mjai", "xml"):
        elapsed, megabytes, size, (games, discards) = _import(folder / form)
        name = f"logs import, {games:,} {form} games"
        yield Ratio(name, elapsed, "riichienv's replay", peer * discards, 5)
        yield Budget(f"{name}, memory", megabytes, 1000, "MB")
    yield Budget(f"{name}, on disk", size, 2 * FORMAT_1_MB, "MB")
    _, megabytes, _, (games, _) = _import(folder / "many")
    yield Budget(f"logs import, {games:,} games, memory", megabytes, 1000, "MB")
