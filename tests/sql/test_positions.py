"""The macros wherever SQL lets a function stand: the right answer or an error."""

import duckdb
import pytest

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
