"""What plays in a match or a duel: our version, and the files that the players name."""

import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from handtables.advice.model_text import checksum_of
from handtables.mahjong.models import model_in
from handtables.play import seat
from handtables.play.arena.players import command_of
from handtables.play.functions import file_of
from handtables.play.policies import built_in, is_built_in
from handtables.store.folder import Location, file_sha256, typed_path
from handtables.support import scripts
from handtables.support.sources import PACKAGE, digest, with_imports
from handtables.support.version import VERSION

DIGITS = 16


class Named(NamedTuple):
    """A file. One that is a command's later argument `may_be_output`, such as its log."""

    path: str
    digest: str
    may_be_output: bool


def our_version() -> str:
    """Of the code that plays, the shipped model and the referee."""
    code = digest(with_imports(Path(seat.__file__)))[:8]
    model, referee = checksum_of(model_in(None)).split()[-1], version("riichienv")
    return f"handtables {VERSION} (code {code}, model {model}), riichienv {referee}"


def _in_command(player: str) -> Iterator[tuple[Path, Path, bool]]:
    """Each path that may be a file, the folder that it would import from, and `may_be_output`."""
    words = command_of(player)
    if (program := shutil.which(words[0])) != sys.executable:
        yield Path(program or words[0]), Path(), False
    for place, word in enumerate(words[1:]):
        # As in --weights=FILE, handtables@FILE, FILE.py:NAME or sh -c "python FILE".
        for path in map(Path, dict.fromkeys([word, *re.split(r"[\s=@:]", word)])):
            yield path, path.parent, place > 0 and path.suffix != ".py"
        if words[place] == "-m" and word.replace(".", "_").isidentifier():
            yield from ((path, Path(), False) for path in scripts.module_files(Path(), word))


def _named_by(player: str, opponents: Location) -> Iterator[tuple[Path, Path, bool]]:
    if is_built_in(player):
        policy = built_in(player, None, opponents)
        if policy.uses_a_model and policy.adviser.opponents:
            yield typed_path(policy.adviser.opponents), Path(), False
    elif file := file_of(player):
        yield file, file.parent, False
    else:
        yield from _in_command(player)


@lru_cache(maxsize=1000)
def _digest(file: Path, stamp: object) -> str | None:
    return (digest := file_sha256(file)) and digest[:DIGITS]


def digest_of(path: Path) -> str | None:
    """None for what is no file, or is ours. It is read again only when it has changed."""
    with suppress(OSError, ValueError):
        if path.is_file() and not path.absolute().is_relative_to(PACKAGE):
            status = path.stat()
            return _digest(path.absolute(), (status.st_ino, status.st_size, status.st_ctime_ns))
    return None


def files_of(players: Sequence[str], opponents: Location) -> list[Named]:
    """In the order in which they are named. A Python script brings the modules that it imports."""
    files = []
    for player in dict.fromkeys(players):
        for path, folder, may_be_output in _named_by(player, opponents):
            is_script = path.suffix == ".py" and digest_of(path)
            for file in scripts.with_modules(path, folder) if is_script else [path]:
                if contents := digest_of(file):
                    files.append(Named(str(file), contents, may_be_output))
    return files
