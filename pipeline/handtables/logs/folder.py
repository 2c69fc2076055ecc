"""A folder of imported logs. Each batch of games is a part, which appears whole or not at all."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from handtables.errors import TablesError
from handtables.logs.events import ID_DEAL
from handtables.logs.parts import Part
from handtables.logs.tables import GAME, GAMES, TABLES
from handtables.store.folder import LOGS_MANIFEST, LOGS_PARTS, Folder, typed_path
from handtables.store.locking import Progress, exclusive
from handtables.store.verify import Finding
from handtables.store.versioned import ManifestFormat
from handtables.support import atomic
from handtables.support.printing import counted

# For each part that must be there, how its games' ids start. That stays when a game grows.
Listed = dict[str, str]

MOST_NAMED = 3
FORMAT = ManifestFormat(versions=(1, 2), missing="this is no folder of imported logs")


def without(rows: pa.Table, games: Collection[str]) -> pa.Table:
    return rows.filter(~pc.field(GAME.name).isin(pa.array(games, pa.string())))


@dataclass(frozen=True)
class LogsFolder:
    path: Path

    @staticmethod
    def locate(location: str | os.PathLike[str]) -> "LogsFolder":
        return LogsFolder(typed_path(location).absolute())

    @property
    def manifest(self) -> Path:
        return self.path / LOGS_MANIFEST

    @property
    def _shelf(self) -> Folder:
        return Folder(self.path / LOGS_PARTS)

    @property
    def workshop(self) -> Path:
        return self._shelf.workshop

    def _listed(self) -> Listed | None:
        """Older folders have no such list."""

        def fault(problem: str) -> TablesError:
            way_out = "Make a new folder with `handtables logs import PATH -o DIR`."
            return TablesError(f"{problem}. {way_out}")

        listed: Listed | None = FORMAT.read(self.manifest, fault).get("parts")
        if listed is not None and not (
            type(listed) is dict and all(n.isdecimal() and type(listed[n]) is str for n in listed)
        ):
            raise fault(f"{self.manifest} is damaged")
        return listed

    @property
    def lists_its_parts(self) -> bool:
        return self._listed() is not None

    def missing(self) -> dict[str, str]:
        """By the name of each part that is gone, a sentence that says so."""
        listed = self._listed()
        if listed is None and not self._every_part():
            return {"": f"{self._shelf.path} has no parts"}
        games = {name: counted(len(ids.split()), "game") for name, ids in (listed or {}).items()}
        return {
            name: f"{self._shelf.path / name} is missing, with {games[name]}"
            for name in games
            if not (self._shelf.path / name).is_dir()
        }

    def _every_part(self) -> list[Part]:
        found = self._shelf.path.glob("[0-9]" * 6 + "*")
        return [Part(path) for path in sorted(found) if path.name.isdecimal()]

    def parts(self) -> list[Part]:
        """Without any that a later one has replaced, which a killed import may leave behind."""
        every = self._every_part()
        replaced = {part.replaces for part in every}
        return [part for part in every if part.path.name not in replaced]

    def checked_parts(self) -> dict[Part, set[str]]:
        """For reading the folder, which must be whole."""
        if missing := list(self.missing().values()):
            others = f", and {len(missing) - MOST_NAMED:,} more" * (len(missing) > MOST_NAMED)
            raise TablesError(f"{'; '.join(missing[:MOST_NAMED])}{others}. {self.way_out}")
        return self._checked_parts()

    @property
    def way_out(self) -> str:
        return (
            "Put a missing part back or import its logs again; to do without its games, run "
            f"`handtables logs forget {self.path}`."
        )

    def _checked_parts(self) -> dict[Part, set[str]]:
        """Each with its games that no longer count, which a killed import may leave behind.

        Every byte is checked, since DuckDB reads a damaged page without a word.
        """
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(Part.check, parts := self.parts()))
        withdrawn = defaultdict[str, set[str]](set)
        for name, games in (pair for part in parts for pair in part.withdraws.items()):
            withdrawn[name].update(games)
        homes: dict[str, Part] = {}
        for part in reversed(parts) if self.lists_its_parts else ():
            for game in set(part.games()) - withdrawn[part.path.name]:
                if (other := homes.setdefault(game, part)) != part:
                    raise part.damaged(f"{part.path} and {other.path} both hold the game {game}")
        return {part: withdrawn[part.path.name] for part in parts}

    def verify(self) -> Iterator[Finding]:
        for name, problem in self.missing().items():
            yield Finding(f"{LOGS_PARTS}/{name}", [problem])
        replaced, is_sound = set(), True
        for part in (every := self._every_part()):
            with suppress(TablesError):
                replaced.add(part.replaces)
        for part in (part for part in every if part.path.name not in replaced):
            try:
                problems = list(part.problems())
            except TablesError as error:
                problems = [str(error)]
            is_sound &= not problems
            yield Finding(f"{LOGS_PARTS}/{part.path.name}", problems)
        if is_sound:
            self._checked_parts()

    @contextmanager
    def writing(self, progress: Progress) -> Iterator[None]:
        if self.manifest.exists():
            self._listed()
        elif self.path.is_file() or any(self._shelf.path.glob("[!.]*")):
            raise TablesError(f"{self.path} holds something else. Name another folder with -o.")
        with exclusive(self._shelf, progress, "-o"):
            if not self.manifest.exists():
                self._write_manifest({})
            parts = self._checked_parts()
            for part in self._every_part():
                if part not in parts:
                    self.remove(part)
                elif not part.is_sealed:
                    part.seal(self.workshop, part.tables)
            self._drop_withdrawn(parts)
            self._update_list()
            yield
            if any(part.withdraws for part in self.parts() if part not in parts):
                self._drop_withdrawn(self._checked_parts())

    def _write_manifest(self, listed: Listed) -> None:
        FORMAT.write(self.manifest, self.workshop, tables=list(TABLES), parts=listed)

    def _update_list(self, forget: bool = False) -> None:
        """A missing part stays on the list with those of its games that no new part has."""
        before, parts = self._listed(), {part.path.name: part for part in self._every_part()}
        listed, regained = dict(before or {}), Counter[str]()
        for name in sorted(parts.keys() - listed.keys()):
            deals = [game[:ID_DEAL] for game in parts[name].games()]
            listed[name] = " ".join(deals)
            regained.update([] if parts[name].replaces else deals)
        for name in sorted(listed.keys() - parts.keys()):
            lost = Counter(listed.pop(name).split())
            if lost - regained and not forget:
                listed[name] = " ".join((lost - regained).elements())
            regained -= lost
        if listed != before:
            self._write_manifest(dict(sorted(listed.items())))

    def forget_missing(self, progress: Progress) -> list[str]:
        missing = list(self.missing().values())
        with self.writing(progress):
            self._update_list(forget=True)
        return missing

    def _drop_withdrawn(self, parts: dict[Part, set[str]]) -> None:
        """From the earliest part on, so that a part goes only once what it withdraws has gone."""
        for old, gone in ((part, gone) for part, gone in parts.items() if gone):
            if len(without(old.read(GAMES.name), gone)):
                with atomic.scratch_path(self.workshop) as path:
                    kept = {name: without(old.read(name), gone) for name in old.tables}
                    (draft := Part(path)).write(kept, replaces=old.path.name)
                    self.publish(draft)
            self.remove(old)

    def publish(self, draft: Part) -> Part:
        """It is listed once it is there, and so a kill leaves no part missing."""
        names = [*(self._listed() or ()), *(part.path.name for part in self._every_part())]
        number = max(map(int, names), default=0) + 1
        part = Part(draft.path.rename(self._shelf.path / f"{number:06}"))
        self._update_list()
        return part

    def remove(self, part: Part) -> None:
        if (listed := self._listed()) and listed.pop(part.path.name, None) is not None:
            self._write_manifest(listed)
        with atomic.scratch_path(self.workshop) as away:
            part.path.rename(away)
