import csv
import gzip
import json
import shlex
import signal
import subprocess
import sys
import time
from collections import Counter
from functools import partial
from itertools import permutations
from pathlib import Path

import numpy as np
import polars as pl
import psutil
import pytest

from handtables import InputError, logs, mahjong, play
from handtables.play.arena import referee
from handtables.play.arena.results import mean_and_error

UKEIRE = ["ukeire"] * 3


def bot(habit, folder):
    return shlex.join(
        [sys.executable, str(Path(__file__).with_name("bots.py")), habit, str(folder)]
    )


def arena(cli, players, out, games, *more, **options):
    done = cli("arena", *players, "--games", games, "-o", out, "--format", "csv", *more, **options)
    return {row["player"]: row for row in csv.DictReader(done.stdout.splitlines())}, done.stderr


def stored(folder):
    return {file.name: file.read_bytes() for file in folder.glob("*.gz")}


def soon(holds):
    deadline = time.monotonic() + 60
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.05)
    return holds()


def all_have_ended(folder):
    numbers = {int(file.stem) for file in folder.glob("*.pid")}
    assert numbers
    alive = (own.info for own in psutil.process_iter(["pid", "status"]))
    return not any(own["pid"] in numbers and own["status"] != "zombie" for own in alive)


@pytest.mark.parametrize("players", [4, 3])
def test_the_report_is_what_the_imported_logs_say(cli, tmp_path, players):
    names, out = [bot("plays", tmp_path), *UKEIRE][:players], tmp_path / "match"
    report, _ = arena(cli, names, out, 2 * players)
    assert cli("logs", "import", out, "-o", tmp_path / "games").stderr == ""
    found = logs.read(out)
    assert found["wins"]["agrees"].all()
    for name, row in report.items():
        seats = found["seats"].filter(name=name)
        rounds = found["round_seats"].join(seats, ["game", "seat"])
        assert len(set(Counter(seats["seat"]).values())) == 1
        wanted = {
            "rank": seats["rank"].mean(),
            "score": seats["final_score"].mean(),
            "wins": (rounds["outcome"] == "win").mean(),
            "deal_ins": (rounds["outcome"] == "deal_in").mean(),
            "riichi": rounds["riichi_turn"].is_not_null().mean(),
            "calls": (rounds["calls"] > 0).mean(),
        }
        assert {key: float(row[key]) for key in wanted} == pytest.approx(wanted)
    deals = found["round_seats"].filter(round=0, seat=0).group_by("deal").agg(pl.len())
    assert deals["len"].to_list() == [players, players]
    assert soon(lambda: all_have_ended(tmp_path))


def test_only_different_rotations_share_their_walls():
    assert len(play.Match(["ukeire"] * 4).seatings) == 1
    match = play.Match(["ukeire", "solitaire"] * 2)
    assert match.walls(0) == match.walls(1) != match.walls(2)


def test_the_error_counts_games_on_the_same_walls_as_one():
    ranks = np.array([1, 4, 2, 2, 3] * 2)
    alone = mean_and_error(ranks, np.ones(10))
    assert alone == pytest.approx((2.4, ranks.std(ddof=1) / 10**0.5))
    assert mean_and_error(4 * ranks, np.full(10, 4)) == pytest.approx(alone)
    assert mean_and_error(ranks[:9], np.ones(9))[1] is None
    assert mean_and_error(np.full(20, 10), np.full(20, 4)) == (2.5, None)


def test_the_reports_errors_and_its_paired_difference_go_by_walls(cli, tmp_path):
    players, words = ["thumb", "ukeire", "ukeire"], ("--length", "east")
    report, _ = arena(cli, players, tmp_path, 30, *words)
    tables = logs.read(tmp_path)
    assert set(tables["games"]["length"]) == {"east"}
    wall = pl.col("source").str.extract(r"(\d{6})\.jsonl").cast(int) // 3
    ranks = tables["seats"].join(tables["games"], "game").with_columns(wall=wall)
    means = ranks.pivot("name", index="wall", values="rank", aggregate_function="mean")
    wanted = {"rank": means["ukeire"], "behind": means["ukeire"] - means["thumb"]}
    for name, samples in wanted.items():
        told = [float(report["ukeire"][name + end]) for end in ("", "_error")]
        assert told == pytest.approx([samples.mean(), samples.std() / 10**0.5])
    lead = f"by {abs(told[0]):.3f} ± {told[1]:.3f} of a rank"
    assert lead in cli("arena", *players, "--games", 30, "-o", tmp_path, *words).stdout
    small = cli("arena", *players, "--games", 27, "-o", tmp_path, *words).stdout
    assert ("±" in small, "too few" in small) == (False, True)


def test_with_all_orders_each_player_has_each_other_on_its_left_as_often():
    players = ["ukeire", "thumb", "solitaire", "handtables"]
    for names, count in ((players, 24), (players[:2] * 2, 6)):
        match = play.Match(names, all_orders=True)
        assert match.walls(0) == match.walls(count - 1) != match.walls(count)
        assert sorted(match.seatings) == sorted(set(permutations(names)))


def test_deals_follow_the_exact_distribution(rows):
    matches = [play.Match(["ukeire"] * 4, seed) for seed in range(4)]
    games = (referee.new_game(4, match.walls(number)) for match in matches for number in range(500))
    hands = [tuple(sorted(hand)) for game in games if game.reset() for hand in game.hands[1:]]
    assert len(set(hands)) == len(hands)
    counts = [np.bincount(np.array(hand) // 4, minlength=34) for hand in hands]
    found = Counter(mahjong.shanten(np.array(counts)).clip(1, 6).tolist())
    exact = rows(
        "SELECT least(greatest(shanten, 1), 6), sum(probability) FROM mahjong_shanten_distribution "
        "WHERE players = 4 AND tiles = 13 AND form = 'any' GROUP BY ALL"
    )
    assert len(exact) == 6
    # Chi-squared with five degrees of freedom passes 20.5 once in a thousand.
    assert sum((found[n] - p * len(hands)) ** 2 / (p * len(hands)) for n, p in exact) < 20.5


def test_a_folder_grows_to_the_games_of_one_run_and_keeps_to_its_match(cli, tmp_path):
    whole, grown = tmp_path / "whole", tmp_path / "grown"
    report = arena(cli, UKEIRE, whole, 4, "--seed", 5)[0]
    arena(cli, UKEIRE, grown, 2, "--seed", 5)
    assert arena(cli, UKEIRE, grown, 4, "--seed", 5)[0] == report
    assert stored(grown) == stored(whole)
    assert len(set(stored(whole).values())) == 4
    lines = gzip.decompress(stored(whole)["000003.jsonl.gz"]).splitlines()
    assert list(map(json.loads, lines)) == play.Match(UKEIRE, 5).play(3)
    assert "with the seed 5, not 0" in arena(cli, UKEIRE, grown, 4, status=1)[1]
    assert "holds something else" in arena(cli, UKEIRE, tmp_path, 4, status=1)[1]
    (grown / "000001.jsonl.gz").write_bytes(stored(whole)["000001.jsonl.gz"][:-20])
    assert "000001.jsonl.gz is damaged" in arena(cli, UKEIRE, grown, 4, "--seed", 5, status=1)[1]


@pytest.mark.parametrize(
    ("habit", "fault"),
    [
        ("crashes", "ended with status 1, after writing 'out of tiles'"),
        ("hangs", "gave no answer in 2 s"),
        ("cheats", 'answered {"type": "hora"}, which is not legal'),
        ("fumbles", "which is not legal"),
        ("babbles", "which is no action"),
    ],
)
def test_a_failing_bot_is_named_and_the_match_stops_or_goes_on(cli, tmp_path, habit, fault):
    players, out = [bot(habit, tmp_path), "ukeire", "ukeire"], tmp_path / "match"
    said = arena(cli, players, out, 1, "--timeout", 2, status=1)[1]
    assert f"error: game 0: {players[0]!r} in seat 0 " in said
    assert f"{fault}, at event " in said
    assert not stored(out)
    report, said = arena(cli, players, out, 1, "--timeout", 2, "--on-error", "keep")
    assert fault in said
    assert [row["faults"] for row in report.values()] == ["1", "0"]
    assert logs.read(out)["games"]["finished"].to_list() == [True]
    assert soon(lambda: all_have_ended(tmp_path))


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_no_bot_outlives_a_killed_arena(tmp_path, how):
    players = [bot("hangs", tmp_path), *UKEIRE]
    command = [sys.executable, "-m", "handtables", "arena", *players, "-o", tmp_path / "match"]
    with subprocess.Popen(command) as process:
        assert soon(lambda: len(list(tmp_path.glob("*.pid"))) >= 2)
        process.send_signal(how)
    assert soon(lambda: all_have_ended(tmp_path))


@pytest.mark.slow
def test_a_killed_match_goes_on_where_it_stopped(cli, tmp_path):
    out, whole = tmp_path / "match", tmp_path / "whole"
    command = [sys.executable, "-m", "handtables", "arena", *UKEIRE, "--games", "24", "-o", out]
    with subprocess.Popen(command) as process:
        assert soon(lambda: len(stored(out)) >= 3)
        process.kill()
    before = {file: file.stat().st_mtime_ns for file in out.glob("*.gz")}
    assert len(before) < 24
    assert arena(cli, UKEIRE, out, 24)[0] == arena(cli, UKEIRE, whole, 24)[0]
    assert stored(out) == stored(whole)
    assert all(file.stat().st_mtime_ns == time for file, time in before.items())


def test_our_bot_as_a_command_plays_as_it_does_built_in():
    command = shlex.join([sys.executable, "-m", "handtables", "bot", "--policy", "ukeire"])
    outside = play.Match([command, *UKEIRE]).play(0)
    assert outside[1:] == play.Match(["ukeire"] * 4).play(0)[1:]


@pytest.mark.parametrize(
    ("players", "cause"),
    [
        (["ukeire"] * 2, "three or four players"),
        (["ukiere", *UKEIRE], "'ukiere' is neither a command nor one of"),
        (["node 'bot.js", *UKEIRE], "No closing quotation"),
    ],
)
def test_bad_players_are_refused(players, cause):
    with pytest.raises(InputError, match=cause):
        play.Match(players)


def test_without_the_referee_the_error_says_how_to_install_it(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "riichienv", None)
    assert "pip install -e '.[arena]'" in arena(cli, UKEIRE, tmp_path, 1, status=1)[1]


def test_a_player_is_never_asked_with_no_events_and_sees_the_end():
    def ask(seat, seen, events):
        assert events
        seen += events
        seat.see(events)
        return seat.decide()

    for walls in range(12):
        seen = [[] for _ in range(4)]
        asks = [partial(ask, play.Seat(n, policy="ukeire"), own) for n, own in enumerate(seen)]
        referee.play(asks, walls << 40, pytest.fail)
        assert all("end_game" in own[-1] for own in seen)
