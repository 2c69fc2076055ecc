"""Three players all in. The tables here are of a few classes, built by the same code."""

import json
from fractions import Fraction
from itertools import permutations, product
from math import comb
from random import Random

import duckdb
import numpy as np
import pytest

import handtables
from handtables import InputError, TablesError, poker
from handtables.cards.holdem.hands import MASKS, OF_CLASS
from handtables.cards.holdem.push_fold import PushOrFold
from handtables.cards.three_way import counting
from handtables.cards.three_way.orders import NAMES
from handtables.cards.three_way.stakes import Stakes
from handtables.poker.three_way import building, reading
from handtables.support import room
from handtables.web.app import poker_views, routes
from handtables.web.app.forms import Form

EVERY_CLASS = list(counting.CLASSES)
FEW = sorted(["AA", "AKs", "AKo", "QQ", "A5o", "JTs", "22", "76s", "72o", "K9o", "93s"])
PLACES = [tuple(map(int, name[-3:])) for name in NAMES]
REFERENCE = {
    "AA KK QQ": "187800984 9911268 41323500 42815844 10575900 1663524 "
    "0 0 0 160488 201096 305532 1324728",
    "AKs AKo QQ": "2531376 10049112 730008 1250856 3178512 231624 "
    "59545080 0 0 106920 125208 118825272 814608",
    "AA AA KK": "388800 585504 388800 60516 585504 60516 37115064 0 0 31500 31500 9891144 208296",
    "76s 72o 32s": "33741624 14052252 3682656 16118064 2481720 5061696 "
    "30521352 0 9776964 7637448 184500 12555936 12227220",
}


@pytest.fixture(scope="module")
def count():
    counter = counting.Counter(EVERY_CLASS)
    return lambda rows: counter.counts(np.array([list(map(EVERY_CLASS.index, r)) for r in rows]))


def deals(classes):
    hands = product(*(MASKS[OF_CLASS[name]].tolist() for name in classes))
    return sum(not (a & b or a & c or b & c) for a, b, c in hands)


def test_the_reference_rows(count):
    found = count([names.split() for names in REFERENCE]).tolist()
    assert found == [list(map(int, own.split())) for own in REFERENCE.values()]
    assert len(counting.dealt_rows(tuple(EVERY_CLASS))) == 818_480


def test_random_rows_have_their_totals_and_the_equity_of_ranges(count):
    rows = [Random(seed).choices(EVERY_CLASS, k=3) for seed in range(100)]
    found = count(rows)
    assert found.sum(axis=1).tolist() == [deals(row) * comb(46, 5) for row in rows]
    shares = np.array([[(place == 1) / order.count(1) for place in order] for order in PLACES])
    for row, counts in list(zip(rows, found, strict=True))[:3]:
        exact = poker.range_equity(row)
        assert exact["samples"][0] == 0
        assert counts @ shares / counts.sum() == pytest.approx(exact["equity"].to_list(), abs=1e-12)


@pytest.mark.parametrize(("a", "b"), [("AKs", "QQ"), ("72o", "72o"), ("AA", "A5s")])
def test_the_margins_are_the_heads_up_table(count, rows, a, b):
    by_order = count([(a, b, c) for c in EVERY_CLASS]).sum(axis=0)
    signs = np.array([np.sign(order[0] - order[1]) for order in PLACES])
    query = "SELECT wins, ties, losses FROM holdem_class_matchups WHERE hand_a = ? AND hand_b = ?"
    [heads_up] = rows(query, a, b)
    assert [by_order[signs == s].sum() for s in (-1, 0, 1)] == [comb(43, 2) * n for n in heads_up]


@pytest.fixture(scope="module")
def small(tables, cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("three") / "tables"
    folder.mkdir()
    for file in (own for own in tables.iterdir() if own.is_file()):
        (folder / file.name).symlink_to(file)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counting, "CLASSES", FEW)
        patch.setattr(reading, "PART_ROWS", 100)
        patch.setattr(building, "STACKS", range(9, 11))
        cli("three-way", "build", "--tables", folder)
        yield folder


def test_a_build_mends_only_what_is_lost_and_verify_knows_a_part_from_the_whole(small, cli):
    lost = small / "three-way/part=1/000.parquet"
    good = lost.read_bytes()
    lost.write_bytes(good[:-9] + bytes(9))
    with pytest.raises(TablesError, match="three-way build"):
        reading.counts(reading.shelves(reading.Folder(small))[0])
    assert "damaged" in cli("three-way", "verify", "--tables", small, status=1).stdout
    assert "Wrote 1 of" in cli("three-way", "build", "--tables", small).stdout
    assert lost.read_bytes() == good
    status = json.loads(cli("three-way", "status", "--format", "json", "--tables", small).stdout)
    assert [row["rows"] == row["built"] > 0 for row in status] == [True, True]
    said = cli("three-way", "verify", "--tables", small, status=1).stdout
    assert "its margins are not" in said and "ok     holdem_push_fold_three" in said


def test_without_the_table_or_room_for_it_the_error_says_what_to_do(cli, tmp_path, monkeypatch):
    for words in (
        ["push-fold", "--stacks", "10,8,12"],
        ["query", "SELECT three_way_equity('AA', 'KK', 'QQ')"],
    ):
        assert "`handtables three-way build`" in cli(*words, status=1).stderr
    monkeypatch.setattr(room, "free_disk", lambda _: 1000)
    assert "Make room" in cli("three-way", "build", "--tables", tmp_path, status=1).stderr
    assert "not built" in cli("three-way", "remove", "--tables", tmp_path).stdout


def test_sql_takes_the_hands_in_any_order_also_in_a_plain_database(small, cli, tmp_path):
    names = "AKs", "AKo", "QQ"
    wanted = dict(zip(names, poker.range_equity(names)["equity"], strict=True))
    cli("export", "duckdb", "three_way_equity", "-o", tmp_path / "x.db", "--tables", small)
    for connection in (handtables.connect(small), duckdb.connect(tmp_path / "x.db")):
        ask = "SELECT three_way_equity(?, ?, ?)"
        for a, b, c in permutations(names):
            found = connection.execute(ask, [a.lower(), b, c]).fetchone()
            assert found == pytest.approx((wanted[a],), abs=1e-12)
        assert connection.execute(ask, ["AA", None, "QQ"]).fetchone() == (None,)
        for bad, cause in (
            (["AA", "AA", "AKo"], "cannot be dealt"),
            (["AA", "AK", "QQ"], "'AK' is not"),
        ):
            with pytest.raises(duckdb.Error, match=cause):
                connection.execute(ask, bad)
        connection.close()


def plain_icm(stacks, prizes):
    worth = [0] * len(stacks)
    for order in permutations(range(len(stacks)), len(prizes)):
        chance, left = 1, sum(stacks)
        for player in order:
            chance, left = chance * stacks[player] / left, left - stacks[player]
        for player, prize in zip(order, prizes, strict=True):
            worth[player] += chance * prize
    return worth


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ((5000, 3000, "--prizes", 50, 30), "by commas"),
        ((5000, 3000, 2000, "--prizes", "500,300, 200"), "with and without a space"),
        (("12.500", "8.250", 900, "--prizes", "50,30"), "no thousands"),
    ],
)
def test_icm_refuses_numbers_that_read_two_ways(cli, typed, cause):
    assert cause in cli("icm", *typed, status=1).stderr


@pytest.mark.parametrize("posted", [(2.2, 0.2, 1), (1.36, 0.36, 0)])
def test_a_big_blind_that_has_posted_all_cannot_fold(posted):
    assert Stakes((10, 10, posted[0]), *posted[1:]).forced((1, 1)) == 1


def test_an_empty_seat_takes_no_prize():
    with pytest.raises(InputError, match="3 prizes and 2 players"):
        poker.push_fold_three((0, 10, 10), prizes=(50, 30, 20))


def test_icm_is_the_sum_over_every_finishing_order(cli):
    stacks = [Fraction(own) for own in (5000, 3000, 2000, 2000, 150, 7)]
    for prizes in ([50, 30, 20], [40, 25, 15, 10, 6, 4], [1]):
        assert poker.icm(stacks, prizes) == pytest.approx(plain_icm(stacks, prizes), rel=1e-13)
    assert poker.icm([7] * 17, range(17, 0, -1)) == pytest.approx([9] * 17)
    assert poker.icm([0, 9, 0, 1], [50, 30, 15, 5]) == pytest.approx([10, 48, 10, 32])
    assert "38.3929" in cli("icm", "5,000", 3000, 2000, "--prizes", "50%,30%,20%").stdout
    assert "38.3929" in cli("icm", "--prizes", "50,30,20", 5000, 3000, 2000).stdout
    winner_takes_all = cli("icm", 3000, 1000, "--prizes", 100, "--format", "json").stdout
    assert [row["value"] for row in json.loads(winner_takes_all)] == [75, 25]
    assert "no thousands" in cli("icm", 5, 3, "--prizes", "1,000,500", status=1).stderr


@pytest.mark.parametrize(
    ("stacks", "prizes", "cause"),
    [
        ([1] * 21, [1], "over 20 stacks"),
        ([1, -1], [1], "number 2 of stacks"),
        ([1, float("nan")], [1], "number 2 of stacks"),
        ([0, 0], [1], "no stack has chips"),
        ([1, 2], [3, 2, 1], "3 prizes and 2 players"),
        ([1, 2], [1, 2], "first place first"),
    ],
)
def test_icm_refuses(stacks, prizes, cause):
    with pytest.raises(InputError, match=cause):
        poker.icm(stacks, prizes)


def plain_result(stacks, ante, dead, prizes, others, acts, places):
    """Chip by chip: the smallest stake left makes the next pot."""
    posted = [min(own, ante + blind) for own, blind in zip(stacks, (0, 0.5, 1), strict=True)]
    after = [stacks[0], stacks[1], stacks[2] - dead]
    left = [own if act else small for own, act, small in zip(after, acts, posted, strict=True)]
    after = [own - put for own, put in zip(after, left, strict=True)]
    while paying := [seat for seat in range(3) if left[seat] > 1e-12]:
        step, best = min(left[s] for s in paying), min(places[s] for s in paying if acts[s])
        winners = [seat for seat in paying if acts[seat] and places[seat] == best]
        for seat in paying:
            left[seat] -= step
            after[seat] += (step * len(paying) + dead) / len(winners) * (seat in winners)
        dead = 0
    if prizes is None:
        return np.subtract(after, stacks)
    # A crumb of his old stack ranks a player who is out.
    crumbs = [
        max(own, 1e-9 * 1e-6 ** sum(s > was for s in stacks))
        for own, was in zip(after, stacks, strict=True)
    ]
    return plain_icm([*map(Fraction, crumbs), *others], prizes)[:3]


@pytest.mark.parametrize(
    "game",
    [
        ([10, 8, 12], 0.125, 0, None, []),
        ([20, 4, 9], 0, 1, [50, 30, 20], [6]),
        ([7, 7, 15], 0.1, 0, [50, 30, 20], []),
    ],
)
def test_a_plain_best_response_gains_what_the_answer_says(small, count, game):
    found = poker.push_fold_three(*game, tables=small)
    share = {spot: own["share"].to_numpy() for (spot,), own in found.group_by("spot")}
    counts = count(product(FEW, repeat=3)).reshape(*[len(FEW)] * 3, 13)
    spots = {
        (): "button",
        (0,): "small_blind",
        (1,): "small_blind_vs_button",
        (1, 1): "big_blind_vs_both",
    }
    spots |= {(1, 0): "big_blind_vs_button", (0, 1): "big_blind_vs_small_blind"}
    ends = [acts for acts in product((0, 1), repeat=3) if any(acts)]
    results = {
        acts: counts @ np.array([plain_result(*game, acts, p) for p in PLACES], float)
        for acts in ends
    }

    def value(share, seat):
        total = 0
        for acts in ends:
            goes = [share.get(spots.get(acts[:n]), np.ones(len(FEW))) for n in range(3)]
            chances = (own if act else 1 - own for own, act in zip(goes, acts, strict=True))
            total += np.einsum("a,b,c,abc", *chances, results[acts][..., seat])
        return total / counts.sum()

    for seat in range(3):
        own, best = [name for acts, name in spots.items() if len(acts) == seat], dict(share)
        for spot, hand in product(own, range(len(FEW))):
            tries = [
                best | {spot: np.where(np.arange(len(FEW)) == hand, x, best[spot])} for x in (0, 1)
            ]
            best = max(tries, key=lambda tried, seat=seat: value(tried, seat))
        told = found.filter(spot=own[0]).row(0, named=True)
        assert value(share, seat) == pytest.approx(told["value"], abs=1e-4)
        assert value(best, seat) - value(share, seat) == pytest.approx(
            told["still_to_gain"], abs=1e-6
        )
        assert told["still_to_gain"] < 1e-3


def test_with_no_button_the_blinds_play_heads_up(small, count):
    counts = count(product(FEW, repeat=3)).reshape(*[len(FEW)] * 3, 13).sum(axis=0)
    won = counts @ [(1 + np.sign(order[2] - order[1])) / 2 for order in PLACES]
    heads_up = PushOrFold(counts.sum(axis=2), won / counts.sum(axis=2)).solved(10, 0)
    found = poker.push_fold_three([0, 10, 14], tables=small)
    push, call = (found.filter(spot=own) for own in ("small_blind", "big_blind_vs_small_blind"))
    assert push["value"][0] == pytest.approx(heads_up.value, abs=1e-4)
    assert [*push["share"], *call["share"]] == pytest.approx(
        [*heads_up.push, *heads_up.call], abs=0.02
    )


def test_a_seat_that_the_blind_puts_all_in_never_folds(small):
    found = poker.push_fold_three([5, 0.4, 0.9], tables=small)
    assert found.filter(found["spot"] != "button")["share"].min() == 1
    assert sum(found.unique("value")["value"]) == pytest.approx(0, abs=1e-6)


def test_the_command_gives_grids_a_chart_and_ranges_that_read_back(small, cli, tmp_path):
    words = "--stacks", "10,10,10", "--chart", tmp_path / "c.png", "--tables", small
    ranges = [
        own[7:] for own in cli("push-fold", *words).stdout.splitlines() if own[:7] == "range: "
    ]
    stored = handtables.scan("holdem_push_fold_three", small).filter(stack=10).collect()
    for text, (_, rows) in zip(ranges, stored.group_by("spot", maintain_order=True), strict=True):
        hands = sum(
            len(OF_CLASS[name]) * round(own, 2) for name, own in rows["hand", "share"].rows()
        )
        assert poker.range_hands(text)["weight"].sum() == pytest.approx(hands)
    assert (tmp_path / "c.png").stat().st_size > 10_000


@pytest.mark.parametrize(("stacks", "spots"), [("10,8,12", 6), ("0,8,12", 2)])
def test_the_apps_page_says_what_the_command_does(stacks, spots, small, cli):
    poker_views.push_fold(form := Form({"stacks": stacks}, str(small), None))
    page = routes.templates().get_template("push-fold.html").render(form=form, page="push-fold")
    said = cli("push-fold", "--stacks", stacks, "--tables", small).stdout.splitlines()
    ranges = [own.removeprefix("range: ") for own in said if own.startswith("range: ")]
    assert len(ranges) == page.count("% of hands</h2>") == spots
    assert all(f">{own}<" in page for own in ranges)
    _, value, still_to_gain = said[-1].split()
    assert f"<td>big blind<td>{value}<td>{still_to_gain}<" in page


@pytest.mark.parametrize(("stacks", "spots"), [("10,8,12", 6), ("0,8,12", 2)])
def test_the_chart_has_only_the_spots_that_come(stacks, spots, small, cli, tmp_path):
    cli("push-fold", "--stacks", stacks, "--chart", tmp_path / "c.svg", "--tables", small)
    assert (tmp_path / "c.svg").read_text().count('id="axes_') == spots
