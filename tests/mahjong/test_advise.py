from concurrent.futures import ThreadPoolExecutor
from itertools import islice, product

import polars as pl
import pytest

import handtables
from handtables import InputError, charts, logs, mahjong, play
from handtables.advice.weighing import EFFORTS
from tests.logs.games import SEEDS, game

RIICHI = "1z 9m 2p_ 7z 6z 8m 4s*"
ACTIONS = {
    "dahai": "discard",
    "reach": "riichi",
    "hora": "win",
    "none": "pass",
    "ryukyoku": "abort",
}
ACTIONS |= dict.fromkeys(("daiminkan", "kakan", "ankan"), "kan") | {"kita": "north"}


def advice(hand, **told):
    return mahjong.advise(mahjong.position(hand, **{"indicators": "3z"} | told))


def best(hand, **told):
    return advice(hand, **told).row(0)[:2]


def test_verdicts_that_any_strong_player_would_give():
    assert best("234m567p3478s11s9s1z") == ("riichi", "1z")
    assert best("234m567p345789s11z")[0] == "win"
    assert best("2358m3479p55789s3z", turn=2)[1] == "3z"
    # A far hand folds with the safe tile, even from a pair; a good ready one goes on.
    assert best("1357m2446p34489s2z", across=RIICHI) == ("discard", "4s")
    assert best("340m067p3478s11s9s9p", across=RIICHI)[1] == "9p"
    assert best("23m11456p789s255z", offered="5z", indicators="9p")[0] == "pon"
    assert best("123m456p7899s23s1z", offered="1s", turn=4)[0] == "pass"
    assert best("123m456p7899s23s1z", offered="1s", wall=3, turn=17)[0] == "chi"
    assert best("123456p789s1155z4z", players=3)[0] == "north"
    assert best("159m159p1258s1235z", turn=1)[0] == "abort"
    assert best("159m159p1259s1235z", turn=1, seat="E")[0] == "discard"


def test_in_the_last_hand_it_declines_a_win_that_fixes_last_place():
    told = {"round": "S4", "offered": "1s", "offered_by": "across", "turn": 5}
    hand, behind, ahead = (
        "123m456p23789s99m",
        [36000, 16000, 23500, 24500],
        [36000, 23000, 23500, 17500],
    )
    found = advice(hand, scores=behind, **told)
    assert found["action"][0] == "pass"
    assert found.filter(action="win")["rank"].item() == 4 > found["rank"][0]
    assert found["note"][0].startswith("Lets the win go, which makes it furiten until")
    assert found["note"][0].endswith("against 4.00 after the win.")
    assert advice(hand, scores=ahead, **told).select("action", "rank").row(0) == ("win", 2)


def test_a_note_says_what_the_action_does():
    def note(hand, tile, **told):
        return advice(hand, **told).filter(action="discard", tile=tile)["note"].item()

    assert note("111m234p567s23s99p1z", "1z").startswith(
        "Puts off riichi, ready on 14s with 8 live, no yaku"
    )
    assert "yaku" not in note("123m456p789s23s99p1z", "1z")
    assert note("123m456p789s23s99p1z", "2s").startswith("Goes back to 1-shanten")
    assert note("1357m2446p34489s2z", "4s", across=RIICHI).startswith(
        "Folds; 4s is safe (across: in"
    )
    assert not note("1357m2446p34489s2z", "5m", across=RIICHI).startswith("Folds")


def test_a_note_says_that_a_win_is_let_go_and_promises_no_tile_after_the_last():
    late = dict(advice("234m567p23478s55s", offered="9s", wall=6)["action", "note"].rows())
    assert late["chi"].startswith("Lets the win go, and with") and "it is worth" in late["win"]
    last = advice("234m567p13s555s11z", offered="2s", wall=0).filter(action="pass")
    assert last["note"].item().startswith("Lets the win go, and stays ready, for the payment")


def test_a_note_gives_the_fact_behind_the_figures():
    def reason(hand, tile, **told):
        rows = advice(hand, **told).filter(action="discard", tile=tile)
        return rows["note"].item().rpartition("; ")[2]

    assert reason("234m567p3478s11s9s1z", "7s") == "riichi on 1z is ready now."
    assert "waits on 8 live tiles, against 4" in reason("12399m567p346s111z", "3s", turn=12)
    assert "keeps the dora 9m" in reason("1359m2478p23589s1z", "9m", indicators="8m8m", turn=2)


def test_a_note_names_no_gap_that_rounds_to_nothing():
    decisions = islice(logs.decisions(game(*SEEDS[0]), 1), 0, None, 2)
    notes = pl.concat(mahjong.advise(own.position, "quick")["note"] for own in decisions)
    assert notes.str.contains("00 (more|less)").any()
    assert not notes.str.contains(" -?0 (more|less)").any()


def test_ura_dora_count_though_no_indicator_is_given():
    told, untold = (advice("111m234p567s23s99p1z", indicators=own) for own in ("3z", ""))
    assert untold["score"][0] == pytest.approx(told["score"][0], rel=0.02)


def test_furiten_and_yaku_count():
    hand = "234m567p3478s11s9s1z"
    wins = [advice(hand, river=river).filter(action="riichi")["win"][0] for river in ("9p", "2s")]
    assert wins[1] < 0.8 * wins[0]
    assert advice("567p3478s11s9s1z [234m]").filter(tile="1z")["win"].item() < 0.1


@pytest.mark.parametrize("key", [SEEDS[4], SEEDS[5]], ids=str)
def test_every_legal_action_has_a_row_with_possible_figures(key):
    every = list(logs.decisions(game(*key)))
    rare = [
        own for own in every if {a["type"] for a in own.legal} - {"dahai", "none", "chi", "pon"}
    ]
    for own in rare[::3] + every[::25]:
        found = mahjong.advise(own.position, "quick")
        actions = {ACTIONS.get(action["type"], action["type"]) for action in own.legal}
        assert set(found["action"]) in (actions, {"riichi"}), own.position
        assert found.select("action", "tile", "consumed").is_unique().all()
        # 1,600 points count as a thousandth of a rank.
        assert ((found["rank"] - found["value"] / 1_600_000).diff().drop_nulls() > -3e-6).all()
        assert found["rank"].is_between(1, key[0]).all()
        assert (found["win"] + found["deal_in"] < 1.001).all(), own.position
        assert (found["risk"] <= found["deal_in"]).all()
        assert found["value"].is_finite().all()


def test_the_answer_repeats_on_any_thread_and_at_each_effort():
    positions = [mahjong.position(own) for own in ("147m258p369s12345z", "3466m345p3345677s")] * 2
    for effort in EFFORTS:
        with ThreadPoolExecutor(2) as pool:
            found = list(pool.map(mahjong.advise, positions, [effort] * 4))
        assert [own.rows() for own in found[:2]] == [own.rows() for own in found[2:]]
        assert all(
            own["value"].is_sorted(descending=True) and own["rank"].is_null().all() for own in found
        )
    with pytest.raises(InputError, match="quick or normal or deep"):
        mahjong.advise(positions[0], "fast")


def test_a_seat_plays_the_first_row():
    met = set()
    for seat, event in product(map(play.Seat, range(2)), game(*SEEDS[0])):
        seat.see(event)
        if len(seat.legal) > 1:
            action, rows = seat.decide(), mahjong.advise(seat.position, notes=False)
            wanted, tile = rows.row(0)[:2]
            # Once it has called riichi, what is left to do is the discard.
            wanted = "discard" if seat.position.declares else wanted
            assert ACTIONS.get(action["type"], action["type"]) == wanted
            assert "pai" not in action or mahjong.convert([action["pai"]], "mpsz") == tile
            assert rows["note"].is_null().all()
            met.add(wanted)
    assert met >= {"discard", "riichi", "pass", "win"}


def test_a_discards_risk_is_its_danger_and_a_round_that_is_over_has_none():
    told = {"across": RIICHI, "left": "9s 8p [555z]", "indicators": "3z"}
    position = mahjong.position("1357m2446p34489s2z", **told)
    total = 1 - (1 - pl.col("deal_in")).product()
    danger = dict(mahjong.danger(position).group_by("tile").agg(total=total).rows())
    for tile, risk in mahjong.advise(position)["tile", "risk"].rows():
        assert risk == pytest.approx(danger[tile], rel=1e-5)
    over = mahjong.advise(mahjong.position("1357m2446p34489s2z", over=True, **told))
    assert over["action", "win", "note"].rows() == [("pass", 0, "The round is over.")]


def test_the_command_and_annotate_give_the_same_best_action(cli):
    hand, wanted = "23577m2468p45788s", advice("23577m2468p45788s", across=RIICHI, seat="W")
    shown = cli(
        "advise", hand, "--across", RIICHI, "--indicator", "3z", "--seat", "W", "--format", "csv"
    )
    assert pl.read_csv(shown.stdout.encode())["tile", "value", "note"].equals(
        wanted["tile", "value", "note"]
    )
    text = f"hand,across,indicators,seat,turn\n{hand},{RIICHI},3z,W,\n{hand},{RIICHI},3z,W,1\n"
    rows = pl.read_csv(cli("annotate", "advice", "--on-error", "keep", input=text).stdout.encode())
    assert rows["best_tile", "best_value"].row(0) == wanted["tile", "value"].row(0)
    assert "across has 7 discards" in rows["error"][1]


def test_the_two_tables_say_what_the_books_agree_on():
    riichi, push = (
        handtables.scan(f"mahjong_{name}").filter(players=4, dealer=False).collect()
        for name in ("riichi_or_dama", "push_or_fold")
    )
    assert riichi.filter(pl.col("han") < 4, pl.col("turn") < 13, threat="none", live=8)[
        "riichi"
    ].all()
    dear = riichi.filter(wait="middle", han=6)
    assert not dear.filter(threat="none")["riichi"].any()
    assert not dear.filter(pl.col("turn") > 6, threat="riichi")["riichi"].any()
    assert push.filter(pl.col("han") > 1, pl.col("turn") < 12, threat="riichi", live=8, risk=10)[
        "push"
    ].all()
    poor = push.filter(threat="dealer's riichi", live=2, han=1, open=True, risk=15)
    assert not poor.filter(pl.col("turn") < 14)["push"].any()
    # People lose 1,124 by this fold. The manual says that the tables lose up to a sixth more.
    assert 1 < push.filter(threat="riichi", turn=8)["fold_value"].mean() / -1124 < 1.17
    line = charts.riichi_or_dama(live=8).axes[0].lines[0]
    own = riichi.filter(threat="none", live=8, han=0)
    assert line.get_ydata().tolist() == (own["riichi_value"] - own["dama_value"]).to_list()
    assert len(charts.push_or_fold().axes[0].lines) > 5
