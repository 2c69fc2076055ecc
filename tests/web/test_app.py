"""The app's API, its guards and what its pages hold. Chromium has a file of its own."""

import html
import io
import json
import re
import shlex
import signal
import socket
import sqlite3
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from urllib.parse import parse_qsl, urlencode

import pytest

from handtables import InputError, mahjong, poker
from handtables.mahjong.onward import move_words
from handtables.web.app import reviews
from handtables.web.app.questions import QUESTIONS
from tests.served import served

GAME = Path(__file__).parents[2] / "docs" / "self-play.xml"
HAND = {"hand": "1357m2446p34489s2z", "across": "1z 9m 2p_ 7z 6z 8m 4s*"}
LAST = HAND | {"round": "S4", "scores": "31000,22000,26000,20000"}
PAYS = "jacks_or_better_9_6"


@pytest.fixture(scope="module")
def app(tables):
    with served() as running:
        yield running


def page(app, name, **fields):
    status, text = app.ask(f"/{name}?{urlencode(fields)}")
    assert status in (200, 307), text
    return text


def errors(text):
    found = re.findall(r'id="(\w+)-error" role="alert">([^<]+)<', text)
    return {name: html.unescape(words) for name, words in found}


def dropped(app, **files):
    name = json.loads(app.ask("/logs", b"")[1])
    for file, data in files.items():
        assert app.ask(f"/logs/{name}?{urlencode({'name': file})}", data, "PUT")[0] == 200
    return name


def check_rows(app):
    position = mahjong.position(**LAST)
    assert (
        app.rows("advise", **LAST, effort="quick") == mahjong.advise(position, "quick").to_dicts()
    )
    assert app.rows("danger", **LAST) == mahjong.danger(position).to_dicts()
    assert app.rows("needs", **LAST) == mahjong.needs(position).to_dicts() != []
    hands = ["AsKs", "QdQc"]
    assert (
        app.rows("equity", hands=hands, stacks=[9, 5])
        == poker.equity(hands, stacks=[9, 5]).to_dicts()
    )
    [score] = app.rows("score", hand="234m567p34588s678s", win="3s", tsumo=True, riichi=True)
    assert (score["points"], score["yaku"]["pinfu"]) == (5200, 1)
    [priced] = app.rows("paytable", pays=PAYS)
    assert round(priced["expected_return"], 6) == 0.995439
    assert priced["lines"] == poker.analyze_paytable(PAYS).lines.to_dicts()


def check_description(app):
    paths = json.loads(app.ask("/openapi.json")[1])["paths"]
    assert set(paths) == {f"/api/{name}" for name in QUESTIONS}
    for path, own in paths.items():
        body = own["post"]["requestBody"]["content"]["application/json"]
        assert not {"tables", "opponents"} & set(body["schema"]["properties"])
        status, text = app.ask(path, body["example"])
        assert (status, "three-way build" in text) in ((200, False), (503, True)), path


def check_refusals(app):
    for name, body, cause in [
        ("advise", HAND | {"opponents": "model.json"}, "opponents"),
        ("advise", HAND | {"tables": "tables"}, "tables"),
        ("advise", HAND | {"left": "44p"} | {"right": "4p"}, "left: '44p'"),
        ("advise", HAND | {"players": "4"}, "players: Input should be"),
        ("advise", {}, "hand is missing"),
        ("advise", b"{", "Invalid JSON"),
        ("advise", [], "the request"),
        ("paytable", {"pays": "pays.csv"}, "names a shipped pay table"),
        ("range_equity", {"ranges": ["AA", "KK"], "samples": 10**9}, "samples: "),
    ]:
        status, text = app.ask(f"/api/{name}", body)
        assert (status, cause in json.loads(text)["error"]) == (400, True), text


def check_guards(app):
    own = f"localhost:{app.port}"
    assert app.ask("/api/danger", HAND, Host=own, Origin=f"http://{own}")[0] == 200
    for headers in [
        {"Host": f"example.test:{app.port}"},
        {"Host": "192.0.2.1"},
        {"Origin": "http://example.test"},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{app.port + 1}"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site"},
    ]:
        assert app.ask("/api/danger", HAND, **headers)[0] == 403, headers
        assert app.ask("/table", **headers)[0] == 403, headers
    # Refused by the length that is stated, before a byte of the body has come.
    assert app.ask("/api/advise", b"", Content_Length="500001")[0] == 413
    assert app.ask("/logs/any?name=a", b"", "PUT", Content_Length="200000001")[0] == 413
    assert app.ask("/review/any/index.html")[0] == 400


def check_requests_at_once(app):
    hands = ["1357m2446p34489s2z", "23577m2468p45788s", "258m12355p567789s", "234m567p3458s678s1z"]
    with ThreadPoolExecutor(5) as pool:
        long = pool.submit(app.rows, "range_equity", ranges=["40%"] * 6, samples=1_000_000)
        time.sleep(0.05)
        assert app.rows("danger", **HAND)
        assert not long.done(), long.result()
        found = list(pool.map(lambda hand: app.rows("advise", hand=hand), hands * 5))
    assert found == [mahjong.advise(mahjong.position(hand)).to_dicts() for hand in hands] * 5


def check_errors_beside_fields(app):
    for name, fields, field in [
        ("table", HAND | {"left": "12x<b>"}, "left"),
        ("table", HAND | {"scores": "1,2"}, "scores"),
        ("table", HAND | {"counters": "x"}, "counters"),
        ("table", HAND | {"move": "discard 4s"}, "draw"),
        ("table", {"paste": "handtables advise 123m --nonsense"}, "paste"),
        ("score", {"hand": "234m567p34588s678s"}, "win"),
        ("table", {"paste": "hello world"}, "paste"),
        ("holdem", {"range1": "AA", "range2": "KZ"}, "range2"),
        ("holdem", {"range1": "AA", "range2": "KK", "board": "Td7s8x"}, "board"),
        ("push-fold", {"stacks": "10", "ante": "7"}, "ante"),
        ("video-poker", {"pays": "Flush,x"}, "pays"),
        ("video-poker", {"paytable": PAYS, "deal": "AsKs"}, "deal"),
        ("review", {"logs": "gone"}, "logs"),
    ]:
        text = page(app, name, **fields)
        assert list(errors(text)) == [field], (fields, errors(text))
        assert html.escape(fields.get(field, "")) in text
    assert "three-way build" in errors(page(app, "push-fold", stacks="10,9,8"))["answer"]


def check_pasting(app):
    fields = LAST | {"indicators": "3p", "effort": "quick"}
    command = html.unescape(re.search(r"<pre[^>]*>(.*)", page(app, "table", **fields))[1])
    twice = f"uv run {command} {command}"
    for text in (command, twice, command.replace("--indicator 3p", "--dora 4p")):
        assert dict(parse_qsl(page(app, "table", paste=text).partition("?")[2])) == fields


def check_reviews(app):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("a.xml", re.sub(r'n0="[^"]*"', 'n0="%3Cb%3EAnn"', GAME.read_text()))
        archive.writestr("b.xml", GAME.read_text().replace("<INIT ", '<INIT hai0="x"/><INIT ', 1))
    fields = {"logs": dropped(app, **{"../games.zip": packed.getvalue()}), "effort": "quick"}
    text = page(app, "review", **fields)
    assert "&lt;b&gt;Ann (1 game)" in text
    assert "<b>Ann" not in text
    while "data-again" in (text := page(app, "review", player="<b>Ann", **fields)):
        time.sleep(0.1)
    assert "1 game reviewed" in text
    assert ">_games.zip/b.xml" in text
    folder = re.search(r'href="(/review/\w+/)index.html', text)[1]
    game = re.search(r'href="([\w-]+\.html)', app.ask(f"{folder}index.html")[1])[1]
    links = re.findall(r'href="(/table[^"]*)', app.ask(folder + game)[1])
    assert len(links) > 50
    for link in links[::9]:
        text = app.ask(html.unescape(link) + "&effort=quick")[1]
        assert (errors(text), 'id="best"' in text) == ({}, True), link
    with sqlite3.connect(":memory:") as database:
        database.execute("CREATE VIEW logs AS SELECT 1 AS log")
        for data, cause in ((database.serialize(), "is a database"), (b"words", "notes")):
            assert cause in errors(page(app, "review", logs=dropped(app, notes=data)))["logs"]


def check_commands(app, cli):
    for name, fields, figure in [
        ("table", LAST, "Folds"),
        ("score", {"hand": "234m567p34588s678s", "win": "3s", "tsumo": "true"}, "pinfu"),
        ("holdem", {"range1": "QQ+,AK,AQs:0.5", "range2": "15%", "board": "Td7s8d"}, "58.9"),
        ("push-fold", {"stacks": "10 12"}, "58.3%"),
        ("video-poker", {"paytable": PAYS, "deal": "As Ks Qs Js 9s"}, "99.5439%"),
    ]:
        text = page(app, name, **fields)
        commands = html.unescape(re.search(r"(?s)<pre[^>]*>(.*)</pre>", text)[1]).splitlines()
        said = [cli(*shlex.split(own)[1:]).stdout for own in commands if "--drill" not in own]
        assert figure in text
        assert figure in said[0]


def test_the_running_app(app, cli):
    """One test, so that one worker starts one app."""
    check_rows(app)
    check_description(app)
    check_refusals(app)
    check_guards(app)
    check_requests_at_once(app)
    check_errors_beside_fields(app)
    check_pasting(app)
    check_reviews(app)
    check_commands(app, cli)
    assert "127.0.0.1" in app.said
    assert "accounts" not in app.said


def test_ctrl_c_removes_the_uploads_and_an_open_host_warns(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    with served("--host", "0.0.0.0", "--tables", tmp_path / "none", TMPDIR=str(scratch)) as app:
        assert "no accounts" in app.said
        assert app.ask("/score", Host="192.0.2.1:80")[0] == 200
        assert app.ask("/score", Host="example.test")[0] == 403
        assert "build" in errors(page(app, "table", **HAND))["answer"]
        dropped(app, game=GAME.read_bytes())
        assert list(scratch.rglob("game"))
        app.process.send_signal(signal.SIGINT)
        assert app.process.wait(30) == 130
    assert not list(scratch.iterdir())


def test_a_port_in_use(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        said = cli("serve", "--port", taken.getsockname()[1], status=1).stderr
    assert "already in use. Choose another --port" in said


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_KEPT_BYTES", "MOST_UNPACKED", "MOST_GAMES"])
def test_a_drop_past_a_limit_is_refused(limit, tmp_path, monkeypatch):
    monkeypatch.setattr(reviews, limit, 1)
    kept, data = reviews.Reviews(tmp_path), GAME.read_bytes()
    name = kept.new_drop()
    with pytest.raises(InputError, match=r"\b1 (bytes|files)"):
        for _ in range(2):
            kept.place_for(name, "game.xml", len(data)).write_bytes(data)
        kept.drop(name).read()


def test_playing_on():
    start = mahjong.position("234m567p34588s67s1z", scores="25000,25000,25000,25000", turn=4)
    after = mahjong.play_on(start, "riichi 1z", "9m")
    assert (after.hand, after.river, after.drawn) == ("2349m567p3456788s", "1z*_", "9m")
    assert (after.turn, after.wall, after.scores[1]) == (5, start.wall - 4, 24000)
    offered = mahjong.position("1357m2446p34489s", offered="4p", offered_by="right")
    assert mahjong.play_on(offered, "pon 4p 44p").hand == "1357m26p34489s [444p]"
    assert mahjong.play_on(offered, "pass", "1z").wall == offered.wall - 3
    for move, draw, cause in (("discard 2m", "9m", "discard 9m"), ("discard 9m", "xx", "draw ")):
        with pytest.raises(InputError, match=cause):
            mahjong.play_on(after, move, draw)


@pytest.mark.parametrize("players", [3, 4])
def test_any_line_can_be_played_until_the_wall_ends(players):
    for seed in range(12):
        random, kinds = Random(seed), re.findall("..", "1m9m1p2p3p4p6p7s8s9s1z4z5z")
        wall = random.sample(kinds * 4, 52)
        position = mahjong.position("".join(wall[:14]), players=players, turn=1)
        with pytest.raises(InputError, match="the wall runs out"):
            for draw in wall[14:]:
                rows = mahjong.advise(position, "quick", notes=False).rows()
                moves = [move_words(*row[:3]) for row in rows if row[0] not in ("win", "abort")]
                rare = [move for move in moves if not move.startswith("discard")]
                position = mahjong.play_on(position, random.choice(rare or moves[:1]), draw)
                assert position.drawn == draw
