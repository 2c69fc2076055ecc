"""The measured play that danger and advice rest on: ours, or a file of the user's."""

import os
from functools import lru_cache
from pathlib import Path

from handtables.errors import InputError
from handtables.game.opponents import text
from handtables.game.opponents.measures import Measured
from handtables.game.position import Position
from handtables.store.folder import Location
from handtables.store.measured import SHIPPED

# Ours is about a hundredth of this.
MOST_BYTES = 5_000_000


@lru_cache(maxsize=8)
def _read(path: Path, stamp: object) -> dict[int, Measured]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return text.read(file.read(MOST_BYTES), str(path))


def by_players(opponents: Location) -> dict[int, Measured]:
    """A file is read again only when it has changed."""
    if opponents is None:
        return _read(SHIPPED, None)
    if not isinstance(opponents, str | os.PathLike):
        raise InputError(f"opponents must be a file's name, not a {type(opponents).__name__}")
    path = Path(opponents).expanduser()
    try:
        status = path.stat()
        return _read(path, (status.st_ino, status.st_size, status.st_mtime_ns))
    except OSError as error:
        raise InputError(f"opponents: {path}: {error.strerror}") from None


def measured(opponents: Location, players: int) -> Measured:
    if players not in (found := by_players(opponents)):
        raise InputError(f"{opponents} has no games of {players} players. Leave it out.")
    return found[players]


def checked_position(position: object) -> Position:
    if not isinstance(position, Position):
        kind = type(position).__name__
        raise InputError(
            f"position must come from mahjong.position() or a play.Seat, not be a {kind}"
        )
    return position
