"""A match's folder never mixes versions of a player, or games of two matches."""

import json
import os
import shutil
import sys

import pytest

from handtables.store.measured import SHIPPED
from tests.play.test_arena import UKEIRE, arena, stored
from tests.promises.test_upgrade import STORED_3

SCRIPT = """
import json, sys
from habits import (
    answer_to,
)
for line in sys.stdin:
    print(json.dumps(answer_to(json.loads(line), int(sys.argv[-1]))), flush=True)
"""
HABITS = """
import sys

def answer_to(events, seat):
    if events[0]["type"] == "start_game":
        print(events[0], file=sys.stderr)
        print("started", file=open("bot.log", "a"))
    last = [event for event in events if event["type"] != "dora"][-1]
    is_draw = last["type"] == "tsumo" and last["actor"] == seat
    return last | {"type": "dahai"} if is_draw else {"type": "none"}

def choose(position, legal):
    return legal[-1]
"""
COMMAND = f"{sys.executable} bot.py --weights=weights.bin --log bot.log"


@pytest.fixture
def home(tmp_path):
    for name, text in {
        "bot.py": SCRIPT,
        "habits.py": HABITS,
        "weights.bin": "1",
        "bot.log": "",
    }.items():
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.mark.parametrize(
    ("player", "file"),
    [
        (COMMAND, "bot.py"),
        (COMMAND, "habits.py"),
        (COMMAND, "weights.bin"),
        ("habits.py:choose", "habits.py"),
    ],
    ids=["script", "module", "weights", "function"],
)
def test_a_changed_file_is_refused_and_a_bots_own_log_is_not(cli, home, player, file):
    def run(games, **options):
        return arena(
            cli, [player, *UKEIRE], "match", games, "--length", "east", cwd=home, **options
        )[1]

    run(1)
    assert "reusing 1 of 2 games" in run(2)
    (home / file).write_text((before := (home / file).read_text()) + "\n# a change\n")
    for games in (2, 3):
        assert f"{file} as it is now. Name another folder" in run(games, status=1)
    (home / file).write_text(before)
    assert "reusing 2 of 2 games" in run(2)


def test_a_command_is_told_its_seat_and_the_length_and_its_standard_error_is_kept(cli, home):
    arena(cli, ["ukeire", COMMAND, "ukeire"], "match", 1, "--length", "east", cwd=home)
    [file] = home.glob("match/handtables-stderr/*")
    assert file.name == "000000-seat1.txt"
    assert file.read_text() == "{'type': 'start_game', 'id': 1, 'kyoku_first': 4}\n"


def test_a_file_that_appears_later_is_refused_and_one_that_moves_is_not(cli, home):
    def run(games, model, **options):
        players = [COMMAND, "handtables:quick", "ukeire"]
        return arena(cli, players, "match", games, "--opponents", model, cwd=home, **options)[1]

    (home / "weights.bin").rename(home / "later.bin")
    run(1, shutil.copy(SHIPPED, home / "one.txt"))
    assert "reusing 1 of 1" in run(1, (home / "one.txt").rename(home / "other.txt"))
    (home / "later.bin").rename(home / "weights.bin")
    assert "weights.bin as it is now" in run(1, "other.txt", status=1)


def test_a_script_that_changes_while_it_plays_has_no_game_kept(cli, home):
    (home / "habits.py").write_text(HABITS + "print('# more', file=open(__file__, 'a'))\n")
    said = arena(cli, [COMMAND, *UKEIRE], "match", 1, cwd=home, status=1)[1]
    assert ("habits.py changed while it played" in said, stored(home / "match")) == (True, {})


def test_games_of_another_version_are_read_but_not_added_to(cli, tmp_path):
    report, manifest = arena(cli, UKEIRE, tmp_path, 1)[0], tmp_path / "handtables-arena.json"
    manifest.write_text(
        json.dumps(json.loads(manifest.read_text()) | {"version": "handtables 0.3"})
    )
    again, said = arena(cli, UKEIRE, tmp_path, 1)
    assert (again, "played by handtables 0.3" in said) == (report, True)
    assert "holds games of handtables 0.3" in arena(cli, UKEIRE, tmp_path, 2, status=1)[1]


def test_a_game_from_elsewhere_is_named(cli, home):
    def played(out, players, *more):
        arena(cli, players, home / out, 2, "--length", "east", *more, cwd=home)
        return stored(home / out)

    players = ["habits.py:choose", *UKEIRE]
    (home / "habits.py").write_text(HABITS.replace("legal[-1]", "legal[0]"))
    strays = [played("older", players), played("three", UKEIRE)]
    (home / "habits.py").write_text(HABITS)
    strays = [
        *(games["000001.jsonl.gz"] for games in strays),
        played("match", players)["000000.jsonl.gz"],
    ]
    for stray in strays:
        (home / "match/000001.jsonl.gz").write_bytes(stray)
        said = arena(cli, players, "match", 2, "--length", "east", cwd=home, status=1)[1]
        assert "000001.jsonl.gz is not game 1 of this match. Remove it" in said


def test_a_folder_of_format_1_is_checked_too_and_gets_no_games_of_the_new_advice(cli, tmp_path):
    home, words = shutil.copytree(STORED_3, tmp_path / "home"), ("--seed", 1)
    advised = ["handtables:quick", "thumb", "ukeire"]
    assert "advice has changed" in arena(cli, advised, home / "advised", 1, *words)[1]
    assert "advice has changed" in arena(cli, advised, home / "advised", 2, *words, status=1)[1]
    shutil.copy(home / "match/000000.jsonl.gz", home / "match/000001.jsonl.gz")
    said = arena(cli, ["thumb", "thumb", "ukeire", "ukeire"], home / "match", 2, *words, status=1)[
        1
    ]
    assert "is not game 1 of this match" in said


def test_a_folder_of_format_1_goes_on_with_a_command_unless_its_file_is_newer(cli, home):
    players, manifest = (
        [COMMAND.partition(" --")[0], "ukeire", "ukeire"],
        home / "match/handtables-arena.json",
    )
    arena(cli, players, "match", 1, cwd=home)
    manifest.write_text(json.dumps({"format_version": 1, "players": players, "seed": 0}))
    os.utime(home / "bot.py", (later := manifest.stat().st_mtime + 9, later))
    assert "bot.py has changed since" in arena(cli, players, "match", 2, cwd=home, status=1)[1]
    os.utime(home / "bot.py", (0, 0))
    assert "reusing 1 of 2" in arena(cli, players, "match", 2, cwd=home)[1]
    assert "bot.py" in dict(json.loads(manifest.read_text())["files"])


def test_a_match_that_failed_before_its_first_game_leaves_its_folder_free(cli, home):
    arena(cli, [f"{sys.executable} no_bot.py", "ukeire", "ukeire"], "match", 1, cwd=home, status=1)
    assert "no_bot.py" in (home / "match/handtables-stderr/000000-seat0.txt").read_text()
    arena(cli, UKEIRE, "match", 1, cwd=home)
    (home / "match/000000.jsonl.gz").unlink()
    arena(cli, UKEIRE, "match", 1, "--seed", 3, cwd=home)
