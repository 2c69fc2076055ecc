import csv
import json
import subprocess
import sys
from functools import cache

import numpy as np
import polars as pl
import pytest

from handtables import InputError, mahjong, play
from handtables.play.arena import referee
from handtables.play.arena.results import Standings, result_of
from tests.play.test_arena import soon


def passive(position, legal):
    return next((each for each in legal if each.get("tsumogiri")), legal[-1])


def first_discard(position, legal):
    """It wins, and else makes its lowest discard, from the hand if it can."""
    wins = [each for each in legal if each["type"] in ("hora", "none")]
    discards = [each for each in legal if each["type"] == "dahai"]
    return wins[0] if wins else min(discards, key=lambda each: (each["pai"], each["tsumogiri"]))


def first_discard_from_the_draw(position, legal):
    chosen = first_discard(position, legal)
    return twin if (twin := chosen | {"tsumogiri": True}) in legal else chosen


@cache
def thumb_against_ukeire(players=4, length="south"):
    return play.duel("thumb", "ukeire", 2, 5, players, length=length, workers=0)


@pytest.mark.parametrize(
    "pair",
    [
        ("thumb", "thumb"),
        ("handtables", "handtables:normal"),
        (first_discard_from_the_draw, first_discard),
    ],
)
def test_a_player_against_itself_gains_exactly_0(pair):
    result = play.duel(*pair, 1, length="east", workers=0)
    assert (result.gain, result.error, result.games, len(result.differences)) == (0, 0, 1, 0)
    assert "made the same moves" in str(result)


def test_a_function_that_never_wins_is_shown_to_be_worse_on_any_number_of_workers():
    def closure(position, legal):
        # A forked worker would hang here, since this process has used Polars.
        assert pl.DataFrame({"n": [1, 2]}).group_by("n").len().height == 2 or legal
        return passive(position, legal)

    closure(None, [{}])
    alone, shared = play.duel(passive, "ukeire", 3, workers=0), play.duel(closure, "ukeire", 3)
    assert (alone.gain, alone.error) == (shared.gain, shared.error)
    assert alone.gain < -3 * alone.error < 0
    assert "ukeire is shown to be better than passive" in str(alone)


@pytest.mark.parametrize(("players", "length"), [(4, "south"), (3, "east")])
def test_each_difference_is_a_position_that_can_be_advised(players, length):
    result = thumb_against_ukeire(players, length)
    rows = result.differences
    assert rows.select("game", "round_index", "actor").is_unique().all()
    assert result.gain == pytest.approx((rows["rank_b"] - rows["rank_a"]).sum() / players / 2)
    for row in rows.iter_rows(named=True):
        position = mahjong.position(**row["arguments"])
        advice = mahjong.advise(position, "quick", notes=False).fill_null("")
        moves = {f"{a} {t} ({c})".replace("()", "").strip() for a, t, c in advice[:, :3].rows()}
        assert (position.length, position.players) == (length, players)
        assert row["move_a"] != row["move_b"]
        assert {row["move_a"], row["move_b"]} - {"riichi", "north"} <= moves


def test_both_outcomes_are_those_of_a_plain_replay_on_the_same_walls():
    def replayed(row, challenges):
        """The seat's change of score, if thumb takes it over for this one round."""
        seats = [play.Seat(number, policy="ukeire") for number in range(4)]
        challenger, seen = play.Seat(row["actor"], policy="thumb"), []

        def ask(number, events):
            seats[number].see(events)
            if number == row["actor"]:
                challenger.see(events)
                seen.extend(event for event in events if "start_kyoku" in event)
                if challenges and len(seen) == row["round_index"] + 1:
                    return challenger.decide()
            return seats[number].decide()

        asks = [lambda events, number=number: ask(number, events) for number in range(4)]
        events = referee.play(asks, referee.walls_of(5, row["game"]), pytest.fail)
        scores = [event["scores"][row["actor"]] for event in events if "scores" in event]
        return scores[row["round_index"] + 1] - scores[row["round_index"]]

    rows = thumb_against_ukeire().differences.filter(pl.col("points_a") != pl.col("points_b"))
    assert len(rows) > 20
    for row in rows.gather_every(5).iter_rows(named=True):
        assert (replayed(row, True), replayed(row, False)) == (row["points_a"], row["points_b"])
    for side in "ab":
        signs = rows.group_by(f"outcome_{side}").agg(pl.col(f"points_{side}").sign().unique())
        assert {"win": [1], "deal_in": [-1]}.items() <= dict(signs.rows()).items()


def test_the_command_keeps_its_games_and_writes_positions_for_annotate(cli, tmp_path):
    def run(games, *more, **options):
        words = "duel", "thumb", "ukeire", "--seed", 5, "--games", games, "--format", "json"
        return cli(*words, *more, cwd=tmp_path, **options)

    wanted, out = thumb_against_ukeire(), tmp_path / "kept"
    assert json.loads(run(2).stdout)[0]["gain"] == wanted.gain
    assert list(tmp_path.iterdir()) == []
    run(1, "-o", out)
    again = run(2, "-o", out)
    assert json.loads(again.stdout)[0]["error"] == wanted.error
    assert "reusing 1 of 2 games" in again.stderr
    advised = cli("annotate", "advice", out / "differences.csv", "--effort", "quick").stdout
    for row, arguments in zip(
        csv.DictReader(advised.splitlines()), wanted.differences["arguments"], strict=True
    ):
        best = mahjong.advise(mahjong.position(**arguments), "quick", notes=False)
        assert float(row["best_value"]) == best["value"][0]
    (out / "000001.txt").write_bytes((out / "000000.txt").read_bytes())
    assert "is not game 1 of this duel" in run(2, "-o", out, status=1).stderr
    assert (
        "with the length south, not east" in run(2, "-o", out, "--length", "east", status=1).stderr
    )


def test_a_command_cannot_duel():
    with pytest.raises(InputError, match="cannot be rewound"):
        play.duel("node bot.js", "thumb", 1)


@pytest.mark.slow
def test_a_killed_duel_goes_on_with_no_folder_named(cli, tmp_path):
    words = "duel", "thumb", "ukeire", "--games", "12", "--length", "east"
    with subprocess.Popen([sys.executable, "-m", "handtables", *words], cwd=tmp_path) as process:
        assert soon(lambda: len(list(tmp_path.glob("*/0*.txt"))) >= 2)
        process.kill()
    done = cli(*words, cwd=tmp_path)
    assert "reusing" in done.stderr
    assert done.stdout == f"{play.duel('thumb', 'ukeire', 12, length='east')}\n"


@pytest.mark.slow
def test_its_error_is_the_spread_over_seeds_and_its_gain_is_that_of_a_match():
    duels = [play.duel(passive, "ukeire", 4, seed, length="east", workers=0) for seed in range(30)]
    gains, errors = np.array([(each.gain, each.error) for each in duels]).T
    assert 0.7 < gains.std(ddof=1) / np.sqrt(np.square(errors).mean()) < 1.4
    match = play.Match([passive, *["ukeire"] * 3], length="east")
    lead, error = Standings([result_of(match.play(n)) for n in range(200)], 4).lead(
        "passive", "ukeire"
    )
    # Each of the three loses a third of what the one gains.
    assert gains.mean() == pytest.approx(
        0.75 * lead, abs=3 * np.hypot(0.75 * error, gains.std() / 30**0.5)
    )
