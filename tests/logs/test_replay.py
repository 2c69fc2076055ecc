"""Self-play in every format and dialect, against a plain replay and other scorers."""

import json
import re
from functools import cache
from urllib.parse import quote

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from generators.log_writers import mjai_text, tenhou_json, tenhou_xml
from handtables import logs, mahjong
from handtables.logs.formats.tenhou_xml import ANY_LOOSE_TURN
from tests.logs import oracle
from tests.logs.games import NAMES, SCRIPTED, SEEDS, changed, game, read

GAMES = [*(pytest.param(own, id=str(own)) for own in SEEDS), pytest.param(None, id="scripted")]
PLAY = ["rounds", "round_seats", "wins", "positions", "calls", "threats"]


def events_of(key):
    return game(*key) if key else SCRIPTED


@cache
def tables_of(key):
    return read(mjai_text(events_of(key)))


def assert_same(found, wanted, names=PLAY):
    for name in names:
        assert_frame_equal(found[name], wanted[name])


@pytest.mark.parametrize("key", GAMES)
def test_positions_are_those_of_a_plain_replay(key):
    wanted = oracle.rows(events_of(key), "positions")
    found = tables_of(key)["positions"].select(*wanted[0]).to_dicts()
    assert next(((a, b) for a, b in zip(found, wanted, strict=True) if a != b), None) is None


@pytest.mark.parametrize("key", GAMES)
@pytest.mark.parametrize("write", [tenhou_xml, tenhou_json])
def test_tenhous_formats_give_the_same_tables_and_their_own_yaku_are_the_scorers(key, write):
    found, wanted = read(write(events_of(key), NAMES)), tables_of(key)
    assert_same(found, wanted)
    assert found["seats"]["name"].to_list() == NAMES[: len(found["seats"])]
    assert_frame_equal(*(own["seats"].drop("name", "rating") for own in (found, wanted)))
    told = found["games"].select("room", "rules", "finished", "length", "view").row(0)
    assert told == ("phoenix", "tenhou", True, "south", None)


@pytest.mark.parametrize("key", GAMES)
def test_wins_have_the_value_that_another_scorer_gives_and_the_scores_add_up(key):
    found, told = tables_of(key), [e["meta"] for e in events_of(key) if e["type"] == "hora"]
    assert found["wins"].select("han", "points").rows() == [(m["han"], m["points"]) for m in told]
    assert found["wins"]["agrees"].all()
    starts = found["round_seats"].group_by("round").agg(pl.col("score").sum())
    on_table = starts.join(found["rounds"], "round").select(
        pl.col("score") + 1000 * pl.col("sticks")
    )
    assert set(on_table["score"]) == {found["seats"]["final_score"].sum()}


def test_the_games_hold_every_ending_but_four_winds():
    endings = {ending for key in SEEDS for ending in tables_of(key)["rounds"]["ending"]}
    assert len(endings) == 8


def test_every_position_is_one_that_the_other_functions_take():
    at = tables_of(SEEDS[4])["positions"].drop_nulls("drawn")
    found = mahjong.analyze(at["hand"], 4, at["seen"] + at["indicators"], river=at["river"])
    assert found["ukeire"].to_list() == at["best_ukeire"].to_list()


def mortal(event):
    """No reasons. With three players, a dummy fourth seat."""
    event.pop("reason", None)
    event["type"] = event["type"].replace("kita", "nukidora")
    for key, dummy in (("scores", 0), ("deltas", 0), ("tehais", ["?"] * 13)):
        if len(event.get(key, ())) == 3:
            event[key] = [*event[key], dummy]
    return [event | {"comment": {"type": "nothing", "q": [0.5] * 40}}]


def original(event):
    event.pop("kyotaku", None)
    event.pop("scores", None)
    if "ura_markers" in event:
        event["uradora_markers"] = event.pop("ura_markers")
    if event["type"] == "reach_accepted":
        event["deltas"] = [-1000 * (seat == event["actor"]) for seat in range(4)]
    return [event, {"type": "none"}]


@pytest.mark.parametrize("key", SEEDS, ids=str)
@pytest.mark.parametrize("dialect", [mortal, original])
def test_mjais_dialects_give_the_same_tables(key, dialect):
    assert_same(read(mjai_text(changed(game(*key), dialect))), tables_of(key), [*PLAY, "seats"])


def test_the_oldest_mjai_logs_lack_much_that_can_be_worked_out():
    def oldest(event):
        if event["type"] != "start_kyoku":
            return [{k: v for k, v in event.items() if k not in ("tsumogiri", "deltas")}]
        deals = [{"type": "haipai", "actor": n, "pais": p} for n, p in enumerate(event["tehais"])]
        return [{key: event[key] for key in ("type", "oya", "dora_marker")}, *deals]

    found, wanted = read(mjai_text(changed(game(*SEEDS[3]), oldest))), tables_of(SEEDS[3])
    assert_same(found, wanted, ["rounds", "wins", "calls", "threats"])
    at = wanted["positions"].with_columns(tsumogiri=pl.col("drawn").eq_missing(pl.col("discard")))
    assert_frame_equal(found["positions"], at)
    assert found["round_seats"]["delta"].is_null().all()


@pytest.mark.parametrize("key", GAMES)
@pytest.mark.parametrize("name", ["threats", "calls"])
def test_threats_and_calls_are_those_of_a_plain_replay(key, name):
    wanted = oracle.rows(events_of(key), name)
    found = tables_of(key)[name].select(*wanted[0]).rows()
    assert sorted(found) == sorted(tuple(row.values()) for row in wanted)


@pytest.mark.parametrize("key", [SEEDS[3], SEEDS[5]], ids=str)
def test_wait_points_are_the_scorers_least_ron(key):
    found = tables_of(key)
    # Norths are left to the other tests, since a position does not count them.
    ready = found["positions"].filter(shanten=0).join(found["round_seats"], ["round", "seat"])
    ready, players = ready.filter(norths=0, in_riichi=False), key[0]
    for at in ready.to_dicts():
        waits = [tile for tile in oracle.KINDS if re.search(rf"{tile[0]}\d*{tile[1]}", at["waits"])]
        told = {"seat": at["seat_wind"], "round": at["round_wind"], "players": players}
        wins = [
            {"hand": tile + at["after"], "win": tile, "indicators": at["indicators"]} | told
            for tile in waits
        ]
        points = mahjong.scores(pl.DataFrame(wins))["points"]
        assert points.has_nulls() or at["wait_points"] == points.min(), at
    assert ready["wait_points"].n_unique() > 3
    assert 0 in ready["wait_points"]


@pytest.mark.parametrize(
    ("hand", "shape"),
    [
        ("23m456789p11199s", "two-sided"),
        ("2344m456789p111s", "two-sided"),
        ("13m456789p11199s", "closed"),
        ("1223m456789p111s", "closed"),
        ("12m456789p11199s", "edge"),
        ("89m456789p11199s", "edge"),
        ("1144m456789p111s", "pair"),
        ("5m456789p111999s", "single"),
        ("1133m2288p99s115z", "single"),
        ("2345m456789p111s", "double single"),
        ("23456m456p11199s", "three-sided"),
        ("19m19p19s1234566z", "thirteen orphans"),
        ("1112m456789p111s", "complex"),
        ("1112345678999m", "complex"),
    ],
)
def test_a_wait_has_its_players_name(hand, shape):
    deal = SCRIPTED[1] | {"tehais": [mahjong.convert(hand, "mjai"), *[["?"] * 13] * 3]}
    turn = [{"type": type, "actor": 0, "pai": "7s"} for type in ("tsumo", "dahai")]
    assert logs.read([deal, *turn])["positions"].select("after", "wait_shape").row(0) == (
        hand,
        shape,
    )


def test_the_last_hand_and_the_standing():
    found = tables_of(SEEDS[9])
    hands = found["rounds"].select(pl.col("round_wind") + pl.col("number").cast(str), "all_last")
    assert {hand for hand, is_last in hands.rows() if is_last} >= {"S3", "W1"}
    assert {hand for hand, is_last in hands.rows() if not is_last} == {"E1", "E2", "E3", "S1", "S2"}
    ranks = pl.col("score").rank("ordinal", descending=True).over("round")
    assert found["round_seats"].select(ranks == pl.col("rank")).to_series().all()
    east = [{"type": "start_game", "kyoku_first": 4}, *game(*SEEDS[9])[1:]]
    assert logs.read(east)["games"]["length"].item() == "east"
    assert logs.read(east)["rounds"].filter("all_last").select("round_wind", "number").row(0) == (
        "E",
        3,
    )


def test_missing_deltas_come_from_the_next_scores():
    events = changed(game(*SEEDS[0]), lambda e: [{k: v for k, v in e.items() if k != "deltas"}])
    found, wanted = read(mjai_text(events))["round_seats"], tables_of(SEEDS[0])["round_seats"]
    assert_frame_equal(found[:-4], wanted[:-4])


def test_one_seats_view_gives_nulls_for_the_other_hands():
    def hidden(event):
        if event["type"] == "start_kyoku":
            event["tehais"] = [h if n == 2 else ["?"] * 13 for n, h in enumerate(event["tehais"])]
        return [event | {"pai": "?"} if event["type"] == "tsumo" and event["actor"] != 2 else event]

    found, wanted = read(mjai_text(changed(game(*SEEDS[4]), hidden))), tables_of(SEEDS[4])
    private = "^(hand|(best_)?(shanten|ukeire)|furiten|waits|best_discard|drawn|after|wait_.*)$"
    at = wanted["positions"].with_columns(pl.when(seat=2).then(pl.col(private)).name.keep())
    assert_frame_equal(found["positions"].drop("game"), at.drop("game"))
    assert found["games"].select("length", "view").row(0) == (None, 2)
    known = wanted["calls"].filter((pl.col("seat") == 2) | pl.col("taken"))
    assert_frame_equal(found["calls"].drop("game"), known.drop("game"), check_row_order=False)
    is_plain = pl.col("safety").is_in(["in river", "passed", "suji"])
    threats = wanted["threats"].with_columns(
        pl.when(opponent=2).then(pl.col("ready", "waits")).name.keep(),
        safety=pl.when(is_plain | (pl.col("seat") == 2)).then("safety"),
    )
    assert_frame_equal(found["threats"].drop("game"), threats.drop("game"))
    assert found["wins"]["points"].equals(wanted["wins"]["points"])
    assert found["wins"]["han"].is_null().equals(wanted["wins"]["seat"] != 2, check_names=False)


def test_a_shown_winning_hand_is_scored_though_it_was_hidden():
    def hidden(event):
        if event["type"] == "start_kyoku":
            event["tehais"][2] = ["?"] * 13
        return [event | {"hora_tehais": ["7m", "7m", "3p", "4p"], "fan": 100}]

    assert read(mjai_text(changed(SCRIPTED, hidden)))["wins"][:, 1:].equals(
        tables_of(None)["wins"][:, 1:]
    )


def test_four_winds_are_known_without_a_reason():
    turns = [
        {"type": kind, "actor": seat, "pai": "E"}
        for seat in range(4)
        for kind in ("tsumo", "dahai")
    ]
    start = SCRIPTED[1] | {"tehais": [["?"] * 13] * 4}
    rounds = read(mjai_text([start, *turns, {"type": "ryukyoku"}]))["rounds"]
    assert rounds["ending"].to_list() == ["four_winds"]


def test_an_indicator_before_the_replacement_draw_is_seen_by_the_discarder():
    events, kinds = list(game(*SEEDS[3])), [event["type"] for event in game(*SEEDS[3])]
    at = next(n for n in range(len(kinds)) if kinds[n : n + 3] == ["daiminkan", "tsumo", "dora"])
    events[at + 1 : at + 3] = events[at + 2], events[at + 1]
    row = kinds[:at].count("dahai")
    early, late = (
        own["positions"]["indicators"] for own in (read(mjai_text(events)), tables_of(SEEDS[3]))
    )
    assert early[row] == late[row + 1] != late[row]


XML_QUIRKS = {
    "comments and lines": lambda x: x.replace("><", " >\r\n<!-- <T5/> -->\n<").replace(
        "/ >", " />"
    ),
    "a declaration and a byte order mark": lambda x: '\ufeff<?xml version="1.0"?>\n' + x,
    "single quotes": lambda x: x.replace('"', "'"),
    "owari twice": lambda x: x.replace(' owari="', ' owari="1,0,2,0,3,0,4,0" owari="'),
    "unknown attributes": lambda x: re.sub(r"(<[TD]\d+)", r'\1 time="3"', x),
    "Tenhou's own gaps": lambda x: x.replace('"/>', '" />'),
    "reconnections": lambda x: x.replace("<D", '<BYE who="1"/><UN n1="%41"/><D'),
    "chips": lambda x: x.replace('"/></mjloggm>', ',0,0,0,0,0,0,0,0" chip="0,0"/></mjloggm>'),
}


@pytest.mark.parametrize("quirk", XML_QUIRKS)
def test_real_xml_has_quirks(quirk):
    text = tenhou_xml(game(*SEEDS[3]), NAMES)
    assert XML_QUIRKS[quirk](text) != text
    assert_same(read(XML_QUIRKS[quirk](text)), read(text), [*PLAY, "seats"])


def test_xml_as_tenhou_spaces_it_needs_no_tidying():
    assert not ANY_LOOSE_TURN.search(XML_QUIRKS["Tenhou's own gaps"](tenhou_xml(SCRIPTED, NAMES)))


def test_the_rules_come_from_the_log():
    text = tenhou_xml(game(*SEEDS[0]), NAMES).replace('type="169"', 'type="175"')
    found = read(text)
    assert found["games"]["rules"].item() == "tenhou,red_fives=0,open_tanyao=no"
    assert not found["positions"]["hand"].str.contains("0").any()
    assert found["wins"]["points"].equals(tables_of(SEEDS[0])["wins"]["points"])
    assert not found["wins"]["agrees"].all()


def translated(log):
    for own in log["log"]:
        for told in own[-1][2::2]:
            told[3:] = ["Mangan", "Riichi(?)"]
        own[-1][0] = own[-1][0] if own[-1][0] == "和了" else "Ryuukyoku"
    return json.dumps(log, indent=1)


def without_fourth_seat(log):
    return json.dumps({"log": [[*own[:13], own[-1]] for own in log["log"]]})


@pytest.mark.parametrize(
    ("key", "rewrite"),
    [
        (SEEDS[1], translated),
        (SEEDS[2], translated),
        (SEEDS[6], without_fourth_seat),
        (SEEDS[3], lambda log: f"\r\n {json.dumps(log)}"),
        (SEEDS[3], lambda log: f"https://example.org/6/#json={quote(json.dumps(log))}&ts=0\n"),
    ],
)
def test_json_comes_from_converters_and_editors(key, rewrite):
    assert_same(read(rewrite(json.loads(tenhou_json(game(*key), NAMES)))), tables_of(key))


def test_json_may_hold_only_some_rounds():
    rounds = json.loads(tenhou_json(game(*SEEDS[0]), NAMES))["log"]
    found = read(json.dumps({"log": rounds[1::2]}))["rounds"]
    assert found[:, 2:].equals(tables_of(SEEDS[0])["rounds"][1::2, 2:])


@pytest.mark.parametrize("key", SEEDS, ids=str)
def test_json_without_final_scores_has_ranks_only_if_it_may_be_a_whole_game(key):
    rounds = json.loads(tenhou_json(game(*key), NAMES))["log"]
    whole = read(json.dumps({"log": rounds}))["seats"]
    assert_frame_equal(whole, tables_of(key)["seats"])
    for some in (rounds[:1], rounds[1:], rounds[-1:]):
        found = read(json.dumps({"log": some}))
        assert not found["games"]["finished"].item()
        assert found["seats"]["rank"].is_null().all()


def test_an_events_own_log_does_not_make_it_tenhous_json():
    events = changed(SCRIPTED, lambda event: [event | {"log": ["thinking"]}])
    assert_same(read(mjai_text(events)), tables_of(None))


def test_joined_files_may_each_have_a_byte_order_mark():
    text = "".join(f"\ufeff{mjai_text(events_of(key))}" for key in (None, SEEDS[0]))
    assert len(read(text)["games"]) == 2


def test_a_stream_may_hold_several_games_in_arrays():
    one, other = (mjai_text(game(*key)).splitlines() for key in (SEEDS[0], SEEDS[5]))
    lines = ['{"type":"hello"}', *one, *other]
    text = "\r\n\r\n".join(f"[{','.join(lines[at : at + 7])}]" for at in range(0, len(lines), 7))
    both = pl.concat([tables_of(SEEDS[0])["positions"], tables_of(SEEDS[5])["positions"]])
    assert_frame_equal(read(text)["positions"], both)


def test_a_game_may_be_one_array_over_many_lines():
    events = list(map(json.loads, mjai_text(SCRIPTED).splitlines()))
    assert_same(read(json.dumps(events, indent=2)), tables_of(None))


@pytest.mark.parametrize("write", [lambda events, _: mjai_text(events), tenhou_xml])
def test_a_log_that_stops_anywhere_is_kept_and_flagged(write, tmp_path):
    text, whole = write(game(*SEEDS[4]), NAMES), tables_of(SEEDS[4])["positions"]
    for cut in range(len(text) // 4, len(text) - 500, len(text) // 25):
        found = read(text[:cut])
        assert found["games"]["finished"].to_list() == [False]
        assert found["seats"]["rank"].is_null().all()
        at = found["positions"].drop("game", "outcome", "dealt_in")
        assert_frame_equal(at, whole.select(at.columns).head(len(at)))
    assert len(at) > 0.9 * len(whole)
    assert logs.read(tmp_path)["positions"].schema == whole.schema
