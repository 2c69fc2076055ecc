"""The saved queries, against counts made from the events and from a plain replay."""

import json
from collections import Counter, defaultdict
from statistics import mean

import polars as pl
import pytest

from generators.log_writers import tenhou_xml
from handtables import logs, mahjong
from tests.logs.games import SEEDS, game

GAMES = SEEDS[:5]
KINDS = {"win": "hora", "deal_in": "deal_in", "riichi": "reach", "call": "call"}
SUJI_AT_7 = "two tiles, suji", 7


@pytest.fixture(scope="module")
def folder(tmp_path_factory, cli):
    path = tmp_path_factory.mktemp("logs")
    for key in [*GAMES, SEEDS[5]]:
        (path / f"{key}.xml").write_text(tenhou_xml(game(*key), "ABCD"))
    cli("logs", "import", path, "-o", path / "out")
    return path


@pytest.fixture(scope="module")
def ask(folder, cli):
    def rows(name, *options):
        words = "query", name, "--logs", folder / "out", "--format", "json"
        return json.loads(cli(*words, *options).stdout)

    return rows


@pytest.fixture(scope="module")
def positions(folder):
    return logs.read([folder / f"{key}.xml" for key in GAMES])["positions"]


def events(kind):
    return [event for key in GAMES for event in game(*key) if event["type"] == kind]


def test_player_rates(ask):
    counts, done = Counter(), set()
    for event in (event for key in GAMES for event in game(*key)):
        kind, actor = event["type"], event.get("actor")
        done |= {("call", actor)} if kind in ("chi", "pon", "daiminkan") else {(kind, actor)}
        done |= (
            {("deal_in", event["target"])} if kind == "hora" and event["target"] != actor else set()
        )
        if kind == "end_kyoku":
            counts.update(done)
            done.clear()
    found = [row for row in ask("logs_player_rates") if row["players"] == 4]
    assert [row["name"] for row in found] == list("ABCD")
    for seat, row in enumerate(found):
        wanted = [counts[kind, seat] / counts["end_kyoku", None] for kind in KINDS.values()]
        assert [row[f"{name}_rate"] for name in KINDS] == pytest.approx(wanted)


def test_shanten_by_turn(ask, positions):
    wanted = positions.group_by("turn").agg(pl.col("shanten").mean()).sort("turn")["shanten"]
    assert [row["mean_shanten"] for row in ask("logs_shanten_by_turn")] == pytest.approx(
        list(wanted)
    )


def test_riichi_win_rate(ask, positions):
    found = ask("logs_riichi_win_rate")
    won = sum(any(id in (1, 21) for id, _ in e["meta"]["yaku"]) for e in events("hora"))
    assert sum(row["riichi"] for row in found) == len(events("reach"))
    assert sum(row["riichi"] * row["win_rate"] for row in found) >= won - 1e-9
    two_sided = positions.filter("riichi", pl.col("turn").is_between(7, 9))["waits"]
    wanted = sum(len(w) == 3 and w[2] != "z" and int(w[1]) - int(w[0]) == 3 for w in two_sided)
    assert wanted == sum(r["riichi"] for r in found if (r["wait"], r["from_turn"]) == SUJI_AT_7) > 0


def test_deal_in_rate(ask, positions, folder):
    wins = set(logs.read(folder)["wins"].select("game", "round", "seat").rows())
    safe, wanted = defaultdict(set), defaultdict(lambda: [0, 0])
    for at in positions.to_dicts():
        key, suit, rank = (at["game"], at["round"]), at["discard"][1], int(at["discard"][0]) or 5
        if len(at["riichi_seats"]) == 1:
            declarer = *key, int(at["riichi_seats"])
            sides = [(suit, r) in safe[declarer] for r in (rank - 3, rank + 3) if 0 < r < 10]
            status = (
                "not suji"
                if suit == "z" or not any(sides)
                else "suji"
                if all(sides)
                else "half suji"
            )
            tile = "honour" if suit == "z" else " or ".join(sorted({str(rank), str(10 - rank)}))
            own = wanted[tile, "safe" if (suit, rank) in safe[declarer] else status]
            own[:] = own[0] + 1, own[1] + (at["dealt_in"] and declarer in wins)
        for seat in (at["seat"], *map(int, at["riichi_seats"])):
            safe[*key, seat].add((suit, rank))
    found = {
        (r["tile"], r["status"]): [r["discards"], r["deal_ins"]] for r in ask("logs_deal_in_rate")
    }
    assert found == wanted
    assert not any(deal_ins for (_, status), (_, deal_ins) in found.items() if status == "safe")


def test_value_by_yaku(ask):
    [row] = [row for row in ask("logs_value_by_yaku") if row["yaku"] == "pinfu"]
    points = [e["meta"]["points"] for e in events("hora") if [7, 1] in e["meta"]["yaku"]]
    assert (row["wins"], row["mean_points"]) == (len(points), pytest.approx(mean(points)))


def free(positions):
    return positions.filter(seat=0, in_riichi=False, riichi_seats="")


def test_ukeire_given_up(ask, positions):
    [row] = [
        row for row in ask("logs_ukeire_given_up") if (row["name"], row["players"]) == ("A", 4)
    ]
    kept = free(positions).filter(pl.col("shanten") == pl.col("best_shanten"))
    assert row["mean_ukeire_given_up"] == pytest.approx(
        (kept["best_ukeire"] - kept["ukeire"]).mean()
    )


def test_win_chance_given_up_counts_the_sizes_that_are_built(ask, positions, solved, folder, cli):
    lost = []
    for at in free(positions).filter(pl.col("turn") < 18).to_dicts():
        if at["hand"].count(" ") >= 2:
            wins = mahjong.tablebase_chances(at["hand"], tables=solved).filter(turn=at["turn"])
            made = wins.filter(discard=at["discard"].replace("0", "5"))["win"]
            lost.append(None if made.is_empty() else wins["win"].max() - made.item())
    [row] = [
        row for row in ask("logs_win_chance_given_up", "--tables", solved) if row["name"] == "A"
    ]
    assert row["discards"] == len(lost) > 5
    assert row["mean_chance_given_up"] == pytest.approx(mean(x for x in lost if x is not None))
    words = "query", "logs_win_chance_given_up", "--logs", folder / "out"
    assert "handtables tablebase build" in cli(*words, status=1).stderr


def test_deals_against_exact(ask):
    hands = [" ".join(hand) for event in events("start_kyoku") for hand in event["tehais"]]
    letters = str.maketrans({c: f"{n}z" for n, c in enumerate("ESWNPFC", 1)} | {"r": ""})
    wanted = Counter(mahjong.shanten([hand.translate(letters) for hand in hands]).tolist())
    found = ask("logs_deals_against_exact")
    assert [row["observed"] for row in found] == [wanted[shanten] for shanten in range(7)]
    assert sum(row["expected"] for row in found) == pytest.approx(len(hands))
    assert found[3]["expected"] / len(hands) == pytest.approx(0.362, abs=1e-3)
