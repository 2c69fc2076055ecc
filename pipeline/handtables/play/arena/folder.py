"""A folder with a file for each game of a match or a duel, and a record of what played them."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from handtables.errors import InputError, TablesError
from handtables.play.arena import entrants
from handtables.play.policies import built_in, is_built_in
from handtables.store.folder import MATCH_STDERR, Folder, Location, text_sha256, typed_path
from handtables.store.locking import Progress, exclusive
from handtables.store.versioned import ManifestFormat
from handtables.support import atomic
from handtables.support.jit import cores
from handtables.support.workers import on_workers

FORMAT = ManifestFormat(versions=(1, 2), indent=1)
# Format 1 recorded only the players and the seed.
FORMAT_1_TERMS = {"length": "south", "orders": "rotations"}
ELSEWHERE = "Name another folder with -o."


@dataclass
class GamesFolder:
    """`terms` decide who sits where and on which walls. They have the `players`."""

    out: Folder
    manifest: str
    suffix: str
    terms: Mapping[str, Any]
    opponents: Location
    remark: Progress

    def __post_init__(self) -> None:
        self._files = entrants.files_of(self.terms["players"], self.opponents)
        self._version, self._is_recorded = entrants.our_version(), False
        self.stamp = text_sha256(json.dumps([self.terms, self._version, *self._files.values()]))[
            :12
        ]

    def file(self, number: int) -> Path:
        return self.out.path / f"{number:06}{self.suffix}"

    def _has_games(self) -> bool:
        name = re.compile(rf"\d{{6}}{re.escape(self.suffix)}")
        return any(name.fullmatch(file.name) for file in self.out.path.iterdir())

    def _refusal(self, why: str) -> InputError:
        return InputError(f"{self.out.path} {why}. {ELSEWHERE}")

    def _check_files(self, recorded: Mapping[str, str]) -> None:
        for file, digest in recorded.items():
            if entrants.digest_of(file) != digest:
                raise self._refusal(f"holds games that were played before {file} changed")

    def _check_format_1(self, lacks_games: bool) -> None:
        """It goes on only with players that are known to play as they did."""
        written = (self.out.path / self.manifest).stat().st_mtime
        changed = [file for file in self._files if Path(file).stat().st_mtime > written]
        built_ins = (
            built_in(name, None, None) for name in self.terms["players"] if is_built_in(name)
        )
        doubts = [f"{file} has changed since" for file in changed[:1]]
        doubts += ["the advice has changed since"] * any(each.uses_a_model for each in built_ins)
        if doubts and lacks_games:
            raise self._refusal(f"holds games from before 0.4.0, and {doubts[0]}")
        for doubt in doubts:
            self.remark(f"these games are from before 0.4.0, and {doubt}")

    def _check(self, lacks_games: bool) -> None:
        """A folder with no game yet belongs to no match."""
        manifest = self.out.path / self.manifest
        stored = FORMAT.read(manifest, lambda problem: TablesError(f"{problem}. {ELSEWHERE}"))
        if not stored and {file.name for file in self.out.path.glob("[!.]*")} - {MATCH_STDERR}:
            raise self._refusal("holds something else")
        if not (stored and self._has_games()):
            return
        for name, value in self.terms.items():
            if (told := stored.get(name, FORMAT_1_TERMS.get(name))) != value:
                raise self._refusal(f"holds games with the {name} {told}, not {value}")
        if stored["format_version"] == 1:
            self._check_format_1(lacks_games)
            return
        try:
            files, version, self.stamp = dict(stored["files"]), stored["version"], stored["stamp"]
            model = stored["opponents"]
        except (LookupError, TypeError, ValueError):
            raise TablesError(f"{manifest} is damaged. {ELSEWHERE}") from None
        if model != self._opponents_digest():
            raise self._refusal("holds games that were played with another --opponents")
        self._check_files(files)
        if version != self._version and lacks_games:
            raise self._refusal(f"holds games of {version}, and this is {self._version}")
        if version != self._version:
            self.remark(f"these games were played by {version}")
        self._files, self._is_recorded = files, True

    def _opponents_digest(self) -> str | None:
        return self._files.get(str(typed_path(self.opponents))) if self.opponents else None

    def _record(self) -> None:
        """After the first game, which shows the files that a command writes, such as its log."""
        for file, digest in list(self._files.items()):
            if entrants.digest_of(file) != digest:
                self.remark(f"{file} changed during the first game, so it is taken for an output")
                del self._files[file]
        told = {"version": self._version, "opponents": self._opponents_digest()}
        told |= {"stamp": self.stamp}
        manifest = self.out.path / self.manifest
        FORMAT.write(manifest, self.out.workshop, **self.terms, **told, files=self._files)
        self._is_recorded = True

    def _store(self, number: int, data: bytes) -> None:
        if not self._is_recorded:
            self._record()
        self._check_files(self._files)
        with atomic.replacing(self.file(number), self.out.workshop) as draft:
            draft.write_bytes(data)

    def games(
        self, count: int, playing: Callable[[str], Callable[[int], bytes]]
    ) -> Iterator[tuple[int, bytes]]:
        """The first so many, those that are stored first. The rest are played on every core.

        `playing` gets the folder's stamp, and gives the function that plays a game.
        """
        with exclusive(self.out, self.remark, "-o"):
            lacking: Sequence[int] = [n for n in range(count) if not self.file(n).exists()]
            self._check(bool(lacking))
            if reused := count - len(lacking):
                self.remark(f"reusing {reused:,} of {count:,} games from {self.out.path}")
            for number in sorted(set(range(count)).difference(lacking)):
                yield number, self.file(number).read_bytes()
            for number, data in on_workers(playing(self.stamp), lacking, cores()):
                self._store(number, data)
                yield number, data
