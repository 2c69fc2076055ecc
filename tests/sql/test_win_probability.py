import random
from fractions import Fraction
from math import comb, prod

import duckdb
import pytest


def recurrence(accepted, draws, unseen, replacement=True):
    chances = [Fraction(1)] + [Fraction(0)] * len(accepted)
    for drawn in range(draws):
        wall = unseen if replacement else unseen - drawn
        leaving = [p * min(1, Fraction(a, wall)) for p, a in zip(chances, accepted, strict=False)]
        chances = [p - o + i for p, o, i in zip(chances, [*leaving, 0], [0, *leaving], strict=True)]
    return chances


def closed_form(accepted, draws, unseen):
    xs = [1 - Fraction(a, unseen) for a in accepted]
    terms = ((1 - x**draws) / (1 - x) / prod(x - other for other in xs if other != x) for x in xs)
    return prod(1 - x for x in xs) * sum(terms)


@pytest.mark.parametrize("stages", range(1, 10))
def test_the_recurrence_equals_the_closed_form(sql, stages):
    choose = random.Random(stages)
    for unseen in (123, 70):
        accepted, draws = choose.sample(range(1, unseen), stages), choose.randint(stages, 30)
        exact = closed_form(accepted, draws, unseen)
        assert recurrence(accepted, draws, unseen)[-1] == exact
        found = sql("SELECT win_probability(?, ?, unseen := ?)", accepted, draws, unseen)
        assert found == pytest.approx(float(exact), rel=1e-12)


@pytest.mark.parametrize("replacement", [True, False])
@pytest.mark.parametrize(
    ("accepted", "draws", "unseen"),
    [([8, 8, 8], 18, 123), ([9, 10], 10, 10), ([5, 0], 4, 20), ([3], 0, 5), ([123] * 12, 13, 123)],
)
def test_every_stage_matches_exact_fractions(rows, accepted, draws, unseen, replacement):
    query = "FROM stage_probabilities(?, ?, unseen := ?, replacement := ?)"
    found = rows(query, accepted, draws, unseen, replacement)
    assert found == [
        (draw, len(accepted) - 1 - stage, pytest.approx(float(chance), abs=1e-14))
        for draw in range(draws + 1)
        for stage, chance in enumerate(recurrence(accepted, draw, unseen, replacement))
    ]
    assert all(0 <= chance <= 1 for _, _, chance in found)


def test_a_ready_hand_without_replacement_is_hypergeometric(sql):
    found = sql("SELECT win_probability([8], 12, replacement := false)")
    assert found == pytest.approx(1 - comb(115, 12) / comb(123, 12))


def test_the_grid_is_whole_and_agrees_with_the_macro(sql):
    assert sql("SELECT count(*) FROM mahjong_win_grid") == 18 * 23 * (1 + 48 + 48 * 64)
    worst = sql(
        """SELECT max(greatest(
               abs(with_replacement - win_probability(counts, draws)),
               abs(without_replacement - win_probability(counts, draws, replacement := false))))
           FROM (SELECT *, [accepted_2, accepted_1, accepted_0][3 - shanten:] AS counts
                 FROM mahjong_win_grid WHERE shanten = 0 OR rowid % 499 = 0)"""
    )
    assert worst < 1e-14


def test_the_macros_take_columns_and_null(rows):
    assert rows(
        """SELECT win_probability(accepted, draws, unseen := 4) AS chance,
                  (SELECT count(*) FROM stage_probabilities(accepted, draws, unseen := 4))
           FROM (VALUES ([2], 1), ([2, 2], 2), (NULL, 1), ([1], NULL)) t(accepted, draws)
           WHERE chance IS DISTINCT FROM 2 ORDER BY 1"""
    ) == [(0.25, 9), (0.5, 4), (None, 0), (None, 0)]


@pytest.mark.parametrize("call", ["SELECT win_probability({})", "FROM stage_probabilities({})"])
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("[], 3", "0 stages"),
        ("range(1001), 3", "1001 stages"),
        ("[124], 3", r"accepted is \[124\]"),
        ("[-1], 3", "each count"),
        ("[1.5], 3", "each count"),
        ("[4, NULL], 3", "each count"),
        ("[4], -1", "draws is -1"),
        ("[4], 2.5", "draws is 2.5"),
        ("[4], 10000000000", "from 0 to 10000"),
        ("[4], 3, unseen := 0", "unseen is 0"),
        ("[4], 11, unseen := 10, replacement := false", "only 10 tiles"),
    ],
)
def test_impossible_arguments_are_refused(rows, call, arguments, cause):
    with pytest.raises(duckdb.Error, match=cause):
        rows(call.format(arguments))
