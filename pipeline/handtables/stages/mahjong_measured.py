"""The model of the advice as tables, from the shipped file; and the waits that they weigh."""

from itertools import product

import polars as pl

from handtables.advice import parameters
from handtables.advice.opponents.measures import CHANCE, MEASURES, Measure
from handtables.advice.opponents.waits import SIGNS, WAITS, patterns_of
from handtables.store.measured import SHIPPED
from handtables.store.schema import (
    Basis,
    Column,
    Frames,
    Invariant,
    Stage,
    Table,
    Type,
    within_unit_interval,
)
from handtables.tiles.hand import mpsz

PLAYERS = Column("players", Type.INT8, "3 or 4.")
TYPES = {bool: Type.BOOLEAN, int: Type.INT8, str: Type.TEXT}
WAIT = Column("wait", Type.INT16, "Its number, from 0.")


def _table(measure: Measure) -> Table:
    axes = [
        Column(each.name, TYPES[type(each.levels[0])], each.description) for each in measure.axes
    ]
    invariants = [
        Invariant("No cell is empty.", f"FROM this WHERE {measure.value} <= 0 OR samples < 0")
    ]
    return Table(
        f"mahjong_measured_{measure.name}",
        f"{measure.description} Measured in self-play; a cell with few samples is smoothed.",
        key=tuple(column.name for column in (PLAYERS, *axes)),
        columns=(
            PLAYERS,
            *axes,
            Column(measure.value, Type.DOUBLE, measure.meaning),
            Column("samples", Type.INT32, measure.sample),
        ),
        invariants=(*invariants, *[within_unit_interval(CHANCE)] * (measure.value == CHANCE)),
        basis=Basis.MEASURED,
    )


MEASURED = {measure: _table(measure) for measure in MEASURES}
PARAMETERS = Table(
    "mahjong_measured_parameters",
    "Every number of the advice that is no measure, and no weight of its estimate.",
    key=("name",),
    basis=Basis.MEASURED,
    columns=(
        Column("name", Type.TEXT, "As in a model file, and for `logs fit --set`."),
        Column("value", Type.DOUBLE, "In the shipped model."),
        Column("meaning", Type.TEXT, "What it does."),
        Column("source", Type.TEXT, "What fits it, or that it is a bound on work."),
        Column("lowest", Type.DOUBLE, "The least that it may be."),
        Column("highest", Type.DOUBLE, "The most."),
    ),
    invariants=(
        Invariant(
            "A value is in its range.", "FROM this WHERE value NOT BETWEEN lowest AND highest"
        ),
    ),
)
ESTIMATE = Table(
    "mahjong_measured_estimate",
    "The weights of the network that estimates far hands. They are fitted to the search.",
    key=("layer", "input", "unit"),
    basis=Basis.MEASURED,
    columns=(
        Column("layer", Type.INT8, "From 1. All but the last are followed by a ReLU."),
        Column("input", Type.TEXT, "A feature of the hand, a unit of the layer before, or bias."),
        Column("unit", Type.INT8, "From 0."),
        Column("weight", Type.DOUBLE, "The factor on that input."),
    ),
    invariants=(Invariant("A weight is a number.", "FROM this WHERE NOT isfinite(weight)"),),
)
SHAPES = Table(
    "mahjong_wait_shapes",
    "The waits that danger counts. A mask has a bit for each tile, from 1m to 7z.",
    key=("wait",),
    columns=(
        WAIT,
        Column("shape", Type.TEXT, "two-sided, closed, edge, pair, single or thirteen orphans."),
        Column("held", Type.TEXT, "The tiles that the hand holds for it, in mpsz."),
        Column("holds", Type.INT64, "Their mask."),
        Column("wins", Type.INT64, "The mask of the tiles that it wins on."),
    ),
    invariants=(
        Invariant("A wait wins on one or two.", "FROM this WHERE bit_count(wins) NOT IN (1, 2)"),
    ),
)
WAIT_SIGNS = Table(
    "mahjong_wait_signs",
    "When a wait shows a sign, whose weight is in mahjong_measured_waits.",
    key=("wait", "sign"),
    columns=(
        WAIT,
        Column("sign", Type.TEXT, "Its name."),
        Column("source", Type.TEXT, "What it reads: always (which is 1), dora, early and so on."),
        Column(
            "pattern", Type.INT64, "The wait shows the sign if this mask meets that of the source."
        ),
    ),
    invariants=(Invariant("No pattern is empty.", "FROM this WHERE pattern = 0"),),
)


def compute(_: Frames) -> Frames:
    # These load numba, which a query of the tables does without.
    from handtables.advice import model_text
    from handtables.advice.estimate.network import input_names

    model = model_text.read(SHIPPED.read_text("utf-8"), SHIPPED.name)
    rows: dict[Table, list[tuple[object, ...]]] = {table: [] for table in MEASURED.values()}
    for (players, measured), (measure, table) in product(model.measured.items(), MEASURED.items()):
        cells = product(*(axis.levels for axis in measure.axes))
        figures = zip(
            cells, *(each.ravel().tolist() for each in measured.grids[measure]), strict=True
        )
        rows[table] += [(players, *cell, value, samples) for cell, value, samples in figures]
    rows[PARAMETERS] = [
        (
            name,
            model.parameters.get(name, float(each.start)),
            each.meaning,
            each.source,
            float(each.lowest),
            float(each.highest),
        )
        for name, each in parameters.BY_NAME.items()
    ]
    rows[ESTIMATE] = [
        (number, name, unit, float(f"{weight:.4g}"))
        for number, (layer, weights) in enumerate(model.network.items(), 1)
        for name, row in zip(input_names(layer), weights.tolist(), strict=True)
        for unit, weight in enumerate(row)
    ]
    rows[SHAPES] = [
        (at, each.shape, mpsz(each.held), each.holds, each.wins) for at, each in enumerate(WAITS)
    ]
    rows[WAIT_SIGNS] = [
        (at, sign.name, sign.source, pattern)
        for sign in SIGNS
        for at, pattern in enumerate(patterns_of(sign)[: len(WAITS)])
        if pattern
    ]
    return {each.name: pl.DataFrame(rows[each], each.column_names, orient="row") for each in rows}


STAGE = Stage(
    "The model of the advice, as measured and fitted in self-play.",
    (*MEASURED.values(), PARAMETERS, ESTIMATE, SHAPES, WAIT_SIGNS),
    compute,
    data=(SHIPPED,),
)
