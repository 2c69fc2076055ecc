"""Logs that a player has dropped, and the reviews that are being made of them."""

import re
import secrets
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from threading import Lock, Thread

from handtables.errors import HandtablesError, InputError
from handtables.logs.events import Game
from handtables.logs.review import picking, writing
from handtables.logs.review.page import quiz_page
from handtables.logs.review.quiz import Quiz
from handtables.logs.review.reviewing import review_of
from handtables.logs.sources import SQLITE, Log, logs_in
from handtables.mahjong.advising import Adviser

# Of one drop. A heavy player's year is some 3,000 games, and under 100 MB unpacked.
MOST_BYTES, MOST_UNPACKED, MOST_GAMES = 200_000_000, 1_000_000_000, 5_000
MOST_KEPT_BYTES, MOST_RUNNING = 2_000_000_000, 4
QUIZ, LISTED_MISTAKES = "quiz.html", 10
GONE = "these logs are gone: the app removes them when it stops. Drop them again."


@dataclass
class Drop:
    folder: Path
    files: list[Path] = field(default_factory=list)
    size: int = 0
    # Each name's games, with "" for a seat that has none. It is None until the files are read.
    players: Counter[str] | None = None
    broken: list[str] = field(default_factory=list)

    def _logs(self) -> Iterator[Log]:
        unpacked = 0
        for path in self.files:
            with path.open("rb") as file:
                # A database may hold a query in place of its table.
                if file.read(len(SQLITE)) == SQLITE:
                    raise InputError(
                        f"{path.name} is a database; `handtables logs review` reads it"
                    )
            for log in logs_in(str(path), len(self.files) == 1):
                if (unpacked := unpacked + max(len(log.data), 10_000)) > MOST_UNPACKED:
                    raise InputError(f"the logs unpack to over {MOST_UNPACKED:,} bytes, the limit")
                yield log._replace(source=log.source.removeprefix(str(path.parent))[1:])

    def games(self) -> Iterator[Game]:
        for number, game in enumerate(picking.games_in(self._logs())):
            if number == MOST_GAMES:
                raise InputError(f"there are over {MOST_GAMES:,} games, the limit; drop fewer")
            yield game

    def read(self) -> Counter[str]:
        if self.players is None:
            players, broken = Counter[str](), []
            for game in self.games():
                if game.fault:
                    broken.append(f"{game.source}: {game.fault}")
                else:
                    players.update([*dict.fromkeys(game.names[: game.players])] or [""])
            self.players, self.broken = players, broken
        if not self.players:
            raise InputError(next(iter(self.broken), "found no game to review"))
        return self.players


@dataclass
class Work:
    drop: Drop
    folder: Path
    total: int = 0
    done: int = 0
    is_running: bool = True
    is_wanted: bool = True
    error: str = ""
    broken: list[str] = field(default_factory=list)

    def _review(self, wanted: picking.Wanted, adviser: Adviser) -> None:
        seats = [*wanted.seats_in(self.drop.games(), adviser.folder, self.broken.append)]
        self.total, quiz = len(seats), Quiz()
        self.folder.mkdir()
        reviews = (review_of(*own, adviser) for own in takewhile(lambda _: self.is_wanted, seats))
        for _ in writing.into_folder(
            quiz.taking_from(reviews), self.folder, LISTED_MISTAKES, adviser.folder, in_app=True
        ):
            self.done += 1
        (self.folder / QUIZ).write_text(quiz_page(quiz), "utf-8")

    def run(self, wanted: picking.Wanted, adviser: Adviser) -> None:
        try:
            self._review(wanted, adviser)
        except (HandtablesError, OSError) as error:
            self.error = str(error)
        except Exception:
            self.error = "the review failed; the terminal that runs the app says where"
            raise
        finally:
            self.is_running = False


class Reviews:
    """All of it lies in `scratch`."""

    def __init__(self, scratch: Path) -> None:
        self._scratch, self._lock = scratch, Lock()
        self._drops: dict[str, Drop] = {}
        self._works: dict[tuple[str, picking.Wanted, str], Work] = {}

    def new_drop(self) -> str:
        name = secrets.token_hex(8)
        self._drops[name] = Drop(self._scratch / name)
        return name

    def drop(self, name: str) -> Drop:
        if name not in self._drops:
            raise InputError(GONE)
        return self._drops[name]

    def place_for(self, drop_name: str, file_name: str, size: int) -> Path:
        drop = self.drop(drop_name)
        if drop.players is not None:
            raise InputError("these logs are read already; drop them all again")
        if drop.size + size > MOST_BYTES or len(drop.files) == MOST_GAMES:
            raise InputError(f"the limit is {MOST_GAMES:,} files and {MOST_BYTES:,} bytes at once")
        if sum(own.size for own in self._drops.values()) + size > MOST_KEPT_BYTES:
            raise InputError(f"the app holds {MOST_KEPT_BYTES:,} bytes at most; start it again")
        name = re.sub(r"[^\w.=&-]", "_", file_name)[-60:].strip(".") or "log"
        drop.files.append(path := drop.folder / str(len(drop.files)) / name)
        drop.size += size
        path.parent.mkdir(parents=True)
        return path

    def work(self, name: str, wanted: picking.Wanted, adviser: Adviser) -> Work:
        """It starts unless it has. An unfinished one of the same logs gives way to it."""
        drop, key = self.drop(name), (name, wanted, adviser.effort)
        with self._lock:
            if key not in self._works:
                running = {own: work for own, work in self._works.items() if work.is_running}
                for own in [own for own in running if own[0] == name]:
                    running.pop(own).is_wanted = False
                    del self._works[own]
                if len(running) >= MOST_RUNNING:
                    raise InputError(f"{MOST_RUNNING} reviews are being made; wait for one to end")
                self._works[key] = work = Work(drop, self._scratch / secrets.token_hex(8))
                Thread(target=work.run, args=(wanted, adviser), daemon=True).start()
            return self._works[key]

    def page(self, work_name: str, name: str) -> Path:
        folders = (own.folder for own in [*self._works.values()] if own.folder.name == work_name)
        for path in (path for folder in folders for path in folder.glob("*.html")):
            if path.name == name:
                return path
        raise InputError(GONE)
