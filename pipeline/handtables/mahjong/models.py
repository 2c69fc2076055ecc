"""The model that danger and advice rest on: ours, or a file of the user's."""

import os
from functools import lru_cache
from pathlib import Path

from handtables.advice import model_text
from handtables.advice.model import Model
from handtables.advice.parameters import STARTS
from handtables.errors import InputError, UnfitError
from handtables.game.position import Position
from handtables.store.folder import Location, typed_path
from handtables.store.measured import SHIPPED

# Ours is about a fiftieth of this.
MOST_BYTES = 5_000_000


@lru_cache(maxsize=8)
def _read(path: Path, stamp: object) -> Model:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        model = model_text.read(file.read(MOST_BYTES), str(path))
    return model.over(Model({}, STARTS) if stamp is None else _read(SHIPPED, None))


def model_in(file: Location, players: int | None = None) -> Model:
    """With the shipped values for whatever it lacks. It is read again only when it has changed."""
    if file is None:
        return _read(SHIPPED, None)
    if not isinstance(file, str | os.PathLike):
        raise InputError(f"opponents must be a file's name, not a {type(file).__name__}")
    path = typed_path(file)
    try:
        status = path.stat()
        model = _read(path, (status.st_ino, status.st_size, status.st_mtime_ns))
    except OSError as error:
        raise InputError(f"the model file {path}: {error.strerror}") from None
    if players is not None and players not in model.measured:
        raise UnfitError(f"{file} has no games of {players} players. Name another model.")
    return model


def checked_position(position: object) -> Position:
    if not isinstance(position, Position):
        kind = type(position).__name__
        raise InputError(
            f"position must come from mahjong.position() or a play.Seat, not be a {kind}"
        )
    return position
