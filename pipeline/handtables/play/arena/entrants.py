"""What plays in a match or a duel, recorded so that a folder never mixes two versions."""

import hashlib
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

from handtables.advice.model_text import checksum_of
from handtables.mahjong.models import model_in
from handtables.play import seat
from handtables.play.arena.players import command_of
from handtables.play.functions import file_of
from handtables.play.policies import built_in, is_built_in
from handtables.store.folder import Location, typed_path
from handtables.support.sources import PACKAGE, digest, with_imports
from handtables.support.version import VERSION

IMPORTED = re.compile(rb"^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+([\w., \t]*)", re.M)
DIGITS = 16


def our_version() -> str:
    """Of the code that plays, the shipped model and the referee."""
    code = digest(with_imports(Path(seat.__file__)))[:8]
    model = checksum_of(model_in(None)).split()[-1]
    return f"handtables {VERSION} (code {code}, model {model}), riichienv {version('riichienv')}"


def _modules_named(script: Path, folder: Path) -> Iterator[Path]:
    for package, names in IMPORTED.findall(script.read_bytes()):
        for name in ("", *re.findall(r"[\w.]+", names.decode())):
            start = script.parent if package.startswith(b".") else folder
            yield from _module_files(start, f"{package.decode()}.{name}")


def _module_files(folder: Path, module: str) -> Iterator[Path]:
    path = folder.joinpath(*module.split("."))
    yield from (Path(f"{path}.py"), path / "__init__.py", path / "__main__.py")


def _is_file(path: Path) -> bool:
    """A word of a command may be no path at all."""
    with suppress(OSError, ValueError):
        return path.is_file() and not path.absolute().is_relative_to(PACKAGE)
    return False


def _with_modules(file: Path) -> set[Path]:
    """A Python script counts with those that it imports from its own folder."""
    files, pending = {file}, [file] if file.suffix == ".py" else []
    while pending:
        more = set(filter(_is_file, _modules_named(pending.pop(), file.parent))) - files
        files, pending = files | more, [*pending, *more]
    return files


def _named_by(player: str, opponents: Location) -> Iterator[Path]:
    if is_built_in(player):
        policy = built_in(player, None, opponents)
        if policy.uses_a_model and policy.adviser.opponents:
            yield typed_path(policy.adviser.opponents)
    elif file := file_of(player):
        yield file
    else:
        program, *words = command_of(player)
        if (installed := shutil.which(program)) != sys.executable:
            yield Path(installed or program)
        for before, word in zip([program, *words], words, strict=False):
            # As in --weights=FILE, handtables@FILE, FILE.py:NAME or sh -c "python FILE".
            yield from map(Path, {word, *re.split(r"[\s=@:]", word)})
            yield from _module_files(Path(), word) if before == "-m" else ()


@lru_cache(maxsize=1000)
def _digest(file: Path, stamp: object) -> str:
    with file.open("rb") as contents:
        return hashlib.file_digest(contents, "sha256").hexdigest()[:DIGITS]


def digest_of(file: str) -> str | None:
    """None if it cannot be read. It is read again only when it has changed."""
    with suppress(OSError):
        status = Path(file).stat()
        return _digest(Path(file).absolute(), (status.st_ino, status.st_size, status.st_ctime_ns))
    return None


def files_of(players: Sequence[str], opponents: Location) -> dict[str, str]:
    """The files that the players name, with a digest of each."""
    named = filter(_is_file, {file for each in players for file in _named_by(each, opponents)})
    files = sorted({str(file) for script in named for file in _with_modules(script)})
    return {file: contents for file in files if (contents := digest_of(file))}
