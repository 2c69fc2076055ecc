"""Ranges: reading them, their equity against OMPEval and phevaluator, and what they hit."""

import json
from collections import Counter
from itertools import combinations, product
from math import prod
from random import Random

import polars as pl
import pytest
from phevaluator import evaluate_cards

import handtables
from handtables import InputError, charts, poker
from handtables.cards.holdem import sweep
from tests.cards.oracle import CARDS

TIGHT = "77+,ATs+,KTs+,QJs,AJo+,KQo"
WIDE = "22-99,AQs-A8s,A5s,A4s,K9s+,Q9s+,J9s+,T8s+,97s+,87s,76s,65s,AQo,AJo,KQo"


def class_of(hand):
    return hand[0] + hand[2] + ("" if hand[0] == hand[2] else "s" if hand[1] == hand[3] else "o")


def by_class(text):
    """Each whole class as `AKs` or `AKs:0.5`, and the hands of the others."""
    rows = poker.range_hands(text).rows()
    counts = Counter((class_of(hand), weight) for hand, weight in rows)
    names = (
        (name if counts[name, weight] == {"s": 4, "o": 12}.get(name[-1], 6) else hand, weight)
        for hand, weight in rows
        for name in [class_of(hand)]
    )
    return {name + f":{weight:g}" * (weight != 1) for name, weight in names}


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("[50]AKo, QQ[/50], KK+", "AKo:0.5 QQ:0.5 KK AA"),
        ("AA,KK,QQ:0.5,AKs:0.75,JJ:0", "AA KK QQ:0.5 AKs:0.75"),
        ("AcAd: 1,AhKh: 0.5", "AdAc AhKh:0.5"),
        ("AA,[25%]AKs[/25%]", "AA AKs:0.25"),
        ("[0.5]AA[/0.5],[40]KK[/40]", "AA:0.005 KK:0.4"),
        ("75: AQs 98s,50:KK+ ", "AQs:0.75 98s:0.75 KK:0.5 AA:0.5"),
        ("100: AA, AKs, 75: AQs, 50: 98s, 25%: 99", "AA AKs AQs:0.75 98s:0.5 99:0.25"),
        ("AA,QQ@50 77:0.5; 88 : 20%", "AA QQ:0.5 77:0.5 88:0.2"),
        ("QQ+, AA:0.5", "QQ KK AA:0.5"),
        ("{ KK+, A10s+ }", "KK AA ATs AJs AQs AKs"),
        ("4x 5Xs\n3xo", "43s 43o 42s 42o 54s 53s 52s 32o"),
        ("AK-AQ, 44 – 22", "AKs AKo AQs AQo 44 33 22"),
        ("AhKh-AhJh, KsJs+, 7d6d-5d4d", "AhKh AhQh AhJh KsJs KsQs 7d6d 6d5d 5d4d"),
        ("T9s+ 86s+", "T9s 86s 87s"),
        ("A♠ K♦", "AsKd"),
        ("\ufeffａｋｓ，1010", "AKs TT"),
        ("2%", "AA KK QQ JJ"),
        ("KK, Top 0.1 %", "AA KK"),
        ("1%-2%", "QQ JJ"),
        ('"QQ", "KK", “AKs”', "QQ KK AKs"),
        ("['QQ', 'A5s-A4s']", "QQ A5s A4s"),
        ('{"AA": 1, "AKs": 0.5}', "AA AKs:0.5"),
        ("QQ+ !KK", "QQ AA"),
        ("2%!AA, ! JJ", "KK QQ"),
        ("!AA, [50]QQ+[/50]", "QQ:0.5 KK:0.5"),
        ("4xs-3xs", "43s 42s 32s"),
        ("1%, KK+", "AA KK"),
        ("1%, 22", "AA KK 22"),
        ("0%-0.9%, 33-22", "AA KK 33 22"),
        ("0.7%, 33, 22:0.5", "33 22:0.5"),
        ("1%:50%", "AA:0.5 KK:0.5"),
        ("1%:0.5, QQ@50,77,AK", "AA:0.5 KK:0.5 QQ:0.5 77 AKs AKo"),
    ],
)
def test_a_range_is_read_as_people_paste_it(text, wanted):
    assert by_class(text) == set(wanted.split())


@pytest.mark.parametrize(
    "text", ["random", "Any Two", "100%", "xx", "22+,A2+,K2+,Qx,Jx,Tx,9x,8x,7x,6x,5x,4x,3x"]
)
def test_ways_to_write_every_hand(text):
    assert poker.range_hands(text)["weight"].to_list() == [1] * 1326


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("QQ:50", "for 50%, write it with the %"),
        ("75: 99", "75%: 99 for a weight in front"),
        ("top 25", "'top' is no hand"),
        ("AA@33,33", "decimal comma"),
        ("[50]AA[/25]", "stray"),
        ("QQ@0.5", "may mean 0.5% or 50%"),
        ("[1]AA[/1]", "may mean 1% or 100%"),
        ("AA,QQ:0,75", "decimal comma"),
        ("AA 50%", "may be a weight or the best hands"),
        ("QQ+:0.5,AA:0.7", "second weight"),
        ("[50]AA", "not closed"),
        ("AA[/50]", "stray"),
        ("AA:", "stray"),
        ('QQ+,!"AA,KK"', "leaves out a group"),
        ("AA:-1", "stray"),
        ("AA@150", "above 100%"),
        ("120%", "no share"),
        ("Kx-K5", "no hand or range"),
        ("AhKh-AsQs", "no hand or range"),
        ("!AA", "say from what, as in random,!AA"),
        ("QQ+,!", "'!' is no hand"),
        ("QQ+,!AA:0.5", "both ! and a weight"),
        ("15%,!QQ+,KK", "'KK' names again a hand that ! took out"),
        ("16%, 22+ A2s+ KTs+ A7o+", "which is 16.7%, .* write 0%-16%"),
        ("22+ A2s+ KTs+ A7o+, 16.7%", "may be the size of the list"),
        ("1%, AK", "may be the size of the list"),
        ("AA:0", "is empty"),
        (" ", "is empty"),
        ("AA," * 40_000, "longer than"),
    ],
    ids=lambda own: own[:20],
)
def test_an_ambiguous_or_bad_range_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        poker.range_hands(text)


@pytest.mark.parametrize(
    ("text", "same", "count"),
    [
        ("22+ Kx+ Q2s+ Q8o+", "22+ A2+ K2+ Q2s+ Q8o+", 78 + 16 * 23 + 4 * 10 + 12 * 4),
        ("Qxs+ Axo+", "A2+ K2s+ Q2s+", 16 * 12 + 4 * 21),
        ("15%,!AA", "KK-55 A5s+ K9s+ QJs A9o+ KJo+", 6 * 9 + 4 * 14 + 12 * 7),
        *(
            (f"{label} 22+ A2s+ KTs+ A7o+", "22+ A2s+ KTs+ A7o+", 222)
            for label in ("16.7%,", "16.74%", "17%;", "Top 16.7 %,")
        ),
        ("65.6%, 22+ Kx+ Q2s+ Q5o+ J2s+ J7o+", "0%-65.6%, 22+ A2+ K2+ Q2s+ Q5o+ J2s+ J7o+", 866),
    ],
)
def test_a_range_from_a_tool_is_the_one_written_out(text, same, count):
    hands = poker.range_hands(text)
    assert hands.equals(poker.range_hands(same)) and len(hands) == count


def test_a_percentage_that_fits_its_list_is_a_label_and_the_note_says_so():
    equity, note = poker.range_equity(["16.7%, 22+ A2s+ KTs+ A7o+", "KK"])["equity", "note"].row(0)
    assert round(equity, 4) == 0.2760 and note.startswith("16.7% is the size of the list")
    union, kings = poker.range_equity(["10%, 22+", "Kx+"])["note"]
    assert union.endswith("The list after 10% is 5.9%, and the range is both.")
    assert kings == "Kx+ is A2s+, K2s+, A2o+, K2o+."


@pytest.mark.parametrize("start", ["", "KK@", "KK:", "KK:0,", "KK ", "top ", "[", "1%-", "1e-"])
def test_a_number_as_long_as_a_range_may_be_is_refused(start):
    """An expression that tried each way to part the digits would not finish."""
    with pytest.raises(InputError, match=r"no hand or range|stray"):
        poker.range_hands(start + "7" * 99_990 + "y")


def test_the_answer_says_how_a_percentage_and_a_connector_were_read(cli):
    percentage, connector = poker.range_equity(["top 15%", "T9s+, AKs+"])["note"]
    taken = poker.range_hands(percentage.removeprefix("15% is ").rstrip("."))
    assert taken.equals(poker.range_hands("15%")) and abs(len(taken) - 0.15 * 1326) < 6
    order = handtables.scan("holdem_starting_hands").sort("equity").collect()["hand"].to_list()
    assert by_class("15%") == set(order[-len(by_class("15%")) :])
    assert connector.startswith("T9s+ is T9s alone") and connector.endswith("write T9s-AKs.")
    assert by_class("T9s-AKs") == {"T9s", "JTs", "QJs", "KQs", "AKs"}
    assert percentage in cli("hits", "15%", "--board", "2c3c4d").stderr


@pytest.mark.parametrize(
    ("board", "dead", "ranges", "wanted"),
    [
        ("Td7s8d", "", [TIGHT, WIDE], [0.5261761395, 0.4738238605]),
        ("Td7s8d", "", ["AcKh", WIDE], [0.4159383692, 0.5840616308]),
        ("Td7s8d", "", ["random", "random"], [0.5, 0.5]),
        ("Td7s8d2c", "", [TIGHT, WIDE], [0.5186431669, 0.4813568331]),
        ("Td7s8d", "", [TIGHT, WIDE, "QQ+,AK"], [0.3145111682, 0.3174508294, 0.3680380023]),
        ("", "", ["AA,KK", "KK,QQ", "QQ,AA"], [0.4564136883, 0.1583390115, 0.3852473002]),
        ("2c3c", "", ["AK", "random"], [0.5923468157, 0.4076531843]),
        ("2c3c8h", "6h", ["random", "AA", "33"], [0.0558234071, 0.1153502859, 0.8288263070]),
        ("4hAd3c4c7c", "6h", ["random", "random", "AK"], [0.1520147386] * 2 + [0.6959705228]),
        ("", "", ["KcQc", "6c5c,AQo+"], [0.3137573087, 0.6862426913]),
    ],
)
def test_the_equities_are_ompevals(board, dead, ranges, wanted):
    found = poker.range_equity(ranges, board, dead)
    assert found["equity"].to_list() == pytest.approx(wanted, abs=1e-10)
    assert found["range", "error", "samples"].rows() == [(own, 0, 0) for own in ranges]


def by_phevaluator(ranges, board, dead):
    met, won = Counter(), Counter()
    for deal in product(*(own.items() for own in ranges)):
        cards = [card for hand, _ in deal for card in hand] + board + dead
        live = [card for card in CARDS if card not in cards]
        for rest in combinations(live, 5 - len(board)) if len(set(cards)) == len(cards) else ():
            ranks = [evaluate_cards(*hand, *board, *rest) for hand, _ in deal]
            weight = prod(weight for _, weight in deal)
            for player, ((hand, _), rank) in enumerate(zip(deal, ranks, strict=True), 1):
                met[player, "".join(hand)] += weight
                won[player, "".join(hand)] += weight * (rank == min(ranks)) / ranks.count(rank)
    return met, won


@pytest.mark.parametrize("seed", range(20))
def test_weighted_ranges_agree_with_phevaluator_hand_by_hand(seed):
    random, players = Random(seed), 2 + seed % 5
    # Cards of few suits or ranks, so that flushes, split pots and blockers are common.
    near = random.choice([lambda c: c[1] in "cd", lambda c: c[0] in "89TJQKA"])
    deck = list(filter(near, CARDS))
    board, dead = random.sample(deck, 3 if players == 2 else 4 + seed % 2), ["2s"] * (seed % 3 == 0)
    hands = [pair[::-1] for pair in combinations(deck, 2)]
    ranges = [
        {hand: random.choice([1, 0.5, 0.01]) for hand in random.sample(hands, 5)}
        for _ in range(players)
    ]
    texts = [",".join(f"{''.join(h)}:{w}" for h, w in own.items()) for own in ranges]
    (met, won), given = by_phevaluator(ranges, board, dead), (texts, "".join(board), "".join(dead))
    if not met:
        with pytest.raises(InputError, match="empty"):
            poker.range_equity(*given)
        return
    rows = poker.range_equity(*given, by_hand=True)["player", "hand", "equity", "share"].rows()
    total = met.total() / players
    assert {row[:2]: row[2] for row in rows} == pytest.approx({k: won[k] / met[k] for k in met})
    assert {row[:2]: row[3] for row in rows} == pytest.approx({k: met[k] / total for k in met})
    wanted = [sum(won[k] for k in met if k[0] == n + 1) / total for n in range(players)]
    assert poker.range_equity(*given)["equity"].to_list() == pytest.approx(wanted)


def test_renaming_suits_spares_boards_and_changes_no_hands_equity():
    found = poker.range_equity(["AKs,QQ", "JTs:0.5,KK"], "2c3c4c", by_hand=True)
    for hand, equity in found.filter(player=1)["hand", "equity"].rows():
        alone = poker.range_equity([hand, "JTs:0.5,KK"], "2c3c4c")["equity"][0]
        assert equity == pytest.approx(alone, abs=1e-12)
    known = poker.equity(["AsKs", "QdQc"], dead="2h")["equity"].to_list()
    swept = poker.range_equity(["AsKs", "QdQc"], dead="2h")["equity"].to_list()
    assert swept == pytest.approx(known, abs=1e-12)


def test_a_sample_repeats_and_lies_within_its_error(monkeypatch):
    given = ["QQ+,AK:0.3", "AQ+,JJ+", "KQs,AA:0.2,76s"], "Td7s8d", "As"
    exact = poker.range_equity(*given)["equity"]
    monkeypatch.setattr(sweep, "MOST_WORK", 0)
    runs = [poker.range_equity(*given, samples=5000, seed=seed) for seed in range(30)]
    misses = pl.concat((own["equity"] - exact) / own["error"] for own in runs)
    assert abs(misses.mean()) < 0.4 and 0.7 < misses.std() < 1.3
    assert runs[3].equals(poker.range_equity(*given, samples=5000, seed=3))
    assert runs[0]["samples"].to_list() == [5000] * 3


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ((["AA", "KK"], "KsKdKh"), "range 2: 'KK' is left empty by the board"),
        ((["AsKs", "AsQs"],), "leave each other empty"),
        ((["AA:0.1", "AA:0.3", "AA:0.7"], "2c3c4d"), "leave each other empty"),
        ((["AA"],), "2 to 6"),
        ((["random"] * 7,), "2 to 6"),
        (("AA KK",), "give a list"),
        ((["AA", None],), "must be one string"),
        ((["AA", "KK"], "2c3c4c5c6c7c"), "has 6 cards"),
        ((["AA", "KK"], "2c3c4c", "4c"), "4c is in both"),
        ((["AA", "KK"], "", "".join(CARDS[:44])), "too few are left"),
    ],
)
def test_a_bad_deal_of_ranges_is_refused(given, cause):
    with pytest.raises(InputError, match=cause):
        poker.range_equity(*given)


def test_the_command_takes_hands_and_ranges_and_says_how_it_counted(cli):
    said = cli("equity", "Ac Kh", WIDE, "--board", "Td7s8d").stdout
    assert "41.5938%" in said and "Exact" in said
    said = cli("equity", *["random"] * 4, "--samples", 2000, "--seed", 7).stdout
    assert "Sampled: 2,000 showdowns, with seed 7" in said and "error" in said
    rows = json.loads(cli("equity", "AKs", "QQ", "--by-hand", "--format", "json").stdout)
    assert rows == poker.range_equity(["AKs", "QQ"], by_hand=True).to_dicts()
    for hands in ("AsKs,AdKd", "AsKs AdKd", "AsKs;AdKd"):
        assert "Exact" in cli("equity", hands, "QdQc").stdout
    assert "86s and 87s alone" in cli("equity", "86s+", "QQ").stderr
    assert "put quotes" in cli("equity", "22+,", "KQs", "QQ", status=1).stderr
    assert "unknown card" in cli("equity", "AsKx", "QdQc", status=1).stderr


def test_the_chart_has_the_first_ranges_classes():
    texts = charts.range_equity(["AKs,22", "QQ"], "2c3d9h").axes[0].texts
    cells = dict(own.get_text().split("\n") for own in texts if "\n" in own.get_text())
    equities = (poker.range_equity([own, "QQ"], "2c3d9h")["equity"][0] for own in ("AKs", "22"))
    assert cells == dict(zip(("AKs", "22"), (f"{100 * own:.1f}" for own in equities), strict=True))


@pytest.mark.parametrize(
    ("hand", "board", "made", "draw"),
    [
        ("9h8h", "7h6h5h", "straight flush", "none"),
        ("7c7d", "7h7s2c", "four of a kind", "none"),
        ("AcKd", "7h7s7c7d", "the board", "none"),
        ("2c2d", "7h7s7c", "full house", "none"),
        ("2h3d", "AhKh9h8h7h", "the board", "none"),
        ("Qh3d", "AhKh9h8h7h", "flush", "none"),
        ("JhTh", "9h8h7c", "straight", "flush draw"),
        ("7c7d", "7hKs2d", "set", "none"),
        ("Ac7d", "7h7s2d", "trips", "none"),
        ("Kc7c", "7hKs2c", "two pair", "backdoor flush"),
        ("QcQd", "JhTs9d", "overpair", "open-ended"),
        ("AcKd", "Kh5s5d", "top pair", "none"),
        ("9c9d", "Kh5s2d", "pocket pair", "none"),
        ("6c5d", "Kh5s2d", "middle pair", "none"),
        ("Ac2c", "Kc5c2d", "bottom pair", "flush draw"),
        ("3c3d", "Kh9s4d", "underpair", "none"),
        ("AcKd", "QhJs4d", "ace high", "gutshot"),
        ("Ac2d", "3h4s9d", "ace high", "gutshot"),
        ("3c2d", "4h5sKd", "nothing", "open-ended"),
        ("Jc9c", "Kc7cTd", "nothing", "flush draw and double gutshot"),
        ("2c2d", "9h8s7d6c", "underpair", "none"),
        ("Qc2d", "9h8s7d6c", "nothing", "none"),
        ("Jc2d", "9h8s7d6c", "nothing", "gutshot"),
        ("KcQd", "9h8h7h2h", "nothing", "none"),
        ("KhQh", "JhTh2c3d4s", "nothing", "none"),
    ],
)
def test_a_hand_is_named_as_a_player_would(hand, board, made, draw):
    assert poker.hits(hand, board).rows() == [(made, draw, 1)]


@pytest.mark.parametrize(
    ("hand", "column", "names", "flops"),
    [
        ("AcKd", "made", "pair|trips|full|four", 6356),
        ("7c6c", "made", "pair|trips|full|four", 6356),
        ("7c7d", "made", "set|full|four", 2304 + 48),  # with the 48 flops of trips
        ("AcKc", "draw", "flush draw", 2145),
        ("7c6c", "draw", "flush draw", 2145),
        ("7c6c", "made", "flush", 165),
        ("JcTd", "made", "straight", 4 * 64),
    ],
)
def test_the_known_shares_of_all_flops(hand, column, names, flops):
    found = poker.hits(hand).filter(pl.col(column).str.contains(names))
    assert found["share"].sum() == pytest.approx(flops / 19600, abs=1e-12)


def test_hits_weigh_the_live_hands_and_classes_of_flops_give_what_all_flops_do():
    found = poker.hits("AA:0.5,KK", "Ah7c2d")
    assert found["made", "share"].rows() == [("set", 0.2), ("pocket pair", 0.8)]
    # With a dead card every flop is gone through. All deuces are alike to a jack-ten's flush.
    slow, quick = (poker.hits("JcTc", dead=own).filter(made="flush") for own in ("2d", ""))
    assert slow["share"].sum() * 18424 == pytest.approx(quick["share"].sum() * 19600)


def test_the_flops_have_the_known_textures(rows):
    query = (
        "SELECT pairing, suits, sum(weight), count(*) FROM holdem_flops GROUP BY ALL ORDER BY ALL"
    )
    assert rows(query) == [
        ("paired", "rainbow", 1872, 156),
        ("paired", "two_tone", 1872, 156),
        ("trips", "rainbow", 52, 13),
        ("unpaired", "monotone", 1144, 286),
        ("unpaired", "rainbow", 6864, 286),
        ("unpaired", "two_tone", 10296, 858),
    ]
    query = "SELECT DISTINCT straights FROM holdem_flops WHERE high || middle || low = ?"
    assert [rows(query, own) for own in ("987", "A32", "K72")] == [[(3,)], [(1,)], [(0,)]]
