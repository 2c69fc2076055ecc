from functools import cache
from math import log, prod

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from handtables import InputError, charts, logs, mahjong, play
from handtables.advice.opponents.measures import WAIT_WEIGHTS
from handtables.advice.opponents.waits import SIGNS
from handtables.game.position import SIDES, hand_of
from handtables.mahjong.models import model_in
from handtables.tiles.hand import mpsz, read_kinds
from handtables.tiles.rules import TILE_NAMES
from tests.promises.views import seen_from

HAND = "23577m2468p45788s"


def against(river, hand=HAND, **more):
    rows = mahjong.danger(mahjong.position(hand, across=river, **more)).filter(opponent="across")
    return {row["tile"]: row for row in rows.to_dicts()}


@cache
def games(players, count, player="thumb"):
    return [play.Match([player] * players, seed=27).play(number) for number in range(count)]


def discards(events):
    """Each position before a discard, with the waits on which each opponent could win."""
    waits, rows = {}, iter(logs.read(events)["positions"].to_dicts())
    for own in (own for own in logs.decisions(events) if own.action["type"] == "dahai"):
        players, at = own.position.players, next(rows)
        others = ((own.round, (own.seat + place) % players) for place in range(1, players))
        yield own.position, [waits.get(key, ()) for key in others]
        waits[own.round, own.seat] = () if at["furiten"] else read_kinds(at["waits"])


@pytest.mark.parametrize(
    "played",
    [(4, 2), *(pytest.param((n, 40, "handtables:quick"), marks=pytest.mark.slow) for n in (4, 3))],
    ids=str,
)
def test_no_real_wait_is_given_0_and_riichi_is_foreseen(played):
    pairs = []
    for position, waits in (pair for events in games(*played) for pair in discards(events)):
        rows = mahjong.danger(position)
        chances = rows["deal_in"].to_numpy().reshape(-1, 34)
        for at, own in enumerate(waits):
            # A hand that has let a winning tile go by cannot win on a discard for now.
            is_blocked = any("passed since" in rows["reason"][34 * at + k] for k in own)
            assert is_blocked or all(chances[at, list(own)] > 0), position
            if rows["ready"][34 * at] == 1:
                pairs += [(p, kind in own) for kind, p in enumerate(chances[at]) if p > 0]
    predicted, rate = np.mean(pairs, 0)
    loss = -np.mean([log(p if is_wait else 1 - p) for p, is_wait in pairs])
    assert predicted == pytest.approx(rate, rel=0.15)
    assert loss < -(rate * log(rate) + (1 - rate) * log(1 - rate))


@pytest.mark.parametrize("players", [4, 3])
def test_no_answer_changes_when_hidden_tiles_are_shown(players):
    events, (shown, hidden) = games(players, 2)[0][:400], (play.Seat(1), play.Seat(1))
    for number, pair in enumerate(zip(events, seen_from(1, events), strict=True)):
        shown.see(pair[0])
        hidden.see(pair[1])
        if number % 7 == 1:
            assert_frame_equal(mahjong.danger(shown.position), mahjong.danger(hidden.position))


def test_the_rows_and_their_product():
    rows = mahjong.danger(mahjong.position("2468p45788s1134z9m", players=3, left="1z [555z]"))
    assert rows.columns == ["opponent", "tile", "ready", "if_ready", "deal_in", "points", "reason"]
    assert rows["opponent", "tile"].rows() == [(s, t) for s in SIDES[3] for t in TILE_NAMES]
    assert rows["deal_in"].equals((rows["ready"] * rows["if_ready"]).alias("deal_in"))
    assert rows.filter(tile="5m")["deal_in", "reason"].unique().row(0) == (0, "not in this game")


def test_reasons_are_in_players_words_and_order_the_chances():
    found = against("1z 9m 2p_ 4s* 6m", right="2z 2z 1p 9p 3z", seen="777p1s666z", indicators="2m")
    reasons = {
        "4s": "in their river",
        "1s": "suji of the riichi tile",
        "3m": "suji; dora",
        "9s": "not suji",
        "6m": "in their river",
        "5p": "one-chance",
        "8p": "one-chance",
        "6z": "an honour, one unseen",
    }
    assert {tile: found[tile]["reason"] for tile in reasons} == reasons
    order = [found[tile]["deal_in"] for tile in ("4s", "6z", "1s", "8p", "5s")]
    assert order == sorted(order)
    assert against("2p*")["5p"]["reason"] == "half suji"
    assert order[0] == 0 < order[1]
    assert found["3m"]["points"] > found["5m"]["points"] > 3000
    assert against("1z 4s* 9m", left="9p 2z 3z")["3z"]["reason"] == "passed since the riichi"


def test_the_last_honour_is_safe_only_where_thirteen_orphans_cannot_be():
    hand = "2357m2468p4578s77z"
    assert 0 < against("4s*", hand, seen="77z")["7z"]["deal_in"] < 0.001
    assert against("4s*", hand, seen="77z")["7z"]["reason"] == "the last honour"
    assert against("4s*", hand, seen="111177z")["7z"]["deal_in"] == 0
    assert against("4s [123p]", hand, seen="77z")["7z"]["deal_in"] == 0


def test_melds_make_a_hand_likelier_to_be_ready_and_show_a_flush():
    river = "3m 7s 5m 2s 8m 6s 1z "
    hands = [
        against(river + melds) for melds in ("", "[123p]", "[123p] [777p]", "[123p] [777p] [222z]")
    ]
    ready = [own["1m"]["ready"] for own in hands]
    assert ready == sorted(ready)
    assert hands[2]["4m"]["reason"] == "outside a flush"
    assert hands[2]["5p"]["deal_in"] > 2 * hands[2]["4m"]["deal_in"] > 0


def test_counting_by_hand_gives_the_chance_against_four_melds():
    """Only a single wait is left, so a tile's chance is its weighted share of the unseen ones."""
    melds, hand = "[555z] [123m] [456p] [789s]", "1199m1199p1199s12z"
    found, weights = (
        against(f"7z 7z 7z 7z {melds}", hand),
        model_in(None).measured[4][WAIT_WEIGHTS][1],
    )
    weight = dict(zip((sign.name for sign in SIGNS), weights, strict=True))
    in_sight = ("pair or single of a tile in sight", "single of a tile twice in sight")
    ratios = {"3z": 4 * weight["single honour"], "2m": 3 * weight[in_sight[0]]}
    ratios["1p"] = 2 * weight["single terminal"] * prod(map(weight.get, in_sight))
    for tile, ratio in ratios.items():
        assert found[tile]["if_ready"] / found["5m"]["if_ready"] == pytest.approx(ratio / 4)


def test_the_command_lists_the_held_tiles_safest_first_with_their_total(cli):
    options = {"across": "1z 9m 2p_ 4s*", "left": "1p 1s 2z 6z [555z]"}
    words = [word for name, text in options.items() for word in (f"--{name}", text)]
    shown = pl.read_csv(cli("danger", HAND, *words, "--format", "csv").stdout.encode())
    rows = mahjong.danger(mahjong.position(HAND, **options)).join(shown, "tile", "semi")
    totals = rows.group_by("tile").agg(total=1 - (1 - pl.col("deal_in")).product())
    assert_frame_equal(shown["tile", "total"], totals, check_row_order=False)
    assert shown["total"].is_sorted()
    assert len(shown) == len(set(read_kinds(HAND)))
    assert "across" in cli("danger", HAND, "--across", "1z 8z", status=1).stderr
    with pytest.raises(InputError, match="position must come from"):
        mahjong.danger(HAND)


def test_the_chart_has_a_bar_for_each_tile_and_opponent():
    position = mahjong.position(HAND, across="1z 9m 2p_ 4s*")
    heights = [bar.get_height() for bar in charts.danger(position).axes[0].patches]
    assert heights == pytest.approx(mahjong.danger(position)["deal_in"].to_list())


@pytest.mark.parametrize("players", [4, 3])
def test_the_macro_agrees_with_danger(connection, players):
    told = []
    for position, _ in list(discards(games(players, 2)[0]))[::4]:
        river, hand = position.right, hand_of(position)
        if "*" in river and "[" not in river and "(" not in river:
            rows = mahjong.danger(position).filter(opponent="right")
            passed = "".join(rows.filter(reason="passed since the riichi")["tile"])
            lying = "".join(tile[:2] for tile in river.split() if "^" not in tile)
            seen = list(hand.concealed + hand.outside)
            for kind in read_kinds(lying + position.indicators):
                seen.remove(kind)
            told += [
                (*row, river, mpsz(seen), passed, position.indicators)
                for row in rows["tile", "deal_in"].rows()
            ]
    names = ["tile", "wanted", "river", "seen", "passed", "indicators"]
    asked = pl.DataFrame(told, names, orient="row")  # noqa: F841
    call = f"deal_in_chance(tile, river, seen, passed, indicators, {players})"
    found, wanted = zip(
        *connection.sql(f"SELECT {call}, wanted FROM asked").fetchall(), strict=True
    )
    assert len(found) > 100
    assert found == pytest.approx(wanted)


def test_the_macro_takes_the_last_tile_for_the_riichi_and_refuses_bad_text(sql, cli):
    asked = "SELECT deal_in_chance('1s', ?)"
    assert sql(asked, "1z9m 2P 4s") == sql(asked, "1z 9m 2p 4s*") != sql(asked, "1z 9m* 2p 4s")
    assert sql(asked, None) is None
    causes = {"'12m', '1z'": "not one tile", "'1m', '1x'": "not mpsz", "'1m', '11111z'": "five 1z"}
    causes |= {"'1m', '1z* 2z*'": "two riichi", "'1m', '1z', players := 5": "3 or 4"}
    for arguments, cause in causes.items():
        assert cause in cli("query", f"SELECT deal_in_chance({arguments})", status=1).stderr
