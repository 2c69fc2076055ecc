"""A user's function as a player."""

import os
import subprocess
import sys
import threading

import pytest

from handtables import InputError, play
from handtables.support.workers import on_workers
from tests.play.test_arena import UKEIRE, all_have_ended, arena, soon
from tests.play.test_bot import answers, deal

THROWS_BACK = """
print("loading")

def choose(position, legal):
    print("thinking")
    return next((each for each in legal if each.get("tsumogiri")), legal[-1])

def fails(position, legal):
    return 1 / 0
"""


def last(position, legal):
    return legal[-1]


def test_a_seat_asks_it_and_takes_another_spelling_of_a_legal_move():
    def choose(position, legal):
        asked.append((position, legal.copy()))
        legal.clear()
        return {"type": "dahai", "pai": "2m"}

    asked, seat = [], play.Seat(0, policy=choose)
    seat.see(deal("234m567p34588s67s", "8s"))
    assert seat.decide() == {"type": "dahai", "actor": 0, "pai": "2m", "tsumogiri": False}
    assert asked == [(seat.position, seat.legal)]


@pytest.mark.parametrize("answer", [None, "2m", 0, {"type": "dahai", "pai": "9p"}, {"pai": "2m"}])
def test_an_illegal_answer_is_quoted(answer):
    seat = play.Seat(0, policy=lambda position, legal: answer)
    seat.see(deal("234m567p34588s67s", "8s"))
    with pytest.raises(InputError, match="which is not legal") as raised:
        seat.decide()
    assert repr(answer) in str(raised.value)


def test_in_a_match_each_function_has_a_name_of_its_own():
    one, other = (lambda position, legal, at=at: legal[at] for at in (0, -1))
    match = play.Match([one, last, other, one])
    assert match.play(1)[0]["names"] == ["last", "<lambda> 2", "<lambda>", "<lambda>"]


def test_an_exception_comes_with_the_users_frames_alone(cli, tmp_path):
    (file := tmp_path / "my bot.py").write_text(THROWS_BACK)
    players, out = [f"{file}:fails", *UKEIRE], tmp_path / "match"
    said = arena(cli, players, out, 1, status=1, users_traceback=True)[1]
    assert f"error: game 0: {players[0]!r} in seat 0 raised ZeroDivisionError, at event " in said
    frames = [line for line in said.splitlines() if line.startswith("  File")]
    assert frames == [f'  File "{file}", line 9, in fails']
    report, said = arena(cli, players, out, 1, "--on-error", "keep", users_traceback=True)
    assert ("return 1 / 0" in said, report[players[0]]["faults"]) == (True, "1")
    assert (
        "return 1 / 0"
        in cli("duel", players[0], "ukeire", cwd=tmp_path, status=1, users_traceback=True).stderr
    )


def test_what_it_prints_goes_to_its_file_or_to_standard_error(cli, tmp_path):
    (file := tmp_path / "bot.py").write_text(THROWS_BACK)
    report, _ = arena(cli, [f"{file}:choose", *UKEIRE], tmp_path / "match", 2)
    assert list(report) == [f"{file}:choose", "ukeire"]
    said = {each.name: each.read_text() for each in tmp_path.glob("match/handtables-stderr/*")}
    assert sorted(said) == ["000000-seat0.txt", "000001-seat3.txt"]
    assert said["000000-seat0.txt"].count("thinking\n") > 50
    assert cli("logs", "import", tmp_path / "match", "-o", tmp_path / "games").stderr == ""
    [answer], said = answers(
        cli, [deal("234m567p34588s67s", "8s")], 0, "--policy", f"{file}:choose"
    )
    assert (answer["tsumogiri"], "thinking" in said) == (True, True)


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        (None, "choose", "No such file"),
        (THROWS_BACK, "chose", "has no function chose"),
        ("def choose(:", "choose", "raised SyntaxError as it was loaded"),
        ("import nothing_of_that_name", "choose", "No module named"),
    ],
)
def test_a_file_that_cannot_play_is_refused(text, name, cause, tmp_path):
    if text:
        (tmp_path / "bot.py").write_text(text)
    with pytest.raises(InputError, match=cause):
        play.Match([f"{tmp_path}/bot.py:{name}", *UKEIRE])


def test_a_copy_of_a_bots_folder_has_its_own_modules(tmp_path, monkeypatch):
    script = "import os; os.chdir(os.path.dirname(__file__))\nfrom tactics.plan import PLACE\n"
    script += "def choose(position, legal):\n    import late\n    return legal[PLACE * late.ONE]\n"
    for folder, place, one in (("v1", -1, 1), ("v2", 0, 1), ("v3", -1, 0)):
        (tmp_path / folder / "tactics").mkdir(parents=True)
        (tmp_path / folder / "bot.py").write_text(script)
        (tmp_path / folder / "late.py").write_text(f"ONE = {one}")
        (tmp_path / folder / "tactics/plan.py").write_text(f"PLACE = {place}")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    seats = [play.Seat(0, policy=f"{folder}/bot.py:choose") for folder in ("v1", "v2", "v3")]
    for seat in seats:
        seat.see(deal("234m567p34588s67s", "8s"))
    assert [seat.legal.index(seat.decide()) for seat in seats * 2] == [
        len(seat.legal) - 1,
        0,
        0,
    ] * 2


@pytest.mark.parametrize(
    ("deed", "cause"), [("input()", "raised EOFError"), ("os.abort()", "that played game 0 died")]
)
def test_a_function_that_reads_or_crashes_ends_the_duel_and_leaves_nothing(deed, cause, tmp_path):
    text = "import os, subprocess\ndef choose(position, legal):\n"
    text += f"    open(str(subprocess.Popen(['sleep', '600']).pid) + '.pid', 'w')\n    {deed}\n"
    (tmp_path / "bot.py").write_text(text)
    command = sys.executable, "-m", "handtables", "duel", "bot.py:choose", "ukeire", "--games", "1"
    assert cause in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    assert soon(lambda: all_have_ended(tmp_path))
    assert not list(tmp_path.glob("unfinished*"))


def test_workers_take_a_closure_and_leave_what_cannot_be_sent():
    offset, lock = 7, threading.Lock()
    done = dict(on_workers(lambda number: (number + offset, os.getpid()), range(6), 2))
    assert [done[number][0] for number in range(6)] == list(range(7, 13))
    assert len({worker for _, worker in done.values()} - {os.getpid()}) == 2
    assert dict(on_workers(lambda number: lock and os.getpid(), [3], 2)) == {3: os.getpid()}
