"""The model file, as text.

A line of a measure names it, the number of players and a level of each axis but the last. After its
colon comes `value/samples` for each level of the last axis. Format 2 adds a measure, a line for
each parameter, and one for each input of each layer of the estimate.
A line that starts with # is a comment.
"""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import product

import numpy as np

from handtables.advice.estimate.network import SHAPES, Network, input_names
from handtables.advice.model import Model
from handtables.advice.opponents.measures import (
    CHANCE,
    MEASURES,
    OF_FORMAT_1,
    Grid,
    Measure,
    Measured,
)
from handtables.advice.parameters import BY_NAME, read_value
from handtables.errors import InputError

TITLE, VERSIONS = "handtables measured play, format", ("1", "2")
CHECKSUM, PARAMETER, ESTIMATE = "checksum", "parameter", "estimate"
AGAIN = "Make it again with `handtables logs fit` or `logs measure`."
MOST_WEIGHT = 1e4


def _keys(measure: Measure, players: int) -> Iterator[str]:
    for levels in product(*(axis.levels for axis in measure.axes[:-1])):
        yield ", ".join(map(str, (measure.name, players, *levels))).lower()


def _weight_keys(layer: str) -> list[str]:
    return [f"{ESTIMATE}, {layer}, {name}" for name in input_names(layer)]


def _checksum(lines: Iterable[str]) -> str:
    return f"{zlib.crc32(' '.join(lines).encode()):08x}"


def _figure(value: float, digits: int) -> str:
    return f"{float(f'{value:.{digits}g}'):g}"


def _measure_lines(players: int, measured: Measured) -> Iterator[str]:
    yield from ("", f"games, {players}: {measured.games}")
    for measure, grid in measured.grids.items():
        *names, last = (axis.name for axis in measure.axes)
        yield from ("", f"# {', '.join([measure.name, 'players', *names])}: by {last}")
        values, samples = (part.reshape(-1, measure.shape[-1]).tolist() for part in grid)
        for key, *row in zip(_keys(measure, players), values, samples, strict=True):
            cells = (f"{_figure(value, 3)}/{count}" for value, count in zip(*row, strict=True))
            yield f"{key}: {' '.join(cells)}"


def _fitted_lines(model: Model) -> Iterator[str]:
    for name, value in model.parameters.items():
        yield from ("", f"# {BY_NAME[name].meaning}", f"{PARAMETER}, {name}: {value:.12g}")
    for layer, weights in model.network.items():
        yield from ("", f"# {ESTIMATE}, layer, input: by unit")
        for key, row in zip(_weight_keys(layer), weights.tolist(), strict=True):
            yield f"{key}: {' '.join(_figure(weight, 4) for weight in row)}"


def written(model: Model, comments: Iterable[str]) -> str:
    """In the earliest format that holds it."""
    fitted = list(_fitted_lines(model))
    has_more = any(each.grids.keys() - OF_FORMAT_1 for each in model.measured.values())
    lines = [f"{TITLE}: {VERSIONS[bool(fitted) or has_more]}"]
    lines += [f"# {line}" for comment in comments for line in comment.splitlines()]
    lines += [line for pair in model.measured.items() for line in _measure_lines(*pair)] + fitted
    return "\n".join([*lines, "", f"{CHECKSUM}: {_checksum(_content(lines))}", ""])


def checksum_of(model: Model) -> str:
    return written(model, ()).splitlines()[-1]


def _content(lines: Iterable[str]) -> list[str]:
    tidied = (" ".join(line.lower().split()) for line in lines)
    return [line for line in tidied if line and not line.startswith("#")]


def _grid(measure: Measure, players: int, lines: Mapping[str, str]) -> Grid:
    cells = [[cell.split("/") for cell in lines[key].split()] for key in _keys(measure, players)]
    values, samples = np.moveaxis(np.array(cells, float).reshape(*measure.shape, 2), -1, 0)
    if not ((values > 0) & (values <= (1 if measure.value == CHANCE else 1e6))).all():
        raise ValueError(measure.name)
    return Grid(values.copy(), samples.astype(np.int64))


def _grids(players: int, lines: Mapping[str, str]) -> dict[Measure, Grid]:
    told = (each for each in MEASURES if each in OF_FORMAT_1 or next(_keys(each, players)) in lines)
    return {measure: _grid(measure, players, lines) for measure in told}


def _parameters(lines: Mapping[str, str]) -> Iterator[tuple[str, float]]:
    for name in BY_NAME:
        if text := lines.get(f"{PARAMETER}, {name}"):
            yield name, read_value(name, text)


def _network(lines: Mapping[str, str]) -> Network:
    network: Network = {}
    for layer, shape in SHAPES.items() if any(key.startswith(ESTIMATE) for key in lines) else ():
        rows = [lines[key].split() for key in _weight_keys(layer)]
        network[layer] = np.array(rows, float).reshape(shape).astype(np.float32)
        if not (abs(network[layer]) < MOST_WEIGHT).all():
            raise ValueError(layer)
    return network


def read(text: str, name: str) -> Model:
    """`name` is the file's, for a refusal."""
    content = _content(text.splitlines())
    lines = {key: value for key, _, value in (line.partition(": ") for line in content)}
    if TITLE not in lines:
        raise InputError(
            f"{name} is no file of measured play. Make one with `handtables logs fit` or "
            "`logs measure`."
        )
    if lines[TITLE] not in VERSIONS:
        raise InputError(
            f"{name} has format version {lines[TITLE]:.20}, and this handtables reads version "
            f"{' or '.join(VERSIONS)}. Upgrade handtables."
        )
    if lines.get(CHECKSUM) != _checksum(content[:-1]):
        raise InputError(
            f"{name} is damaged: it is cut short or changed, by its checksum. {AGAIN} "
            "To change a parameter, give `logs fit` the option --set."
        )
    try:
        measured = {
            players: Measured(int(games), _grids(players, lines))
            for players in (4, 3)
            if (games := lines.get(f"games, {players}"))
        }
        return Model(measured, dict(_parameters(lines)), _network(lines))
    except (KeyError, ValueError, InputError) as error:
        raise InputError(f"{name} is damaged, at {error}. {AGAIN}") from None
