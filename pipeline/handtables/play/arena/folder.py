"""A folder with a file for each game of a match or a duel, and a record of what played them."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import zip_longest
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
# What format 1 could not vary.
FORMAT_1_TERMS = {"length": "south", "orders": "rotations"}
ELSEWHERE = "Name another folder with -o."


class GamesFolder:
    """`terms` decide who sits where and on which walls, and have the `players`.

    Its `stamp` is a digest of all that played. With no `path`, the folder is named after that.
    """

    def __init__(
        self,
        path: Path | None,
        manifest: str,
        suffix: str,
        terms: Mapping[str, Any],
        opponents: Location,
        remark: Progress,
    ) -> None:
        self._terms, self._opponents, self._remark = terms, opponents, remark
        self._version, self._files = entrants.our_version(), self._named_files()
        digests = [file.digest for file in self._files]
        self.stamp = text_sha256(json.dumps([terms, self._version, digests]))[:12]
        self.path = typed_path(path or f"unfinished-duel-{self.stamp}").absolute()
        self._manifest, self._suffix, self._is_recorded = self.path / manifest, suffix, False

    def _named_files(self) -> list[entrants.Named]:
        return entrants.files_of(self._terms["players"], self._opponents)

    def file(self, number: int) -> Path:
        return self.path / f"{number:06}{self._suffix}"

    def has_games(self) -> bool:
        name = re.compile(rf"\d{{6}}{re.escape(self._suffix)}")
        return any(name.fullmatch(file.name) for file in self.path.glob("*"))

    def _refusal(self, why: str) -> InputError:
        return InputError(f"{self.path} {why}. {ELSEWHERE}")

    def _changed(self, file: str) -> InputError:
        return self._refusal(f"holds games that were not played with {file} as it is now")

    def _check_format_1(self, lacks_games: bool) -> None:
        """It goes on only with players that are known to play as they did."""
        written, players = self._manifest.stat().st_mtime, self._terms["players"]
        doubts = [file.path for file in self._files if Path(file.path).stat().st_mtime > written]
        if any(built_in(name, None, None).uses_a_model for name in filter(is_built_in, players)):
            doubts.append("the advice")
        for doubt in doubts[:1]:
            age = f"games from before 0.4.0, and {doubt} has changed since"
            if lacks_games:
                raise self._refusal(f"holds {age}")
            self._remark(f"these are {age}")

    def _check_record(self, stored: Mapping[str, Any], lacks_games: bool) -> None:
        """A file may move, since only its contents count."""
        try:
            recorded = [(path, digest) for path, digest in stored["files"]]
            version, self.stamp, outputs = stored["version"], stored["stamp"], [*stored["outputs"]]
        except (LookupError, TypeError, ValueError):
            raise TablesError(f"{self._manifest} is damaged. {ELSEWHERE}") from None
        self._files = [file for file in self._files if file.path not in outputs]
        for now, then in zip_longest(self._files, recorded, fillvalue=("", "")):
            if now[1] != then[1]:
                raise self._changed(now[0] or then[0])
        if version != self._version and lacks_games:
            raise self._refusal(f"holds games of {version}, and this is {self._version}")
        if version != self._version:
            self._remark(f"these games were played by {version}")
        self._is_recorded = True

    def _check(self, lacks_games: bool) -> None:
        """A folder with no game yet belongs to no match."""
        stored = FORMAT.read(self._manifest, lambda fault: TablesError(f"{fault}. {ELSEWHERE}"))
        if not stored and {file.name for file in self.path.glob("[!.]*")} - {MATCH_STDERR}:
            raise self._refusal("holds something else")
        if not (stored and self.has_games()):
            return
        for name, value in self._terms.items():
            if (told := stored.get(name, FORMAT_1_TERMS.get(name))) != value:
                raise self._refusal(f"holds games with the {name} {told}, not {value}")
        if stored["format_version"] == 1:
            self._check_format_1(lacks_games)
        else:
            self._check_record(stored, lacks_games)

    def _record(self) -> None:
        """After the first game, which shows the files that a command writes."""
        changed = [file for file in self._named_files() if file not in self._files]
        outputs = [file.path for file in changed if file.may_be_output]
        for path in outputs:
            self._remark(f"{path} changed during the first game, so it is taken for an output")
        self._files = [file for file in self._files if file.path not in outputs]
        record = {"version": self._version, "stamp": self.stamp, "outputs": outputs}
        files, workshop = [file[:2] for file in self._files], Folder(self.path).workshop
        FORMAT.write(self._manifest, workshop, **self._terms, **record, files=files)
        self._is_recorded = True

    def _store(self, number: int, data: bytes) -> None:
        if not self._is_recorded:
            self._record()
        for file in self._files:
            if entrants.digest_of(Path(file.path)) != file.digest:
                raise InputError(
                    f"{file.path} changed while it played, so game {number} is not kept in "
                    f"{self.path}. Put it back as it was, or name another folder with -o."
                )
        with atomic.replacing(self.file(number), Folder(self.path).workshop) as draft:
            draft.write_bytes(data)

    def games(
        self, count: int, playing: Callable[[str], Callable[[int], bytes]]
    ) -> Iterator[tuple[int, bytes]]:
        """The first so many, those that are stored first. The rest are played on every core.

        `playing` gets the folder's stamp, and gives the function that plays a game.
        """
        with exclusive(Folder(self.path), self._remark, "-o"):
            lacking: Sequence[int] = [n for n in range(count) if not self.file(n).exists()]
            self._check(bool(lacking))
            if reused := count - len(lacking):
                self._remark(f"reusing {reused:,} of {count:,} games from {self.path}")
            for number in sorted(set(range(count)).difference(lacking)):
                yield number, self.file(number).read_bytes()
            for number, data in on_workers(playing(self.stamp), lacking, cores()):
                self._store(number, data)
                yield number, data
