import csv
import json

import numpy as np
import pytest

from handtables import InputError, logs, mahjong, play
from handtables.advice.placement import read_placement
from handtables.advice.ranks import mean_rank, mean_weighted_rank
from tests.conftest import ROOT
from tests.play.test_bot import deal

LADDER = [90, 45, 0, -135]
# A win is safe in third place. Second takes a riichi, and a deal-in drops the seat to last.
HAND, THIRD = "123m456p23789s99m", {"round": "S4", "scores": [41000, 18000, 23500, 17500]}
OFFER = THIRD | {"offered": "1s", "offered_by": "across", "turn": 5, "indicators": "3z"}


@pytest.mark.parametrize("worths", [LADDER, [1, 0, 0, 0], [30, 0, -60]])
def test_a_places_chance_is_that_of_noisy_scores_with_those_odds(worths):
    random, placement, players = np.random.default_rng(1), read_placement(worths), len(worths)
    leads = np.array([0, 1.2, -0.4, 0.3])[:players]
    noise = random.gumbel(size=(200_000, players))
    scores = leads + np.concatenate([noise, -noise])
    places = (scores > scores[:, :1]).sum(1)
    odds = np.exp(leads[1:])
    assert mean_rank(players, odds) == pytest.approx(places.mean() + 1, abs=0.005)
    worth = placement.worth_of(mean_weighted_rank(players, odds, placement.record))
    assert worth == pytest.approx(np.take(worths, places).mean(), abs=0.003 * np.ptp(worths))


def test_even_steps_are_the_mean_rank():
    position = mahjong.position("23577m2468p45788s", round="S2", scores=THIRD["scores"])
    plain, even = mahjong.advise(position), mahjong.advise(position, placement=[30, 10, -10, -30])
    assert even.columns == [*plain.columns, "placement"]
    assert even["tile"].equals(plain["tile"])
    assert even["placement"].to_numpy() == pytest.approx(
        50 - 20 * plain["rank"].to_numpy(), abs=1e-3
    )


def test_a_player_who_fears_last_place_takes_a_win_that_one_who_wants_second_lets_go():
    position = mahjong.position(HAND, **OFFER)
    careful, bold = (mahjong.advise(position, placement=each) for each in ("0,0,0,-1", "1 1 0 0"))
    assert careful["action", "placement", "rank"].row(0) == ("win", 0, 3)
    assert (bold["action"][0], "the place is worth" in bold["note"][0]) == ("pass", True)
    assert "is worth 0.00, against -" in mahjong.advise(position, placement=LADDER)["note"][0]
    assert mahjong.advise(position).columns[-1] == "note"


def test_a_rank_too_small_to_print_does_not_outweigh_thousands_of_points():
    gaps = []
    for lead in range(60_000, 90_000, 5000):
        rest = (100_000 - lead) // 3
        told = {"round": "S3", "scores": [rest, lead, rest, rest], "indicators": "1m8s"}
        rows = mahjong.advise(mahjong.position(f"{HAND}1z", across="9p 2z 4z*", **told))
        best = rows.row(0, named=True)
        gaps += [
            (row["rank"] - best["rank"], row["value"] - best["value"])
            for row in rows.rows(named=True)
        ]
    assert any(rank < 0 for rank, _ in gaps)
    assert not any(rank < 0.0005 and points > 1000 for rank, points in gaps)


@pytest.mark.parametrize(
    "text", ["90,45,0,-135", " +90 / +45 / 0 / \N{MINUS SIGN}135", "[90, 45, 0, -135.0]"]
)
def test_it_is_read_as_people_write_it(text):
    assert read_placement(text) == read_placement(LADDER)


@pytest.mark.parametrize(
    ("placement", "scores", "cause"),
    [
        ("90,45", THIRD["scores"], "a number for each place"),
        ("90,45,nan,0", THIRD["scores"], "a number for each place"),
        (7, THIRD["scores"], "a number for each place"),
        ({1: 9, 2: 4, 3: 0, 4: -9}, THIRD["scores"], "a number for each place"),
        ([5e-324, 0, 0, 0], THIRD["scores"], "must fall from the first place"),
        ("1,2,3,4", THIRD["scores"], "must fall from the first place"),
        ("90,0,-90", THIRD["scores"], "3 places, for 4 players"),
        (LADDER, None, "needs the scores"),
    ],
)
def test_a_bad_one_is_refused(placement, scores, cause):
    with pytest.raises(InputError, match=cause):
        mahjong.advise(mahjong.position(HAND, scores=scores), placement=placement)


def test_each_command_takes_it(cli, tmp_path):
    option, scores = ("--placement", "1,1,0,0"), "41000 18000 23500 17500"
    wanted = mahjong.advise(mahjong.position(HAND, **OFFER), placement=option[1])["placement"][0]
    told = OFFER | {"scores": scores}
    words = [
        word for name, value in told.items() for word in (f"--{name.replace('_', '-')}", value)
    ]
    assert (
        json.loads(cli("advise", HAND, *words, *option, "--format", "json").stdout)[0]["placement"]
        == wanted
    )
    assert f"{wanted:.4f}" in cli("advise", HAND, *words, *option).stdout
    text = f"hand,{','.join(told)}\n{HAND},{','.join(map(str, told.values()))}\n{HAND},,,,,,\n"
    said = cli("annotate", "advice", *option, "--on-error", "keep", input=text).stdout
    good, bad = csv.DictReader(said.splitlines())
    assert (float(good["best_placement"]), "needs a score" in bad["error"]) == (wanted, True)

    game = ROOT / "docs/self-play.xml"
    page = cli("logs", "review", game, "--effort", "quick", *option, "-o", "-").stdout
    assert "with the places worth 1,1,0,0" in page and "<th>Placement" in page
    plain, weighted = (
        logs.reviews(game, effort="quick", placement=each) for each in (None, "1,0,0,0")
    )
    assert plain["placement"].is_null().all() and weighted["best_placement"].is_between(0, 1).all()
    assert not plain["best_tile"].equals(weighted["best_tile"])

    lines = json.dumps(deal("234m567p34588s67s", "8s"))
    assert "hora" in cli("bot", 0, *option, input=lines).stdout
    assert cli("bot", 0, "--placement", "1,0,0", input=lines, status=1).stdout == ""
    with pytest.raises(InputError, match="placement is for the policy handtables"):
        play.Seat(0, policy="thumb", placement=LADDER)
