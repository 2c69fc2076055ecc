"""The optional tables of hand strength. No stage builds them."""

from handtables.store.schema import Column, LargeTable, Type

INDEX = Column("index", Type.INT32, "The hand's class on its street, from hand_index.")

STREETS = LargeTable(
    "holdem_streets",
    "The strength of every hold'em hand before the river: its equity against one random hand.",
    key=("cards", "index"),
    columns=(
        Column(
            "cards", Type.INT8, "With the hole cards: 2 before the flop, 5 on it, 6 on the turn."
        ),
        INDEX,
        Column("strength", Type.DOUBLE, "The mean of its strengths on the river."),
        Column("mean_square", Type.DOUBLE, "The mean of their squares."),
        Column("weight", Type.INT8, "The deals of hole cards and a board in the class."),
    ),
    command="streets",
    title="table of streets",
    options=(),
    version=1,
)

RIVER = LargeTable(
    "holdem_river",
    "The exact strength of every hold'em hand on the river.",
    key=("part", "index"),
    columns=(
        Column("part", Type.INT8, "The index divided by 2^23, rounded down."),
        INDEX,
        Column("points", Type.INT16, "The strength in 1,980ths: 2 for each win, and 1 for a tie."),
    ),
    command="streets",
    title="table of rivers",
    options=(),
    version=1,
)
