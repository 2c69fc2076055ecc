"""The reviewed decisions as rows, which join the tables of logs."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from handtables.advice.causes import CAUSES
from handtables.logs.review.reviewing import Review
from handtables.logs.review.slips import GROUPS
from handtables.logs.review.verdicts import GRADES
from handtables.logs.tables import GAME, INT16, ROUND, SEAT, TEXT
from handtables.store.parquet import arrow_schema
from handtables.store.schema import Column, Table, Type

# The columns of the advice that are given for the action played, and again for the best one.
OF_AN_OPTION = dict.fromkeys(("action", "tile", "consumed"), TEXT)
OF_AN_OPTION |= dict.fromkeys(("value", "rank", "win", "deal_in", "risk"), Type.DOUBLE)
OF_AN_OPTION |= {"note": TEXT}

DECISIONS = Table(
    "decisions",
    "A row for each reviewed decision.",
    key=("game", "seat", "decision"),
    columns=(
        GAME,
        ROUND,
        Column("step", INT16, "As in `calls`."),
        SEAT,
        Column("decision", Type.INT32, "From 1. Decision 7 is `#d7` on the page."),
        Column("turn", Type.INT8, "The seat's discards, with any that it is about to make."),
        Column("hand", TEXT, "With its melds."),
        Column("grade", TEXT, ", ".join(GRADES)),
        Column("cost", Type.DOUBLE, "Against the best action, in points."),
        Column("topic", TEXT, ", ".join(GROUPS), nullable=True),
        Column("habit", TEXT, "How it errs, such as `too bold`.", nullable=True),
        *(
            Column(start + name, kind, f"As in the advice, of {which}.", nullable=True)
            for start, which in (("", "the action played"), ("best_", "the best action"))
            for name, kind in OF_AN_OPTION.items()
        ),
        Column("placement", Type.DOUBLE, "Of the action played, if one is given.", nullable=True),
        Column("best_placement", Type.DOUBLE, "Of the best action.", nullable=True),
        Column("effort", TEXT, "At which it was judged in the end."),
        Column("cause", TEXT, "The largest part of the cost.", nullable=True),
        Column("reason", TEXT, "What the best action has over it in that part.", nullable=True),
        *(Column(f"{cause}_cost", Type.DOUBLE, "That part of the cost.") for cause in CAUSES),
    ),
)


def _rows(review: Review) -> Iterator[tuple[object, ...]]:
    for own in review.verdicts:
        options = own.options[own.played], own.options[0]
        yield (
            *(review.game["game"], own.round, own.step, review.seat, own.number),
            *(own.position.turn, own.position.hand, own.grade, round(own.cost, 2)),
            *(own.habit or (None, None)),
            *(getattr(option, name) for option in options for name in OF_AN_OPTION),
            *(option.placement for option in options),
            *(own.effort, own.cause, own.reason or None),
            *(round(own.parts[cause], 2) + 0.0 for cause in CAUSES),
        )


def decisions_of(reviews: Iterable[Review]) -> pa.Table:
    schema = arrow_schema(DECISIONS)
    named = ([dict(zip(schema.names, row, strict=True)) for row in _rows(own)] for own in reviews)
    return pa.Table.from_batches([pa.RecordBatch.from_pylist(own, schema) for own in named], schema)
