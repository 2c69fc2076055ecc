import json
import re
from itertools import pairwise

import pytest
from polars.testing import assert_frame_equal

from generators.log_writers import mjai_text, tenhou_json, tenhou_xml
from handtables import logs
from tests.logs.games import SCRIPTED, SEEDS, game
from tests.play.mjai_server import as_sent

NAMES = ["Ann", "ボブ", "C", "D"]


def convert(cli, source, to, out, *more, **options):
    return cli("logs", "convert", source, "--to", to, "-o", out, *more, **options)


def assert_same_games(one, other):
    before, after = logs.read(one), logs.read(other)
    for name, rows in before.items():
        # Tenhou's JSON always names a length and the players.
        pair = (
            each.drop("source", "format", "length", "name", strict=False)
            for each in (rows, after[name])
        )
        assert_frame_equal(*pair, check_row_order=False)


def test_rare_games_keep_their_ids_and_all_their_tables_there_and_back(cli, tmp_path):
    (source := tmp_path / "all.jsonl").write_text("".join(mjai_text(game(*seed)) for seed in SEEDS))
    said = convert(cli, source, "tenhou", tmp_path / "there").stdout
    assert said == f"Wrote {len(SEEDS)} games to {tmp_path / 'there'}.\n"
    convert(cli, tmp_path / "there", "mjai", tmp_path / "back")
    for folder in ("there", "back"):
        assert_same_games(source, tmp_path / folder)
        names = {file.stem for file in (tmp_path / folder).iterdir()}
        assert names == {f"all-{each}" for each in logs.read(source)["games"]["game"]}


@pytest.mark.parametrize("seed", SEEDS)
def test_tenhous_json_is_that_of_a_writer_that_asks_the_referee(cli, tmp_path, seed):
    def tidied(text):
        """Yaku and the tiles of a meld may come in any order."""
        for *lists, result in json.loads(text)["log"]:
            yield [
                [sorted(each) if isinstance(each, str) else each for each in row]
                for row in lists[:4]
            ]
            yield [sorted(deal) for deal in lists[4::3]]
            turns = (each for at in (5, 6) for row in lists[at::3] for each in row)
            yield [
                (sorted(each), [c.isdigit() for c in each]) if isinstance(each, str) else each
                for each in turns
            ]
            yield result[0], result[1::2], [win[:4] for win in result[2::2]]

    (source := tmp_path / "game.xml").write_text(tenhou_xml(game(*seed), NAMES[: seed[0]]))
    convert(cli, source, "tenhou", tmp_path / "out")
    [written] = (file.read_text("utf-8") for file in tmp_path.glob("out/*.json"))
    assert json.loads(written)["name"][:3] == NAMES[:3]
    assert list(tidied(written)) == list(tidied(tenhou_json(game(*seed), NAMES[: seed[0]])))


@pytest.mark.parametrize("seed", SEEDS)
def test_mjai_has_the_referees_own_events(cli, tmp_path, seed):
    def plain(event):
        keys = [
            "type",
            "actor",
            "target",
            "dora_marker",
            "bakaze",
            "kyoku",
            "honba",
            "kyotaku",
            "oya",
        ]
        tile = event.get("pai") if event["type"] not in ("hora", "kita", "ankan") else None
        return (
            *map(event.get, keys),
            tile,
            sorted(event.get("consumed", [])) * (event["type"] != "kita"),
        )

    (source := tmp_path / "game.xml").write_text(tenhou_xml(game(*seed), NAMES[: seed[0]]))
    convert(cli, source, "mjai", tmp_path / "out")
    [file] = tmp_path.glob("out/*.jsonl")
    written = list(map(json.loads, file.read_text("utf-8").splitlines()))
    scores = [(event["type"], event["scores"]) for event in written if "scores" in event]
    assert all(now == then for (_, then), (type, now) in pairwise(scores) if type == "start_kyoku")
    assert list(map(plain, written)) == list(map(plain, game(*seed)))


@pytest.mark.parametrize(
    "events", [SCRIPTED, game(*SEEDS[0])[:200]], ids=["scripted", "unfinished"]
)
@pytest.mark.parametrize("to", ["mjai", "tenhou"])
def test_a_single_round_and_an_unfinished_game_convert(cli, tmp_path, events, to):
    (source := tmp_path / "game.jsonl").write_text(mjai_text(events))
    convert(cli, source, to, tmp_path / "out")
    assert logs.read(tmp_path / "out")["rounds"].equals(logs.read(source)["rounds"])


def test_what_a_format_cannot_hold_is_named(cli, tmp_path):
    events, xml = game(*SEEDS[0]), tenhou_xml(game(*SEEDS[1]), NAMES)
    (tmp_path / "view.jsonl").write_text("".join(f"{json.dumps(e)}\n" for e in as_sent(events, 1)))
    (tmp_path / "strict.xml").write_text(re.sub(r'(?<=<GO type=")\d+', "13", xml))
    out = tmp_path / ".out"
    said = convert(cli, tmp_path, "tenhou", out, status=1).stderr
    assert re.search(r"view.jsonl, game \w+: Tenhou's JSON cannot hold a hidden hand", said)
    done = convert(cli, tmp_path, "mjai", out, "--on-error", "keep")
    assert "mjai cannot hold the rules tenhou,open_tanyao=no" in done.stderr
    assert done.stdout.endswith("; 1 left out.\n")
    assert_same_games(tmp_path / "view.jsonl", list(out.glob("*.jsonl")))


def test_it_never_writes_over_the_log_that_it_reads(cli, tmp_path):
    (tmp_path / "game.jsonl").write_text(mjai_text(game(*SEEDS[0])))
    convert(cli, tmp_path / "game.jsonl", "mjai", out := tmp_path / "out")
    assert "is also the output" in convert(cli, out, "mjai", out, status=1).stderr
