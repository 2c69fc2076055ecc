"""Hold'em, against public evaluators' figures and phevaluator."""

import json
from collections import Counter
from fractions import Fraction
from itertools import combinations
from random import Random

import duckdb
import pytest
from phevaluator import evaluate_cards

from handtables import InputError, charts, poker
from handtables.stages import holdem
from tests.cards.oracle import CARDS

COUNTS = "wins, ties, losses"


def by_phevaluator(hands, board, dead):
    gone, counts = set(board).union(dead, *hands), [Counter() for _ in hands]
    ids = [[CARDS.index(card) for card in hand + board] for hand in hands]
    live = [number for number, card in enumerate(CARDS) if card not in gone]
    for rest in combinations(live, 5 - len(board)):
        ranks = [evaluate_cards(*own, *rest) for own in ids]
        best = min(ranks)
        for own, rank in zip(counts, ranks, strict=True):
            own[ranks.count(best) * (rank == best)] += 1
    return [
        (
            "".join(hand),
            *(own[1], own.total() - own[1] - own[0], own[0]),
            float(sum(Fraction(n, share) for share, n in own.items() if share) / own.total()),
        )
        for hand, own in zip(hands, counts, strict=True)
    ]


@pytest.mark.parametrize(
    ("table", "where", "counts"),
    [
        ("matchups", "(hand_a, hand_b) = ('AdAc', 'KdKc')", (1410336, 9308, 292660)),
        ("matchups", "(hand_a, hand_b) = ('AdAc', '7d2c')", (1519445, 8217, 184642)),
        ("class_matchups", "(hand_a, hand_b) = ('AA', 'KK')", (50371344, 285228, 10986372)),
        ("starting_hands", "hand = 'AA'", (1781508418, 11402312, 304661670)),
        ("starting_hands", "hand = 'AKs'", (1389004215, 34610976, 673957209)),
        ("starting_hands", "hand = '72o'", (665146081, 120541920, 1311884399)),
        ("starting_hands", "hand = '32o'", (613318625, 128529945, 1355723830)),
    ],
)
def test_the_tables_have_the_published_counts(rows, table, where, counts):
    assert rows(f"SELECT {COUNTS} FROM holdem_{table} WHERE {where}") == [counts]


def test_every_hand_and_pair_is_there(sql):
    assert sql("SELECT count(*) FROM holdem_matchups") == 1326 * 1225
    assert sql("SELECT count(*) FROM holdem_class_matchups") == 169 * 169
    assert sql("SELECT sum(combinations) FROM holdem_starting_hands") == 1326


def test_the_table_and_the_function_count_alike_by_their_two_methods(rows):
    query = "FROM holdem_matchups ORDER BY hash(hand_a, hand_b) LIMIT 150"
    for a, b, *counts in rows(query):
        assert poker.equity([a, b]).row(0) == (a, *counts)


@pytest.mark.parametrize(
    ("table", "damage", "fact"),
    [
        (holdem.MATCHUPS, "ties + (hand_a = 'AdAc')::INT AS ties", "add up"),
        (holdem.MATCHUPS, "wins + 1 AS wins, losses - 1 AS losses", "both sides"),
        (holdem.CLASS_MATCHUPS, "ties + 1 AS ties", "add up"),
        (holdem.STARTING_HANDS, "ties AS wins, wins AS ties", "together"),
        (holdem.STARTING_HANDS, "1 - equity AS equity", "Equity"),
    ],
)
def test_an_invariant_finds_a_wrong_count(rows, table, damage, fact):
    [query] = (one.violations for one in table.invariants if fact in one.fact)
    assert rows(f"WITH this AS (SELECT * REPLACE ({damage}) FROM {table.name}) {query} LIMIT 1")


def test_a_published_flop():
    assert poker.equity(["AcKh", "KdQs"], "Td7s8d").row(0)[1:4] == (803, 15, 172)


@pytest.mark.parametrize("seed", range(48))
def test_equity_agrees_with_phevaluator(seed):
    random, players, shown = Random(seed), 2 + seed % 8, (0, 3, 3, 3, 4, 5)[seed // 8]
    # Cards of few suits or ranks come first, so that flushes and split pots are common.
    near = random.choice([lambda c: c[1] in "cd", lambda c: c[0] in "9TJQKA", lambda c: True])
    deck = sorted(random.sample(CARDS, 52), key=near, reverse=True)
    hands = [[deck.pop(0), deck.pop(0)] for _ in range(players)]
    board = [deck.pop(0) for _ in range(shown)]
    dead = random.sample(deck, random.randrange(4) if shown else len(deck) - 16)
    found = poker.equity([*map("".join, hands)], " ".join(board), " ".join(dead))
    assert found.rows() == by_phevaluator(hands, board, dead)


@pytest.mark.slow
def test_a_three_way_preflop_agrees_with_phevaluator():
    hands = [["As", "Ks"], ["Ah", "Kd"], ["7s", "6s"]]
    assert poker.equity([*map("".join, hands)]).rows() == by_phevaluator(hands, [], [])


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ((["AsKs", "as Qd"],), "As is in both hand 1 and hand 2"),
        ((["AsKs", "QdQc"], "2c 3c Qd"), "Qd is in both hand 2 and the board"),
        ((["AsKs", "QdQc"], "2c 3c 4c", "4c"), "4c is in both the board and the dead cards"),
        ((["AsAs", "QdQc"],), "hand 1: 'AsAs' has As twice"),
        ((["AsKs", "QdQc"], "2c 3c"), "has 2 cards; it has 0, 3, 4 or 5"),
        ((["AsKs", "Qd"],), "hand 2: 'Qd' has 1 card"),
        ((["AsKs", "QdJo"],), "has Jo"),
        ((["AKs", "QQ+"],), "names no suits"),
        ((["AsKs"],), "2 to 9 hands"),
        (([CARDS[n] + CARDS[n + 10] for n in range(10)],), "2 to 9 hands"),
        (("AsKs QdQc",), "give a list"),
        ((["AsKs", None],), "must be"),
        ((["AsAh", "AdAc"], "", "".join(CARDS[:44])), "too few are left"),
    ],
)
def test_a_bad_deal_is_refused(given, cause):
    with pytest.raises(InputError, match=cause):
        poker.equity(*given)


def test_the_command(cli):
    words = "equity", "Ac Kh", "K♦Q♠", "--board", "10d7s", "--board", "8d"
    assert "81.8687%" in cli(*words).stdout
    found = json.loads(cli(*words, "--dead", "Js", "--format", "json").stdout)
    assert found == poker.equity(["AcKh", "KdQs"], "Td7s8d", "Js").to_dicts()
    assert "Ac is in both" in cli(*words, "--dead", "Ac", status=1).stderr


def test_preflop_equity_takes_cards_and_classes_however_they_are_written(rows, sql):
    cards, classes = (1410336 + 9308 / 2) / 1712304, (50371344 + 285228 / 2) / (36 * 1712304)
    suited = sql(
        """SELECT avg(equity) FROM holdem_matchups
           WHERE hand_a = 'AhTs' AND hand_b SIMILAR TO 'A(c.c|d.d|h.h|s.s)' AND hand_b[3] = 'T'"""
    )
    cases = {
        ("AdAc", "KdKc"): cards,
        ("ac, A♦", "kc kd"): cards,
        ("AA", " kk"): classes,
        ("KK", "AsAh"): 1 - classes,
        ("10s Ah", "10As"): suited,
        ("ATo", "ats"): suited,
    }
    query = """SELECT preflop_equity(a, b)
               FROM (SELECT unnest(?) a, unnest(?) b, unnest(?) n) ORDER BY n"""
    found = rows(query, *map(list, zip(*cases, strict=True)), [*range(len(cases))])
    assert [equity for (equity,) in found] == pytest.approx([*cases.values()], abs=1e-12)
    assert rows("SELECT preflop_equity(NULL, 'KK'), preflop_equity('AA', NULL)") == [(None, None)]


@pytest.mark.parametrize(
    ("a", "b", "cause"),
    [
        ("AsKs", "Qd Ks", "'Qd Ks' has Ks, and so does AsKs"),
        ("AsAs", "KK", "has As twice"),
        ("AA", "AK", "'AK' is not one class"),
        ("AAs", "KK", "'AAs' is not one class"),
        ("QQ+", "KK", "holdem_ranges"),
        ("AsKsQs", "KK", "has 3 cards; a hold'em hand has 2"),
        ("AA", "AsJo", "has Jo"),
        ("AA", "", "has 0 cards"),
        ("AA", "Xs2d", "unknown card"),
    ],
)
def test_preflop_equity_refuses_a_bad_hand(sql, a, b, cause):
    with pytest.raises(duckdb.Error, match=cause):
        sql("SELECT preflop_equity(?, ?)", a, b)


@pytest.fixture
def ranges(cli):
    def ask(a, b, status=0):
        options = "--param", f"a={a}", "--param", f"b={b}", "--format", "json"
        done = cli("query", "holdem_ranges", *options, status=status)
        return done.stderr if status else json.loads(done.stdout)[0]

    return ask


@pytest.mark.parametrize(
    ("written", "classes"),
    [
        ("QQ+,AKs,A5s-A2s", "QQ KK AA AKs A5s A4s A3s A2s"),
        ("66 - 88; kjo+ KQ", "66 77 88 KJo KQo KQs"),
        ("T9s-87s, 97o-J9o", "T9s 98s 87s 97o T8o J9o"),
        ("AQ+, AKs, 1010, AA+, T9s+", "AQs AQo AKs AKo TT AA T9s"),
    ],
)
def test_a_range_is_the_sum_of_its_classes(ranges, rows, written, classes):
    [wanted] = rows(
        """SELECT sum(wins), sum(ties), sum(losses) FROM holdem_class_matchups
           WHERE hand_a IN ? AND hand_b IN ('KK', 'AA', 'A5o')""",
        classes.split(),
    )
    found = ranges(written, "KK+,A5o")
    assert (found["wins"], found["ties"], found["losses"]) == wanted


def test_a_range_removes_the_cards_that_the_other_holds(ranges):
    assert ranges("AcAd", "AA,AKs")["matchups"] == 1 + 2
    assert ranges("AdAc", "random")["wins"] == 1781508418
    assert "no two that can be dealt" in ranges("AsKs", "AsQs", status=1)
    assert "0 and 6 hands" in ranges("", "AA", status=1)


@pytest.mark.parametrize("term", ["AAs", "A5s-K2s", "A5s-A2o", "AA-A2", "AsAs", "AKx"])
def test_a_term_that_is_no_range_is_named(ranges, term):
    assert f"'{term}' is no hand or range" in ranges(f"KK,{term}", "QQ", status=1)


def test_the_query_reads_weights_and_percentages_as_python_does(ranges):
    found = ranges("[50]AKo, QQ[/50], KK+", "top 15%")
    wanted = poker.range_equity(["[50]AKo, QQ[/50], KK+", "top 15%"])
    assert (found["hands_a"], found["note"]) == (30, wanted["note"][1])
    assert found["equity"] == pytest.approx(wanted["equity"][0], abs=1e-12)


def test_the_grid_has_suited_hands_above_the_diagonal():
    cells = {text.get_position(): text.get_text() for text in charts.starting_hands().axes[0].texts}
    assert (cells[0, 0], cells[1, 0], cells[11, 12]) == ("AA\n85.2", "AKs\n67.0", "32o\n32.3")
