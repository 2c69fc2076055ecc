"""`annotate advice` reads a position's cells as other programs write them."""

import json

import pytest

from handtables import mahjong
from tests.play.referee import stacked_steps

PLAIN = {
    "hand": "234m567p3478s11s9s1z",
    "scores": "25000 25000 25000 25000",
    "round": "S4",
    "turn": 6,
    "river": "1z 0p",
    "left": "9m_ [555z]",
    "indicators": "5z",
}


def answers(cli, rows, *options):
    text = "".join(f"{json.dumps(row)}\n" for row in rows)
    words = "annotate", "advice", "--from", "jsonl", "--format", "jsonl", "--effort", "quick"
    found = map(json.loads, cli(*words, *options, input=text).stdout.splitlines())
    return [(row["best_action"], row["best_tile"], row["best_value"]) for row in found]


@pytest.mark.parametrize(
    "cells",
    [
        {"scores": "25.000 25.000 25.000 25.000"},
        {"scores": [25000] * 4, "turn": 6.0, "river": ["1z", "0p"], "indicators": ["5z"]},
        {"river": ["E", "5pr"], "indicators": ["P"], "left": ["9m_", "[555z]"], "seen": []},
        {"river": "['1z' '0p']", "indicators": "白"},
        {"calls": 2, "ippatsu": False, "order": 7},
    ],
    ids=str,
)
def test_cells_mean_what_they_meant(cells, cli):
    plain, other = answers(cli, [PLAIN, PLAIN | cells])
    assert other == plain


def test_a_cell_of_false_takes_ippatsu_away(cli):
    row = PLAIN | {"across": "4s*"}
    usual, false, none = answers(cli, [row | {"ippatsu": cell} for cell in (None, False, "none")])
    assert usual != false == none


@pytest.mark.parametrize(("players", "rules"), [(4, "tenhou"), (3, "mahjong_soul")])
def test_the_arguments_of_followed_positions_give_their_advice(players, rules, cli):
    steps = stacked_steps(2, players, rules)
    positions = [seat.position for seat, legal in steps if len(legal) > 1]
    rows = [position.arguments() for position in positions]
    best = (mahjong.advise(position, "quick") for position in positions)
    assert answers(cli, rows) == [frame["action", "tile", "value"].row(0) for frame in best]
