"""After a fork, numbers and arrays are answered, and nothing hangs."""

import subprocess
import sys

PROGRAM = """
import os, signal, sys
import numpy as np, polars as pl
import handtables
from handtables import charts, mahjong, poker

JACKS, ROYAL = "jacks_or_better_9_6", "AsKsQsJsTs"
counts = np.eye(34, dtype=int)[[0, 8]] * 2
column, frame, rows = pl.Series(["11m", "19m"]), pl.DataFrame(counts), pl.Series(counts)
WORK = {
    "mahjong.shanten('19m', players=3)": 0,
    "mahjong.shanten(column).tolist()": [-1, 0],
    "[mahjong.shanten(c).tolist() for c in (counts, counts.tolist(), frame, rows)]": [[-1, -1]] * 4,
    "mahjong.score('11223344556677z', '7z').points": 32000,
    "mahjong.scores({'hand': column, 'win': ['1m', '1m']}).height": 2,
    "mahjong.expected_scores('1112345678999m').height": 18,
    "mahjong.blocks('11m').shanten": -1,
    "mahjong.win_chances('1m').height, mahjong.best_chances(column, 1).height": (18, 2),
    "poker.rank(ROYAL), poker.rank([ROYAL])[0], poker.rank([[51, 47, 43, 39, 35]])[0]": (1, 1, 1),
    "poker.describe(ROYAL)['rank'], poker.describe(ROYAL, 'bug')['category']": (1, "royal_flush"),
    "round(poker.break_even_royal(JACKS))": 976,
    "round(poker.analyze_paytable({'royal_flush': 0}).expected_return)": 0,
    "handtables.connect().execute('SELECT win_chance(?, 1)', ['11m']).fetchone()": (1,),
}
NEED_POLARS = [
    "mahjong.analyze(column)",
    "poker.analyze([ROYAL])",
    "poker.holds(ROYAL, JACKS)",
    "handtables.scan('poker_decks').collect()",
    "charts.starting_shanten()",
    "charts.discards('12m')",
]

def in_a_child(check):
    if (child := os.fork()) == 0:
        signal.alarm(100)
        check()
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0

def after_polars():
    for call, answer in WORK.items():
        print(call, flush=True)
        assert eval(call) == answer
    for call in NEED_POLARS:
        print(call, flush=True)
        try:
            eval(call)
        except handtables.HandtablesError as error:
            assert "'spawn'" in str(error)
        else:
            sys.exit("not refused")

if sys.argv[1] == "idle":
    mahjong.shanten("11m"), poker.rank(ROYAL)
    in_a_child(lambda: mahjong.analyze(["11m"]))
else:
    mahjong.analyze(["11m"])
    in_a_child(after_polars)
"""


def run(parent):
    # Making a frame may start Polars' threads, which an idle parent has not done.
    program = PROGRAM.replace("column, frame, rows =", "# ") if parent == "idle" else PROGRAM
    done = subprocess.run([sys.executable, "-c", program, parent], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_child_answers_or_refuses_once_its_parent_has_used_polars():
    run("busy")


def test_frames_work_in_a_child_whose_parent_only_asked_for_numbers():
    run("idle")
