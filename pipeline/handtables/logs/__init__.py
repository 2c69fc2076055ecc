"""Game logs as tables: mjai, and Tenhou's XML and JSON."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from handtables.errors import InputError, LogWarning
from handtables.store.folder import Location, folder_path
from handtables.support.forks import require_polars
from handtables.support.numbers import whole_number

if TYPE_CHECKING:
    import polars as pl
    import pyarrow as pa

    from handtables.game.position import Position
    from handtables.logs.given import Given
    from handtables.logs.intake import Intake

__all__ = ["Decision", "decisions", "read", "reviews", "schema"]


class _Pair(NamedTuple):
    position: Position
    action: dict[str, Any]


class Decision(_Pair):
    """It unpacks as the position and the mjai action. The rest joins it to the tables."""

    game: str
    round: int
    step: int
    seat: int
    legal: list[dict[str, Any]]


def _intake(tables: Location, on_error: str, errors: list[tuple[str, str]]) -> Intake:
    from handtables.logs.intake import Intake

    def on_broken(source: str, fault: str) -> bool:
        if on_error == "stop":
            raise InputError(f"{source}: {fault}")
        errors.append((source, fault))
        return True

    if on_error not in ("stop", "keep"):
        raise InputError(f"on_error is {on_error!r}; it must be 'stop' or 'keep'")
    return Intake(folder_path(tables), on_broken)


def read(
    paths: Given, tables: Location = None, *, on_error: str = "stop"
) -> dict[str, pl.DataFrame]:
    """The tables of logs, by name: of files, folders, archives, collections or mjai events.

    A broken log raises `InputError`. With `on_error="keep"` it is left out, and a further table,
    `errors`, has its `source` and `error`. What is skipped or assumed is a `LogWarning`.
    """
    import polars as pl

    from handtables.logs.decoding import read_all
    from handtables.logs.folder import without
    from handtables.logs.given import logs_of
    from handtables.logs.rows import tables_of
    from handtables.logs.sources import bundles

    errors: list[tuple[str, str]] = []
    intake = _intake(tables, on_error, errors)
    require_polars("logs.read")
    parts: list[dict[str, pa.Table]] = []
    for batch in intake.batches(map(read_all, bundles(logs_of(paths)))):
        for part in parts if batch.withdrawn else ():
            part |= {name: without(rows, batch.withdrawn) for name, rows in part.items()}
        parts.append(tables_of(batch.games, intake.folder))
    for remark in intake.remarks():
        warnings.warn(remark, LogWarning, stacklevel=2)
    frames = {name: pl.concat(pl.DataFrame(part[name]) for part in parts) for name in parts[0]}
    if on_error == "keep":
        schema = dict.fromkeys(("source", "error"), pl.String)
        frames["errors"] = pl.DataFrame(errors, schema, orient="row")
    return frames


def decisions(
    paths: Given, seat: int | None = None, tables: Location = None, *, on_error: str = "stop"
) -> Iterator[Decision]:
    """Each position in which a shown hand had a legal action, with the one that it took.

    It reads one log at a time. With `on_error="keep"`, a broken one is a `LogWarning`.
    """
    from handtables.game.mjai import action_of
    from handtables.logs.choices import choices
    from handtables.logs.decoding import read_all
    from handtables.logs.given import logs_of

    errors: list[tuple[str, str]] = []
    intake = _intake(tables, on_error, errors)
    seats = range(4) if seat is None else [whole_number("seat", seat, 0, 3)]
    for batch in intake.batches((read_all([log]) for log in logs_of(paths)), moves=1):
        for game in batch.games:
            for own in choices(game, seats, intake.folder):
                found = Decision(own.position, action_of(own.move))
                found.game, found.round, found.step, found.seat = game.id, *own[:3]
                found.legal = list(map(action_of, own.legal))
                yield found
    for remark in (*map(": ".join, errors), *intake.remarks()):
        warnings.warn(remark, LogWarning, stacklevel=2)


def reviews(
    paths: Given,
    seat: int | None = None,
    tables: Location = None,
    *,
    player: str | None = None,
    effort: str = "normal",
    opponents: Location = None,
    length: str | None = None,
    placement: Iterable[float] | str | None = None,
) -> pl.DataFrame:
    """A row for each decision of one seat or player, beside the best action of the advice."""
    import polars as pl

    from handtables.advice.placement import read_placement
    from handtables.logs.given import logs_of
    from handtables.logs.review.picking import Wanted, games_in
    from handtables.logs.review.reviewing import review_of
    from handtables.logs.review.table import decisions_of
    from handtables.mahjong.advising import Adviser

    def refuse(fault: str) -> None:
        raise InputError(fault)

    require_polars("logs.reviews")
    adviser = Adviser(folder_path(tables), effort, opponents, read_placement(placement))
    wanted = Wanted(None if seat is None else whole_number("seat", seat, 0, 3), player)
    seats = wanted.seats_in(games_in(logs_of(paths)), adviser.folder, refuse)
    return pl.DataFrame(decisions_of(review_of(*own, adviser, length) for own in seats))


def schema(name: str) -> pa.Schema:
    """One of the tables' columns, as they are stored."""
    from handtables.logs.tables import TABLES
    from handtables.store.parquet import arrow_schema
    from handtables.support.names import unknown

    if name not in TABLES:
        raise unknown("table of logs", name, TABLES)
    return arrow_schema(TABLES[name])
