"""Connections with every table and macro, and their errors in our words."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from handtables.errors import InputError
from handtables.sql.macros import public_macros
from handtables.store.connection import open_database
from handtables.store.folder import Folder, Location
from handtables.store.macros import Macro
from handtables.tiles.hand import read_hand

# A macro refuses its input through a failing cast (see queries/macros/common.sql).
REFUSAL = re.compile(r"Could not convert string .handtables: (.*). to INT8", re.DOTALL)
VOLATILE = 'Alias "_volatile" referenced'
MISSING = re.compile(r"with name \"?(\w+)\"? does not exist")


# The one function that needs Python. It gives a bad hand's cause as a value, for SQL to raise.
# It calls no inner macro, since the database may be from another release.
_WIN_CHANCE_PARAMETERS = "(hand, turn, seen := '', players := 4, river := '')"
WIN_CHANCE = Macro(
    "win_chance",
    _WIN_CHANCE_PARAMETERS,
    "The chance that a real hand wins by self-draw from this turn on, after its best discard. "
    "Needs Python: it exists in handtables.connect() and handtables query.",
    f"""CREATE MACRO win_chance{_WIN_CHANCE_PARAMETERS} AS list_transform(
        [_solve_hand(hand::VARCHAR, turn::DOUBLE, seen::VARCHAR, players::INTEGER, river::VARCHAR)],
        lambda _one: coalesce(_one['answer'], ('handtables: ' || _one['refusal'])::TINYINT))[1]""",
)


def _solve_hand(hand: str, turn: float, seen: str, players: int, river: str) -> dict[str, object]:
    from handtables.mahjong.chances import win_chance

    try:
        chance = win_chance(read_hand(hand, players, seen, river), players, turn)
    except InputError as error:
        return {"answer": None, "refusal": str(error)}
    return {"answer": chance, "refusal": None}


def open_connection(tables: Location) -> duckdb.DuckDBPyConnection:
    connection = open_database(Folder.locate(tables))
    connection.create_function(
        "_solve_hand",
        _solve_hand,
        ["VARCHAR", "DOUBLE", "VARCHAR", "INTEGER", "VARCHAR"],
        "STRUCT(answer DOUBLE, refusal VARCHAR)",
    )
    connection.execute(WIN_CHANCE.sql)
    return connection


def _explain(error: duckdb.Error, folder: Folder) -> Exception:
    from handtables.stages import catalog

    if refusal := REFUSAL.search(str(error)):
        return InputError(refusal[1])
    if VOLATILE in str(error):
        return InputError(
            "a hand macro cannot take an argument that calls random() or another volatile "
            "function. Compute it first: SELECT shanten(hand) FROM (SELECT ... AS hand)."
        )
    missing = MISSING.search(str(error))
    if missing and missing[1] in {*catalog.tables(), *public_macros()}:
        return folder.fault(f"{missing[1]} is not built in {folder.path}")
    return InputError(str(error))


@contextmanager
def answering(tables: Location) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection whose errors come out as handtables' own."""
    try:
        with open_connection(tables) as connection:
            connection.execute("SET enable_progress_bar = false")
            yield connection
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except duckdb.Error as error:
        raise _explain(error, Folder.locate(tables)) from error
