"""Push or fold, against another linear programme's figures."""

import json
import subprocess
import sys

import pytest

from handtables import InputError, charts, poker
from handtables.stages.holdem_push_fold import VALUES


@pytest.mark.parametrize(
    ("stack", "value", "push", "call"),
    [
        (2, 0.009549467, 0.894419, 1),
        (5, 0.056200670, 0.714839, 0.620679),
        (10, -0.045370753, 0.582838, 0.373764),
        (20, -0.183189717, 0.402370, 0.217251),
    ],
)
def test_the_tables_have_the_reference_values(rows, stack, value, push, call):
    query = """SELECT any_value(value), weighted_avg(push, combinations),
                      weighted_avg(call, combinations)
               FROM holdem_push_fold JOIN holdem_push_fold_values USING (stack, ante)
               JOIN holdem_starting_hands USING (hand) WHERE stack = ? AND ante = 0"""
    assert rows(query, stack)[0] == pytest.approx((value, push, call), abs=2e-6)


@pytest.mark.parametrize(("stack", "ante"), [(1, 0.125), (7.3, 0.1), (19.9, 0)])
def test_the_function_gives_the_tables_rows(rows, stack, ante):
    found = poker.push_fold(stack, ante)
    wanted = rows(
        "SELECT push, call FROM holdem_push_fold WHERE (stack, ante) = (?, ?)", stack, ante
    )
    assert found["push", "call"].rows() == wanted


@pytest.mark.parametrize("order", ["theirs(); ours(); theirs()", "ours(); theirs(); ours()"])
def test_the_caller_may_use_highs_with_other_threads(order):
    program = f"""
import highspy
from handtables import poker

def theirs():
    solver = highspy.Highs()
    solver.silent()
    solver.setOptionValue("threads", 2)
    solver.addVar(1, 3)
    assert solver.run() == highspy.HighsStatus.kOk

def ours():
    assert round(poker.push_fold(10)["value"][0], 6) == -0.045371

{order}"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_antes_loosen_play_and_a_stack_of_one_blind_always_calls(sql):
    assert poker.push_fold(10, 0.2)["push"].sum() > poker.push_fold(10)["push"].sum() + 5
    assert sql("SELECT min(call) FROM holdem_push_fold WHERE stack = 1") == 1
    assert sql("SELECT count(*) FROM holdem_push_fold_values") == 191 * 3


@pytest.mark.parametrize("damage", ["0 AS push", '0 AS "call"'])
def test_the_invariant_finds_a_strategy_that_can_be_beaten(rows, damage):
    broken = f"""SELECT * REPLACE ({damage}) FROM holdem_push_fold WHERE hand = 'AA' AND stack = 10
                 UNION ALL FROM holdem_push_fold WHERE hand != 'AA' AND stack = 10"""
    query = VALUES.invariants[0].violations.replace("holdem_push_fold", "broken")
    start = f"WITH broken AS ({broken}), this AS (FROM holdem_push_fold_values)"
    assert len(rows(f"{start} FROM ({query})")) == 3


@pytest.mark.parametrize("given", [(0.5,), (float("nan"),), ("10",), (10, -1), (10, 12.5)])
def test_a_stack_or_ante_out_of_range_is_refused(given):
    with pytest.raises(InputError, match="in big blinds"):
        poker.push_fold(*given)


def test_the_command_prints_both_grids(cli):
    push, call, value = cli("push-fold", "--stack", 10).stdout.split("\n\n")
    assert "58.3%" in push and push.splitlines()[-3].split()[-3:] == ["44", "71%", "."]
    assert "37.4%" in call and "40%" in call.splitlines()[3] and "-0.0454" in value
    assert len(json.loads(cli("push-fold", "--stack", 10, "--format", "json").stdout)) == 169


def test_the_chart_has_the_known_thresholds():
    push, call = (
        dict(own.get_text().split() for own in axes.texts)
        for axes in charts.holdem_push_fold().axes
    )
    assert (push["AA"], call["AA"]) == ("20+", "20+")
    assert push["63s"].endswith("*")
    assert float(push["32o"]) == pytest.approx(1.4, abs=0.11)
    assert float(call["K2o"]) == pytest.approx(8.1, abs=0.11)
