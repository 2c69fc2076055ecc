"""The macros wherever SQL lets a function stand: the right answer or an error."""

import duckdb
import pytest

import handtables
from handtables.sql.macros import macros
from handtables.stages import catalog

MACROS = {
    "shanten": ("hand_error", "23m11z", 0),
    "shanten_regular": ("hand_error", "23m11z", 0),
    "accepted_tiles": ("hand_error", "23m11z", "14m"),
    "ukeire": ("hand_error", "23m11z", 8),
    "poker_rank": ("poker_error", "AsKsQsJsTs", 1),
    "poker_category": ("poker_error", "AsKsQsJsTs", "royal_flush"),
}


@pytest.mark.parametrize("macro", MACROS)
def test_a_guard_outside_or_inside_skips_bad_hands(rows, macro):
    guard, hand, answer = MACROS[macro]
    assert rows(
        f"""SELECT CASE WHEN {guard}(h) IS NULL THEN {macro}(h) END,
                   {macro}(CASE WHEN {guard}(h) IS NULL THEN h END)
            FROM (VALUES ('{hand}'), ('xx')) t(h) ORDER BY 1"""
    ) == [(answer, answer), (None, None)]


@pytest.mark.parametrize("macro", [*MACROS, "hand_error", "try_poker_rank", "paytable_return"])
@pytest.mark.parametrize("argument", ["lag(h) OVER ()", "unnest([h, h])"])
def test_an_argument_that_would_see_one_row_is_refused(rows, macro, argument):
    with pytest.raises(duckdb.BinderException):
        rows(f"SELECT {macro}({argument}) FROM (VALUES ('1m'), ('2m')) t(h)")


def test_win_probability_takes_any_expression(rows):
    by_row = rows("SELECT win_probability([2], row_number() OVER (), 4) FROM range(2) ORDER BY 1")
    assert by_row == [(0.5,), (0.75,)]
    assert rows("SELECT win_probability([2], count(*), 4) FROM range(2)") == [(0.75,)]


def test_discards_feed_other_macros(rows):
    query = "SELECT win_probability([ukeire], 1, 4), ukeire(accepted_tiles) FROM discards('11m')"
    assert rows(f"{query} WHERE ukeire > 0 AND accepted_tiles != ''") == [(0.5, 3)]


@pytest.mark.parametrize("macro", [*MACROS, "hand_error", "try_poker_rank", "paytable_return"])
def test_a_volatile_argument_is_refused(cli, macro):
    query = f"SELECT {macro}(['1m', '12m'][1 + (random() < 0.5)::INTEGER]) FROM range(9)"
    assert "Compute it first" in cli("query", query, status=1).stderr


def test_every_scalar_macro_works_in_having(rows):
    calls = [
        f"{name}({'c' if 'poker' in name else 'h'}) = {found!r}"
        for name, (_, _, found) in MACROS.items()
    ]
    calls += ["win_chance(h, 1) > 0", "win_probability([len(h)], 1) > 0", "try_shanten(h) = 0"]
    hands = "(VALUES ('23m11z', 'AsKsQsJsTs'), ('159m1z', 'AsKsQsJs9s')) t(h, c)"
    for call in calls:
        assert ("23m11z",) in rows(f"SELECT h FROM {hands} GROUP BY h, c HAVING {call}"), call


ANSWERS = {
    "SELECT shanten('321m1z'), ukeire('32m11z [321p]', '41m', river := '1m')": [(0, 5)],
    "SELECT hand_error('1m9m1m9m1m1m1m')": [("has five 1m; a set has four",)],
    "SELECT discard FROM discards('9m21m11z') LIMIT 2": [("9m",), ("1m",)],
    "SELECT poker_rank('9s As Qs Js Ks'), poker_category('Jo 2s 2d 9c 9h', 'one_joker')": [
        (323, "full_house")
    ],
    "FROM holds('9c 9d 9h 9s 2c', 'jacks_or_better_9_6') LIMIT 1": [("9c 9d 9h 9s 2c", 25)],
    "FROM holds('2s Kh Qh 2d Ah', 'deuces_wild_nsud') LIMIT 1": [("2s Kh Qh 2d Ah", 25)],
    "FROM stage_probabilities([1], 1, 4) LIMIT 3": [(0, 0, 1), (0, -1, 0), (1, 0, 0.75)],
}


def test_neither_settings_nor_the_users_own_names_change_an_answer():
    with handtables.connect() as connection:
        connection.execute(
            """SET default_order = 'desc'; SET default_null_order = 'nulls_first';
               SET integer_division = true; SET default_collation = 'nocase';"""
        )
        for name in catalog.tables():
            connection.execute(f"CREATE TABLE {name} AS FROM {name} LIMIT 0")
        own = ", ".join(f"{name} AS (SELECT 1)" for name in catalog.tables())
        for query, expected in ANSWERS.items():
            assert connection.execute(f"WITH {own} {query}").fetchall() == expected, query


@pytest.mark.parametrize(
    ("table", "query"),
    [
        ("mahjong_merges", "SELECT shanten('11m')"),
        ("mahjong_merges", "SELECT try_shanten('11m')"),
        ("Mahjong_Honor_Patterns", "FROM discards('11m')"),
        ("poker_decks", "SELECT poker_rank('AsKsQsJsTs')"),
        ("poker_paytables", "FROM handtables.holds('AsKsQsJsTs', 'jacks_or_better_9_6')"),
        ("poker_paytable_returns", "SELECT paytable_return('jacks_or_better_9_6')"),
    ],
)
def test_a_temporary_table_under_one_of_our_names_is_refused(table, query):
    with handtables.connect() as connection:
        connection.execute(f"CREATE TEMP TABLE {table} AS FROM {table} LIMIT 200")
        with pytest.raises(duckdb.Error, match=f"your temporary {table.lower()} hides"):
            connection.execute(query).fetchall()


def test_macros_read_tables_only_through_their_inner_views():
    assert [macro.name for macro in macros() if macro.words() & catalog.tables().keys()] == []
