"""A broken log is named with its place and cause, whatever is wrong with it."""

import bz2
import gzip
import random
import re

import pytest

from generators.log_writers import mjai_text, tenhou_json, tenhou_xml
from handtables import InputError, logs, mahjong
from handtables.logs.sources import MOST_BYTES
from tests.logs.games import NAMES, SCRIPTED, SEEDS, game, read
from tests.play.scripts import call, discard, draw, flat, go_round, riichi, ron, start, throw

MJAI, XML, JSON = mjai_text(SCRIPTED), tenhou_xml(SCRIPTED, NAMES), tenhou_json(SCRIPTED, NAMES)


@pytest.mark.parametrize(
    ("line", "change", "cause"),
    [
        (4, {"pai": "5s"}, "seat 0 discards 5s, but does not hold the tiles"),
        (4, {"pai": "5x"}, "pai is '5x'; it must be a tile"),
        (4, {"actor": 1}, "seat 1 discards 5z out of turn"),
        (4, {"actor": None}, "actor is missing; it must be a whole number from 0 to 3"),
        (3, {"pai": "P"}, "seat 0 draws 5z, which shows a fifth copy"),
        (3, {"pai": "?"}, "seat 0 draws ?, which shows a tile that is hidden"),
        (7, {"target": 2}, "seat 0 calls pon on 9m from seat 2, but that is not the last discard"),
        (7, {"consumed": ["P", "P"]}, "seat 0 calls pon on 9m from seat 1, which is no such meld"),
        (8, {"type": "kakan"}, "seat 0 adds 5z to a kan, but has no pon of it"),
        (23, {"actor": 1}, "seat 1 wins from seat 0, but the hand is not complete"),
        (23, {"deltas": [0, 0, 32000, 0]}, "the deltas add up to 32000"),
        (24, {"type": "tsumo", "actor": 1, "pai": "1z"}, "pai is '1z'"),
        (
            24,
            {"type": "tsumo", "actor": 1, "pai": "E"},
            "seat 1 draws 1z after the round has ended",
        ),
        (23, SCRIPTED[1], "a round starts, but the one before has no result"),
        (24, SCRIPTED[1], "the scores are [25000, 25000, 25000, 25000], but the round before"),
    ],
)
def test_an_impossible_move_is_named_with_its_line(line, change, cause):
    events = list(SCRIPTED)
    events[line - 1] = events[line - 1] | change
    with pytest.raises(InputError, match=re.escape(f"game.log: line {line}: {cause}")):
        read(mjai_text(events))


READY = [start("234567m234p5578s"), draw(0, "1z"), riichi(0), discard(0, "1z"), go_round("222z")]


def test_a_discard_from_the_hand_in_riichi_is_refused():
    with pytest.raises(InputError, match="line 12: seat 0 discards 4m, which changes a hand"):
        read(mjai_text(flat(READY, draw(0, "1m"), discard(0, "4m"))))


@pytest.mark.parametrize(
    "events",
    [
        [
            start("1234m456p789s115z", 1),
            throw(0, "4m"),
            call("chi", 1, 0, "4m", "23m"),
            discard(1, "1m"),
        ],
        [READY[0] | {"scores": [0, 30000, 30000, 40000]}, *READY[1:]],
        [start("1111m234567p789s"), *READY[1:]],
        [start("123567m234p5579s"), go_round("1z8s", 0), ron(0, 1)],
        [start("0005m234567p789s"), throw(0, "1z")],
    ],
    ids=["a swap", "riichi with no points", "a wait on a fifth copy", "no yaku", "more red fives"],
)
def test_what_some_lobby_allows_is_taken(events):
    assert len(read(mjai_text(flat(events)))["games"]) == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (MJAI.replace('"tsumo"', "tsumo", 1), "line 3: this is not JSON"),
        (MJAI.split("\n", 2)[2], "line 1: this comes before the first deal"),
        (re.sub(r"<T\d+/>", "<T136/>", XML, count=1), "tag 7: the tile is '136'"),
        (XML.replace(' seed="0,', ' seed="x,'), "tag 6: seed is 'x,"),
        (JSON.replace("p4545", "p4646"), "log[0]: the takes and gives fit no order"),
        (JSON[:-40], "line 1: this is not JSON"),
        (gzip.compress(MJAI.encode())[:-20], "it cannot be unpacked"),
        (MJAI.encode("utf-16"), "byte 0 is not UTF-8"),
        (b"PK\x03\x04 and no more", "the zip archive is damaged"),
        ("hand\n123m\n", "it is not mjai, Tenhou XML or Tenhou JSON"),
        ('{"type":' + "[" * 100_000, "line 1: this is not JSON"),
    ],
    ids=lambda value: value[:20] if len(value) < 60 else "",
)
def test_a_log_that_cannot_be_read_is_named(text, cause):
    with pytest.raises(InputError, match=re.escape(f"game.log: {cause}")):
        read(text)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress])
def test_a_log_past_the_limit_is_refused(pack):
    with pytest.raises(InputError, match="over 64 MB unpacked"):
        read(pack(b" " * 1_000_000) * (MOST_BYTES // 1_000_000 + 1))


def test_a_log_of_too_many_lines_is_refused():
    with pytest.raises(InputError, match="over 2,000,000 lines"):
        read(MJAI + "\n" * 2_000_000)


def test_one_broken_game_of_a_stream_spares_the_others():
    text = mjai_text(game(*SEEDS[0])) + MJAI.replace('"7p"', '"7q"') + MJAI
    found = read(text, on_error="keep")
    assert (len(found["games"]), len(found["errors"])) == (2, 1)


ODD = ["null", "-1", "4", "60", "0", "[]", "{}", '""', "true", "1e999", "1.5", '"?"', "9" * 30]
TOKEN = re.compile(r'"[^",]*"|-?\d+|\[[^\[\]]*\]')


def mutated(text, chance):
    tokens = list(TOKEN.finditer(text))
    for _ in range(chance.randint(1, 2)):
        (start, end), other = chance.choice(tokens).span(), chance.choice(tokens)
        cut = text[other.start() : other.start() + chance.randint(1, 80)]
        text = (
            text[:start] + chance.choice([other[0], other[0], chance.choice(ODD), cut]) + text[end:]
        )
    return text


@pytest.mark.parametrize("count", [250, pytest.param(4000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("write", [lambda events, _: mjai_text(events), tenhou_xml, tenhou_json])
def test_a_mutated_log_is_refused_or_gives_hands_that_are_possible(write, count, tmp_path):
    chance, texts = random.Random(count), [write(SCRIPTED, NAMES)]
    for key in (SEEDS[4], SEEDS[6]):
        ends = [n for n, event in enumerate(game(*key)) if event["type"] == "end_kyoku"]
        texts.append(write([*game(*key)[: ends[1] + 1], {"type": "end_game"}], NAMES))
    for number in range(count):
        (tmp_path / f"{number}.json").write_text(mutated(chance.choice(texts), chance), "utf-8")
    found = logs.read(tmp_path, on_error="keep")
    assert len(found["errors"]) > count / 4
    at = found["positions"].drop_nulls(["hand", "drawn"])
    again = mahjong.analyze(at["hand"], 4, at["seen"] + at["indicators"], river=at["river"])
    assert again["error"].is_null().all()
    assert again["shanten"].clip(0).equals(at["best_shanten"], check_names=False)
