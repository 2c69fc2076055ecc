"""A folder of imported logs. Each batch of games is a part, which appears whole or not at all."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from handtables.errors import TablesError
from handtables.logs.parts import Part
from handtables.logs.tables import GAME, GAMES, TABLES
from handtables.store.folder import LOGS_MANIFEST, LOGS_PARTS, Folder
from handtables.store.locking import Progress, exclusive
from handtables.store.verify import Finding
from handtables.store.versioned import ManifestFormat
from handtables.support import atomic

FORMAT = ManifestFormat(versions=(1, 2), missing="this is no folder of imported logs")


def without(rows: pa.Table, games: Collection[str]) -> pa.Table:
    return rows.filter(~pc.field(GAME.name).isin(pa.array(games, pa.string())))


@dataclass(frozen=True)
class LogsFolder:
    path: Path

    @staticmethod
    def locate(location: str | os.PathLike[str]) -> "LogsFolder":
        return LogsFolder(Path(location).expanduser().absolute())

    @property
    def manifest(self) -> Path:
        return self.path / LOGS_MANIFEST

    @property
    def _shelf(self) -> Folder:
        return Folder(self.path / LOGS_PARTS)

    @property
    def workshop(self) -> Path:
        return self._shelf.workshop

    def _check_manifest(self) -> None:
        way_out = "Make a new folder with `handtables logs import PATH -o DIR`."
        FORMAT.read(self.manifest, lambda problem: TablesError(f"{problem}. {way_out}"))

    def _every_part(self) -> list[Part]:
        found = self._shelf.path.glob("[0-9]" * 6 + "*")
        return [Part(path) for path in sorted(found) if path.name.isdecimal()]

    def parts(self) -> list[Part]:
        """Without any that a later one has replaced, which a killed import may leave behind."""
        every = self._every_part()
        replaced = {part.replaces for part in every}
        return [part for part in every if part.path.name not in replaced]

    def checked_parts(self) -> dict[Part, set[str]]:
        """Each with its games that no longer count, which a killed import may leave behind.

        Every byte is checked, since DuckDB reads a damaged page without a word.
        """
        self._check_manifest()
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(Part.check, parts := self.parts()))
        withdrawn = defaultdict[str, set[str]](set)
        for name, games in (pair for part in parts for pair in part.withdraws.items()):
            withdrawn[name].update(games)
        return {part: withdrawn[part.path.name] for part in parts}

    def verify(self) -> Iterator[Finding]:
        self._check_manifest()
        replaced = set()
        for part in (every := self._every_part()):
            with suppress(TablesError):
                replaced.add(part.replaces)
        for part in (part for part in every if part.path.name not in replaced):
            try:
                problems = list(part.problems())
            except TablesError as error:
                problems = [str(error)]
            yield Finding(f"{LOGS_PARTS}/{part.path.name}", problems)

    @contextmanager
    def writing(self, progress: Progress) -> Iterator[None]:
        if self.manifest.exists():
            self._check_manifest()
        elif self.path.is_file() or any(self._shelf.path.glob("[!.]*")):
            raise TablesError(f"{self.path} holds something else. Name another folder with -o.")
        with exclusive(self._shelf, progress, "-o"):
            if not self.manifest.exists():
                self._write_manifest()
            parts = self.checked_parts()
            for part in self._every_part():
                if part not in parts:
                    self.remove(part)
                elif not part.is_sealed:
                    part.seal(self.workshop, part.tables)
            self._drop_withdrawn(parts)
            yield
            if any(part.withdraws for part in self.parts() if part not in parts):
                self._drop_withdrawn(self.checked_parts())

    def _write_manifest(self) -> None:
        FORMAT.write(self.manifest, self.workshop, tables=list(TABLES))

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
        self._write_manifest()
        number = max((int(part.path.name) for part in self._every_part()), default=0) + 1
        return Part(draft.path.rename(self._shelf.path / f"{number:06}"))

    def remove(self, part: Part) -> None:
        with atomic.scratch_path(self.workshop) as away:
            part.path.rename(away)
