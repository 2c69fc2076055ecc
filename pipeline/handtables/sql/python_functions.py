"""The macros that need Python, and so are not in the database file.

Each gets a bad hand's cause as a value, for SQL to raise. None calls an inner macro, since the
database may be from another release.
"""

from inspect import Parameter, Signature
from typing import Any

import duckdb
import duckdb.func

from handtables.errors import HandError, InputError, TablesError
from handtables.store.folder import Folder
from handtables.store.macros import Macro
from handtables.tiles.hand import read_hand
from handtables.tiles.scoring.situation import ARGUMENTS, FACTS

NEEDS_PYTHON = "Needs Python: it exists in handtables.connect() and handtables query."


def _macro(name: str, parameters: str, description: str, body: str) -> Macro:
    sql = f"CREATE MACRO {name}({parameters}) AS {body}"
    return Macro(name, f"({parameters})", f"{description} {NEEDS_PYTHON}", sql)


def _or_refusal(call: str) -> str:
    """Of a call that gives a struct of `answer` and `refusal`."""
    return f"""list_transform([{call}], lambda _one: CASE
        WHEN ('handtables: ' || _one['refusal'])::TINYINT IS NULL THEN _one['answer'] END)[1]"""


_DEFAULTS = {name: default for name, (_, default) in FACTS.items()} | {"rules": "tenhou"}
_SCORE_PARAMETERS = "hand, win, " + ", ".join(
    f"{name} := {str(default).lower() if isinstance(default, bool) else repr(default)}"
    for name, default in ((name, _DEFAULTS.get(name, "")) for name in ARGUMENTS[2:])
)
_SCORE_CALL = f"_score_hands({'::VARCHAR, '.join(ARGUMENTS)}::VARCHAR)"
_HOLDS_CALL = "_holds(cards::VARCHAR, to_json(paytable)::VARCHAR, coalesce(deck::VARCHAR, ''))"
_SCORE = "han SMALLINT, fu SMALLINT, yakuman SMALLINT, points INTEGER, yaku VARCHAR"

MACROS = (
    _macro(
        "win_chance",
        "hand, turn, seen := '', players := 4, river := ''",
        "The chance that a real hand wins by self-draw from this turn on, after its best discard.",
        _or_refusal(
            "_solve_hand(hand::VARCHAR, turn::DOUBLE, seen::VARCHAR, players::INTEGER, "
            "river::VARCHAR)"
        ),
    ),
    _macro(
        "tablebase_win",
        "hand, turn, players := 4",
        "The tablebase's chance that a hand wins from this turn on, after its best discard. It "
        "knows nothing of seen or melded tiles.",
        _or_refusal("_tablebase_wins(hand::VARCHAR, turn::DOUBLE, players::INTEGER)"),
    ),
    Macro(
        "holds",
        "(cards, paytable, deck := NULL)",
        "The 32 holds of five cards, best first: `hold` ('' keeps nothing) and `expected_value`. "
        "The pay table is a shipped one's name, a file's path, or a map or struct of line to pay. "
        "Without Python it is a shipped one that the draw tables can price, with no `deck`.",
        f"""CREATE MACRO holds(cards, paytable, deck := NULL) AS TABLE
            SELECT unnest({_or_refusal(_HOLDS_CALL)}, recursive := true)""",
    ),
    _macro(
        "equity",
        "hands, board := '', game := 'holdem'",
        "The share of the pot that each of a list of known hands wins, all in on this board, as a "
        "list. A NULL in the list is an empty seat.",
        _or_refusal("_equities(hands::VARCHAR[], board::VARCHAR, game::VARCHAR)"),
    ),
    _macro(
        "hand_index",
        "cards",
        "The class of two hole cards and a board on their street, as in holdem_streets.",
        _or_refusal("_on_a_street(cards::VARCHAR, false)") + "::INTEGER",
    ),
    _macro(
        "hand_strength",
        "cards",
        "The equity of two hole cards and a board against one random hand, from the streets' "
        "tables.",
        _or_refusal("_on_a_street(cards::VARCHAR, true)"),
    ),
    Macro(
        "range_hands",
        "(text)",
        "The hands of a hold'em range, such as 'QQ+, AKs:0.5' or '15%': `hand`, as in "
        f"holdem_matchups, `weight`, and any `note` on how the range was read. {NEEDS_PYTHON}",
        f"""CREATE MACRO range_hands(text) AS TABLE
            SELECT unnest({_or_refusal("_range_hands(text::VARCHAR)")}, recursive := true)""",
    ),
    _macro(
        "hand_score",
        _SCORE_PARAMETERS,
        "A struct of han, fu, yakuman, points and yaku for a winning hand, with or without its "
        "winning tile. A hand that cannot win like this is an error that names the cause.",
        _or_refusal(_SCORE_CALL),
    ),
    _macro(
        "try_hand_score",
        _SCORE_PARAMETERS,
        "Like hand_score, but with a field `error`, which is all that a bad hand has.",
        f"""list_transform([{_SCORE_CALL}], lambda _one: CASE WHEN _one IS NOT NULL
            THEN struct_insert(_one['answer'], error := _one['cause']) END)[1]""",
    ),
)


def _solve_hand(hand: str, turn: float, seen: str, players: int, river: str) -> dict[str, object]:
    from handtables.mahjong.chances import win_chance

    try:
        chance = win_chance(read_hand(hand, players, seen, river), players, turn)
    except InputError as error:
        return {"answer": None, "refusal": str(error)}
    return {"answer": chance, "refusal": None}


def _tablebase_wins(folder: str, hands: Any, turns: Any, players: Any) -> Any:
    import pyarrow as pa

    from handtables.mahjong.tablebase.lookups import wins_or_refusals

    wins, refusals = wins_or_refusals(hands, turns, players, folder)
    parts = [pa.array(wins), pa.array(refusals, pa.string())]
    return pa.StructArray.from_arrays(parts, ["answer", "refusal"])


def _holds(cards: Any, paytables: Any, decks: Any) -> Any:
    import pyarrow as pa

    from handtables.poker.draw import holds_or_refusals

    hold = pa.struct({"hold": pa.string(), "expected_value": pa.float64()})
    found = holds_or_refusals(*(column.to_pylist() for column in (cards, paytables, decks)))
    return pa.array(found, pa.struct({"answer": pa.list_(hold), "refusal": pa.string()}))


def _equities(folder: str, *columns: Any) -> Any:
    import polars as pl
    import pyarrow as pa

    from handtables.poker.all_ins import equities_or_refusals

    hands, boards, games = map(pl.Series, columns)
    found = equities_or_refusals(hands, boards, games, folder)
    return pa.array(found, pa.struct({"answer": pa.list_(pa.float64()), "refusal": pa.string()}))


def _range_hands(folder: str, texts: Any) -> Any:
    import pyarrow as pa

    from handtables.cards.holdem.hands import HAND_NAMES
    from handtables.poker.ranges import range_of

    def answer(text: str) -> dict[str, object]:
        try:
            found = range_of(text, folder)
        except InputError as error:
            return {"refusal": str(error)}
        pairs, note = zip(HAND_NAMES, found.weights.tolist(), strict=True), " ".join(found.notes)
        return {"answer": [(hand, weight, note or None) for hand, weight in pairs if weight]}

    hand = pa.struct({"hand": pa.string(), "weight": pa.float64(), "note": pa.string()})
    kind = pa.struct({"answer": pa.list_(hand), "refusal": pa.string()})
    return pa.array(map(answer, texts.to_pylist()), kind)


def _on_a_street(folder: str, cards: Any, wants_strength: Any) -> Any:
    import pyarrow as pa

    from handtables.poker.streets.hands import indexed, strengths

    hands = indexed(cards)
    answers = hands.indices.astype(float)
    refusals = [None if own >= 0 else str(hands.cause(row)) for row, own in enumerate(answers)]
    try:
        if wants_strength[0].as_py():
            answers = strengths(hands, Folder.locate(folder))
    except TablesError as error:
        refusals = [str(error)] * len(answers)
    parts = [pa.array(answers), pa.array(refusals, pa.string())]
    return pa.StructArray.from_arrays(parts, ["answer", "refusal"])


def _score_hands(*columns: Any) -> Any:
    import pyarrow as pa

    from handtables.mahjong.scoring import columns_of, score_columns

    found = score_columns(columns_of(dict(zip(ARGUMENTS, columns, strict=True))), 4, "tenhou")
    causes = found["error"].combine_chunks()
    refusals: list[str | None] = [None] * len(found)
    if causes.null_count < len(found):
        pairs = zip(columns[0].to_pylist(), causes.to_pylist(), strict=True)
        refusals = [cause and str(HandError(hand, cause)) for hand, cause in pairs]
    answers = found.drop_columns("error").to_struct_array().combine_chunks()
    parts = [answers, causes, pa.array(refusals, pa.string())]
    return pa.StructArray.from_arrays(parts, ["answer", "cause", "refusal"])


# DuckDB counts a function's parameters.
vars(_score_hands)["__signature__"] = Signature(
    [Parameter(name, Parameter.POSITIONAL_ONLY) for name in ARGUMENTS]
)


def install(connection: duckdb.DuckDBPyConnection, folder: str) -> None:
    connection.create_function(
        "_tablebase_wins",
        lambda hands, turns, players: _tablebase_wins(folder, hands, turns, players),
        ["VARCHAR", "DOUBLE", "INTEGER"],
        "STRUCT(answer DOUBLE, refusal VARCHAR)",
        type=duckdb.func.ARROW,
    )
    connection.create_function(
        "_solve_hand",
        _solve_hand,
        ["VARCHAR", "DOUBLE", "VARCHAR", "INTEGER", "VARCHAR"],
        "STRUCT(answer DOUBLE, refusal VARCHAR)",
    )
    connection.create_function(
        "_score_hands",
        _score_hands,
        ["VARCHAR"] * len(ARGUMENTS),
        f"STRUCT(answer STRUCT({_SCORE}), cause VARCHAR, refusal VARCHAR)",
        type=duckdb.func.ARROW,
    )
    connection.create_function(
        "_holds",
        _holds,
        ["VARCHAR"] * 3,
        "STRUCT(answer STRUCT(hold VARCHAR, expected_value DOUBLE)[], refusal VARCHAR)",
        type=duckdb.func.ARROW,
    )
    connection.create_function(
        "_range_hands",
        lambda texts: _range_hands(folder, texts),
        ["VARCHAR"],
        "STRUCT(answer STRUCT(hand VARCHAR, weight DOUBLE, note VARCHAR)[], refusal VARCHAR)",
        type=duckdb.func.ARROW,
    )
    connection.create_function(
        "_on_a_street",
        lambda cards, wants_strength: _on_a_street(folder, cards, wants_strength),
        ["VARCHAR", "BOOLEAN"],
        "STRUCT(answer DOUBLE, refusal VARCHAR)",
        type=duckdb.func.ARROW,
    )
    connection.create_function(
        "_equities",
        lambda hands, boards, games: _equities(folder, hands, boards, games),
        ["VARCHAR[]", "VARCHAR", "VARCHAR"],
        "STRUCT(answer DOUBLE[], refusal VARCHAR)",
        type=duckdb.func.ARROW,
    )
    for macro in MACROS:
        connection.execute(macro.sql)
