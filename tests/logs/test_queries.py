"""The saved queries, against counts made from the events and from a plain replay."""

import json
from collections import Counter, defaultdict
from statistics import mean

import polars as pl
import pytest

from generators.log_writers import tenhou_xml
from handtables import logs, mahjong
from tests.logs import oracle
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


@pytest.fixture(scope="module")
def frames(folder):
    return logs.read([folder / f"{key}.xml" for key in GAMES])


@pytest.fixture(scope="module")
def changes(frames):
    """By game, round and seat: the outcome, and the score's change where a next round tells it."""
    after = pl.col("score").shift(-1).over("game", "seat") - pl.col("score")
    rows = frames["round_seats"].select("game", "round", "seat", "outcome", after).rows()
    return {row[:3]: row[3:] for row in rows}


def assert_groups(found, keys, count, members, changes):
    """`members` has a game, round and seat for each hand, by the values of the keys."""
    assert {tuple(map(row.get, keys)): row[count] for row in found} == {
        key: len(own) for key, own in members.items()
    }
    for row in found:
        outcomes, points = zip(*map(changes.get, members[tuple(map(row.get, keys))]), strict=True)
        rates = [outcomes.count(own) / len(outcomes) for own in ("win", "deal_in")]
        assert [row["win_rate"], row["deal_in_rate"]] == pytest.approx(rates)
        assert None in points or row["mean_change"] == pytest.approx(mean(points))


def test_round_results_are_the_changes_of_the_scores(ask, changes):
    found = {(r["game"], r["round"], r["seat"]): r["change"] for r in ask("FROM round_results")}
    assert all(change in (None, found[key]) for key, (_, change) in changes.items())


def test_deal_in_by_safety(ask):
    rows = [row for key in GAMES for row in oracle.rows(game(*key), "threats") if row["riichi"]]
    found = ask("logs_deal_in_by_safety", "--param", "turns=99", "--param", "suji=1")
    for name, some in (("discards", rows), ("deal_ins", [row for row in rows if row["dealt_in"]])):
        counts = Counter({(row["safety"], row["from_live_suji"]): row[name] for row in found})
        assert +counts == Counter((row["safety"], row["live_suji"]) for row in some)


def test_ready_by_melds(ask, positions):
    wanted = defaultdict(list)
    for at in positions.filter(riichi=False, in_riichi=False).to_dicts():
        wanted[at["hand"].count("["), at["turn"]].append(bool(at["waits"]))
    found = {
        (r["melds"], r["turn"]): (r["hands"], r["ready_rate"]) for r in ask("logs_ready_by_melds")
    }
    assert found == {key: (len(own), pytest.approx(mean(own))) for key, own in wanted.items()}


def test_value_pair_calls(ask, folder, frames, changes):
    members, met = defaultdict(list), set()
    hidden = set(frames["calls"].filter("overruled").select("game", "round", "step", "seat").rows())
    for own in logs.decisions([folder / f"{key}.xml" for key in GAMES]):
        at, key, types = (
            own.position,
            (own.game, own.round, own.seat),
            {a["type"] for a in own.legal},
        )
        values = [
            f"{n}z" for n in (5, 6, 7, "ESWN".index(at.seat) + 1, "ESWN".index(at.round[0]) + 1)
        ]
        if "pon" in types and at.offered in values and (*key, at.offered) not in met:
            met.add((*key, at.offered))
            if "daiminkan" not in types and (own.game, own.round, own.step, own.seat) not in hidden:
                members[at.turn + 1 - at.turn % 3, own.action["type"] == "pon"].append(key)
    assert_groups(
        ask("logs_value_pair_calls"), ("from_turn", "called"), "chances", members, changes
    )


def test_riichi_or_dama(ask, positions, changes):
    members = defaultdict(list)
    firsts = positions.filter(shanten=0).unique(["game", "round", "seat"], keep="first")
    for at in firsts.filter(pl.col("wall") > 3, riichi_seats="").to_dicts():
        if "[" not in at["hand"]:
            least = max(own for own in (0, 1000, 2600, 5200, 7700) if own <= at["wait_points"])
            members[at["wait_shape"], least, at["riichi"]].append(
                (at["game"], at["round"], at["seat"])
            )
    keys = "wait_shape", "from_points", "riichi"
    assert_groups(ask("logs_riichi_or_dama"), keys, "hands", members, changes)


def test_push_or_fold(ask, positions, frames, changes):
    members = defaultdict(list)
    faced = positions.filter(pl.col("riichi_seats") != "")
    firsts = faced.unique(["game", "round", "seat"], keep="first").filter(in_riichi=False)
    for at in firsts.join(frames["threats"].filter("riichi"), ["game", "round", "step"]).to_dicts():
        if len(at["riichi_seats"]) == 1:
            kept = "safe" if at["safety"] in ("in river", "passed") else "push"
            choice = "fold" if at["shanten"] > at["best_shanten"] else kept
            members[at["best_shanten"], choice].append((at["game"], at["round"], at["seat"]))
    assert_groups(ask("logs_push_or_fold"), ("shanten", "choice"), "hands", members, changes)


def test_last_hand_ranks(ask, frames):
    wanted = defaultdict(list)
    for key, ranks in zip(GAMES, frames["seats"]["rank"].reshape((-1, 4)), strict=True):
        last = [e for e in game(*key) if (e.get("bakaze"), e.get("kyoku")) == ("S", 4)][:1]
        for start in last:
            for standing, seat in enumerate(sorted(range(4), key=lambda n: -start["scores"][n]), 1):
                wanted[standing, seat == 3].append(ranks[seat])
    found = {
        (r["standing"], r["dealer"]): (r["seats"], r["mean_rank"])
        for r in ask("logs_last_hand_ranks")
    }
    assert found == {key: (len(own), pytest.approx(mean(own))) for key, own in wanted.items()}
    assert found
