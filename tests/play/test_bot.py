import json
import subprocess
import sys
from functools import cache

import pytest

from handtables import InputError, mahjong, play
from handtables.play.bot import LONGEST_LINE

NONE = {"type": "none"}


def deal(hand, drawn):
    hands = [mahjong.convert(hand, "mjai"), *[["?"] * 13] * 3]
    return [
        {"type": "start_kyoku", "oya": 0, "dora_marker": "9m", "tehais": hands},
        {"type": "tsumo", "actor": 0, "pai": drawn},
    ]


def answers(cli, lines, *more, **options):
    text = "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines)
    done = cli("bot", *(more or [0]), input=text, **options)
    assert len(done.stdout.splitlines()) == len(lines)
    return list(map(json.loads, done.stdout.splitlines())), done.stderr


@cache
def game(players):
    return play.Match(["ukeire"] * players, seed=3).play(0)


@pytest.mark.parametrize("players", [4, 3])
def test_one_event_a_line_with_all_hands_shown_gets_the_moves_of_the_game(cli, players):
    events = game(players)
    found, _ = answers(cli, events, 1, "--policy", "ukeire")
    moves = ("dahai", "reach", "hora", "kita")
    played = [own for own in events if own.get("actor") == 1 and own["type"] in moves]
    taken = [own for own in found if own != NONE]
    assert [own["type"] for own in taken] == [own["type"] for own in played]
    discards = [[own for own in some if own["type"] == "dahai"] for some in (taken, played)]
    assert discards[0] == discards[1]


@pytest.mark.parametrize("policy", ["handtables", "ukeire"])
def test_riichi_takes_two_exchanges_and_an_aside_repeats_no_answer(cli, policy):
    reach = {"type": "reach", "actor": 0}
    lines = [deal("234m567p3478s11s1z", "9s"), {"type": "dora", "dora_marker": "9p"}, reach]
    found, _ = answers(cli, lines, 0, "--policy", policy)
    assert found == [reach, NONE, {"type": "dahai", "actor": 0, "pai": "E", "tsumogiri": False}]


def test_a_bad_line_is_named_and_answered_and_changes_nothing(cli):
    start, draw = deal("234m567p34588s67s", "8s")
    bad = [
        "{",
        draw | {"pai": "0x"},
        "7",
        "x" * (LONGEST_LINE + 9),
        {"type": "start_game", "id": 7},
    ]
    found, said = answers(cli, [{"type": "hello"}, "", start, *bad, draw], status=1)
    assert [own["type"] for own in found] == ["join", *["none"] * 7, "hora"]
    assert [line.split(":")[1] for line in said.splitlines()] == [f" line {n}" for n in range(4, 9)]
    assert "pai is '0x'" in said


def test_each_answer_comes_before_the_next_line():
    command, pipe = [sys.executable, "-m", "handtables", "bot", "0"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1) as process:
        for event, wanted in zip(deal("234m567p34588s67s", "8s"), ("none", "hora"), strict=True):
            print(json.dumps(event), file=process.stdin)
            assert json.loads(process.stdout.readline())["type"] == wanted


def test_ukeire_keeps_the_widest_hand_and_solitaire_the_most_valuable():
    hand, chosen = "23577m2468p45788s", {}
    for policy in ("ukeire", "solitaire"):
        seat = play.Seat(0, policy=policy)
        assert seat.decide() == NONE
        seat.see(deal("2357m2468p45788s", "7m"))
        chosen[policy] = seat.decide()["pai"]
    assert chosen["ukeire"] == mahjong.analyze([hand], seen="9m")["best_discard"][0]
    scores = mahjong.expected_scores(hand, indicators="9m", seat="E", upgrades=0).filter(turn=1)
    assert chosen["solitaire"] == scores.sort("score")["discard"][-1]


def test_an_unknown_policy_is_refused():
    with pytest.raises(InputError, match="Nearest: ukeire"):
        play.Seat(0, policy="ukiere")


@pytest.mark.slow
@pytest.mark.parametrize("players", [4, 3])
@pytest.mark.parametrize(
    ("policy", "games"), [("ukeire", 100), ("solitaire", 1), ("thumb", 10), ("handtables", 4)]
)
def test_the_referee_takes_every_move(policy, games, players):
    """It would raise. The others are `ukeire`, and are checked too."""
    match = play.Match([policy, *["ukeire"] * (players - 1)], seed=games)
    assert all(match.play(number)[-1]["type"] == "end_game" for number in range(games))
