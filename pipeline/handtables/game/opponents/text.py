"""The file of measured play, as text.

A line names a measure, the number of players and a level of each axis but the last. After its colon
comes `value/samples` for each level of the last axis. A line that starts with # is a comment.
"""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import product

import numpy as np

from handtables.errors import InputError
from handtables.game.opponents.measures import CHANCE, MEASURES, Grid, Measure, Measured

TITLE, VERSION = "handtables measured play, format", 1
CHECKSUM = "checksum"
AGAIN = "Make it again with `handtables logs measure`."


def _keys(measure: Measure, players: int) -> Iterator[str]:
    for levels in product(*(axis.levels for axis in measure.axes[:-1])):
        yield ", ".join(map(str, (measure.name, players, *levels))).lower()


def _checksum(lines: Iterable[str]) -> str:
    return f"{zlib.crc32(' '.join(lines).encode()):08x}"


def written(by_players: Mapping[int, Measured], comments: Iterable[str]) -> str:
    lines = [f"{TITLE}: {VERSION}", *(f"# {line}" for own in comments for line in own.splitlines())]
    for players, measured in by_players.items():
        lines += ["", f"games, {players}: {measured.games}"]
        for measure, grid in measured.grids.items():
            *names, last = (axis.name for axis in measure.axes)
            lines += ["", f"# {', '.join([measure.name, 'players', *names])}: by {last}"]
            values, samples = (own.reshape(-1, measure.shape[-1]).tolist() for own in grid)
            for key, *own in zip(_keys(measure, players), values, samples, strict=True):
                cells = (f"{float(f'{value:.3g}'):g}/{n}" for value, n in zip(*own, strict=True))
                lines.append(f"{key}: {' '.join(cells)}")
    return "\n".join([*lines, "", f"{CHECKSUM}: {_checksum(_content(lines))}", ""])


def _content(lines: Iterable[str]) -> list[str]:
    tidied = (" ".join(line.lower().split()) for line in lines)
    return [line for line in tidied if line and not line.startswith("#")]


def _grid(measure: Measure, players: int, found: Mapping[str, str]) -> Grid:
    cells = [[own.split("/") for own in found[key].split()] for key in _keys(measure, players)]
    values, samples = np.moveaxis(np.array(cells, float).reshape(*measure.shape, 2), -1, 0)
    if not ((values > 0) & (values <= (1 if measure.value == CHANCE else 1e6))).all():
        raise ValueError(measure.name)
    return Grid(values.copy(), samples.astype(np.int64))


def read(text: str, name: str) -> dict[int, Measured]:
    """By the number of players. `name` is the file's, for a refusal."""
    lines = _content(text.splitlines())
    found = {key: value for key, _, value in (line.partition(": ") for line in lines)}
    if TITLE not in found:
        raise InputError(
            f"{name} is no file of measured play. Make one with `handtables logs measure`."
        )
    if found[TITLE] != str(VERSION):
        raise InputError(
            f"{name} has format version {found[TITLE]:.20}, and this handtables reads version "
            f"{VERSION}. Upgrade handtables."
        )
    if found.get(CHECKSUM) != _checksum(lines[:-1]):
        raise InputError(f"{name} is damaged: it is cut short or changed, by its checksum. {AGAIN}")
    try:
        return {
            players: Measured(int(games), {own: _grid(own, players, found) for own in MEASURES})
            for players in (4, 3)
            if (games := found.get(f"games, {players}"))
        }
    except (KeyError, ValueError) as error:
        raise InputError(f"{name} is damaged, at {error}. {AGAIN}") from None
