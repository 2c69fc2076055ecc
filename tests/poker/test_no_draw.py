"""The best line that a hand makes, bets with no draw, and three cards."""

import json
from collections import Counter
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, pairwise
from random import Random

import numpy as np
import pytest

import handtables
from handtables import HandError, InputError, poker
from handtables.cards.decks import DECKS
from handtables.cards.keys import hand_of
from handtables.cards.text.parsing import parse_cards
from handtables.cards.video.shipped import SHIPPED
from handtables.poker.paytables import find_paytable, paytable_of
from handtables.sql.running import run_query
from handtables.sql.saved_queries import SavedQuery, saved_queries
from tests.cards import oracle

JACKS = dict(SHIPPED["jacks_or_better_9_6"][1])
LINES = "five_of_a_kind royal_flush straight_flush four_of_a_kind full_house flush straight"
LINES = [*LINES.split(), "three_of_a_kind", "two_pair", "joker_anything"]
STUD = dict(zip(LINES, [500, 250, 50, 10, 10, 8, 8, 3, 2, 1], strict=True))
ANYTHING = dict(zip(LINES, [100, 800, 50, 10, 5, 4, 3, 2, 1, 1], strict=True))
ANYTHING["wild_royal_flush"] = 100


def without(pays, line):
    return {name: pay for name, pay in pays.items() if name != line}


def test_a_joker_with_an_ace_is_joker_anything_and_a_written_0_stands():
    found = poker.analyze_paytable(ANYTHING, "one_joker")
    assert round(found.expected_return, 6) == 0.795028
    assert (found.draw, found.by_other_lines) == (True, "jacks_or_better by joker_anything")
    zero = poker.analyze_paytable(ANYTHING | {"Jacks or Better": 0}, "one_joker")
    assert (round(zero.expected_return, 6), zero.by_other_lines) == (0.756561, "")


@pytest.mark.parametrize(
    ("cards", "deck", "pays", "pay"),
    [
        ("5c 6c 7c 8c 9c", "standard", without(JACKS, "straight_flush"), 6),
        ("Jo Js Qs Ks As", "one_joker", {"Royal Flush": 800, "Straight Flush": 50}, 800),
        ("Jo Js Qs Ks As", "one_joker", {"Natural Royal": 800, "Straight Flush": 50}, 50),
    ],
)
def test_a_made_hand_with_no_line_is_kept(cards, deck, pays, pay):
    assert poker.holds(cards, pays, deck).row(0) == (cards, pay)


def plainly_made(cards, deck):
    """Every category of any five of the cards, with any rank for each wild one."""
    found = set()
    for five in combinations(cards, 5):
        naturals = [card for card in five if not oracle.is_wild(card, deck)]
        suited, wilds = len({card[1] for card in naturals}) <= 1, 5 - len(naturals)
        for others in combinations_with_replacement(oracle.RANKS, wilds):
            ranks = "".join(card[0] for card in naturals) + "".join(others)
            found.update(oracle._made(ranks, suited, wilds, deck))
            (first, most), (_, second), *_ = [*Counter(ranks).most_common(), ("", 0)]
            sets = {"four_of_a_kind": most >= 4, "three_of_a_kind": most >= 3}
            sets |= {"two_pair": second >= 2, "jacks_or_better": most >= 2 and first in "JQKA"}
            found.update(name for name, made in sets.items() if made)
        found.update(["joker_anything"] * (wilds > 0))
    return found | ({"royal_flush"} if "wild_royal_flush" in found else set())


@pytest.mark.parametrize(
    ("deck", "size"),
    [("standard", 7), ("two_jokers", 5), ("one_joker", 6), ("deuces_wild", 5), ("short_deck", 7)],
)
def test_each_hand_is_paid_as_a_plain_reading_of_the_rule_says(deck, size):
    random, lines = Random(size), [*LINES, "jacks_or_better"]
    lines = [line for line in lines if DECKS[deck].wild_cards or line not in (LINES[0], LINES[-1])]
    for _ in range(12):
        pays = {line: random.randrange(9) for line in random.sample(lines, 5)}
        payout = paytable_of(pays, deck, False, size).payout
        for cards in (oracle.rich_hand(random, deck, size) for _ in range(25)):
            others = [pays[line] for line in plainly_made(cards, deck) & pays.keys()]
            [case] = payout.finals.cases_of(
                np.array([hand_of(parse_cards(" ".join(cards), DECKS[deck]))])
            )
            paid = payout.pays.get(payout.lines[payout.endings[case]], 0)
            assert paid == pays.get(oracle.category(cards, deck), max(others, default=0)), cards


@pytest.mark.parametrize(
    ("pays", "how", "returned"),
    [
        (STUD, {"deck": "two_jokers", "draw": False}, Fraction(1_928_640, 3_162_510)),
        ("pair_plus", {}, Fraction(21_588, 22_100)),
        ("trips", {}, pytest.approx(0.965021, abs=5e-7)),
    ],
)
def test_the_reference_returns(pays, how, returned):
    found = poker.analyze_paytable(pays, **how)
    assert (found.exact_return, found.draw) == (returned, False)
    assert found.house_edge == pytest.approx(1 - found.lines["contribution"].sum())
    assert found.hit_rate == pytest.approx(
        found.lines.filter(found.lines["pay"] > 0)["probability"].sum()
    )
    assert poker.standard_deviation(pays, **how) ** 2 == pytest.approx(found.variance)


def test_the_hands_of_every_deck_and_size_are_those_of_the_counts(rows):
    by_lines = """SELECT deck, cards, list_filter(string_split(own_lines, ' '),
            lambda line: line NOT IN ('natural_royal_flush', 'kings_or_better', 'pair'))[1],
            sum(combinations)
        FROM poker_made_lines WHERE cards > 3 GROUP BY ALL ORDER BY ALL"""
    counts = "SELECT deck, cards, category, combinations FROM poker_counts ORDER BY ALL"
    assert rows(by_lines) == rows(counts)


def test_a_line_by_rank_counts_with_seven_cards():
    found = poker.analyze_paytable({"Four Aces": 1, "Four Aces with 2-4": 2}, draw=False, cards=7)
    # Three more cards from 48, of which 36 are no 2, 3 or 4.
    assert found.lines.filter(found.lines["pay"] > 0)["combinations"].to_list() == [
        17296 - 7140,
        7140,
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Straight flush,40 to 1\nTrips,30 to 1\nStraight,6 to 1\nFlush,4 to 1\nPair,1 to 1",
        "Pair;1:1\nFlush;4:1\nStraight;6:1\nThree of a kind;30:1\nStraight flush;40:1",
        "Pair Plus\nSF 40 to 1\nTrips 30 to 1\nStraight 6 to 1\nFlush 4 TO 1\nPair 1 to 1",
        "Straight flush: 40-to-1\nTrips: 30:1\nStraight: 12 to 2\nFlush: 4/1\nOne pair: 1:1",
        "All pays to 1.\nStraight flush,40\nTrips,30\nStraight,12/2\nFlush,4\nPair,Even money",
        "Hand,Pays (to 1)\nStraight flush,40\nTrips,30\nStraight,6\nFlush,4\nPair,1",
    ],
)
def test_odds_get_their_stake_back(tmp_path, text):
    (tmp_path / "p.txt").write_text(text)
    found = find_paytable(str(tmp_path / "p.txt"), None, False, 3)
    assert found.pays == paytable_of("pair_plus").pays


@pytest.mark.parametrize("text", ["Hand,Odds\nFlush,4\nPair,1", "Flush,4 to 1\nPair,1"])
def test_a_pay_that_may_lack_its_stake_is_refused(tmp_path, text):
    (tmp_path / "p.csv").write_text(text)
    with pytest.raises(InputError, match="among odds"):
        find_paytable(str(tmp_path / "p.csv"), None, False, 3)


def test_joker_anything_takes_no_hand_that_makes_a_pair_line():
    tables = {"Pair": 2}, {"Pair": 2, "Joker anything": 1}
    plain, more = (poker.analyze_paytable(pays, "one_joker", draw=False) for pays in tables)
    assert plain.exact_return == more.exact_return


def test_ruin_with_no_draw_is_that_of_following_every_hand():
    chances = poker.analyze_paytable("pair_plus").lines["pay", "probability"].rows()
    alive = Counter({3: 1.0})
    for _ in range(20):
        before, alive = alive, Counter()
        for money, chance in before.items():
            for pay, share in chances:
                alive[money - 1 + pay] += chance * share
        del alive[0]
    assert poker.risk_of_ruin("pair_plus", 3, hands=20) == pytest.approx(1 - alive.total())


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ({"cards": 7}, "pass --no-draw"),
        ({"draw": False, "cards": 4}, "3, 5, 6 or 7"),
        ({"draw": False, "cards": 3}, "no hand of 3 cards is at best four_of_a_kind"),
        ({"draw": False, "cards": 3, "deck": "bug"}, "standard deck only"),
        ({"draw": False, "strategy": JACKS}, "no strategy"),
    ],
)
def test_a_machine_that_cannot_be_is_refused(how, cause):
    with pytest.raises(InputError, match=cause):
        poker.analyze_paytable(JACKS, **how)


def test_the_commands_say_whether_there_is_a_draw(cli, tmp_path):
    (file := tmp_path / "stud.csv").write_text("".join(f"{k},{v}\n" for k, v in STUD.items()))
    words = file, "--deck", "two_jokers", "--no-draw"
    found = json.loads(cli("paytable", *words, "--format", "json").stdout)
    assert (found["draw"], found["exact_return"]) == (False, "1928640/3162510")
    assert "wild_royal_flush by royal_flush" in found["paid_by_other_lines"]
    assert "draw: no" in cli("bankroll", *words, "--hands", 100).stdout
    assert "nothing to hold" in cli("strategy", "trips", status=1).stderr


def asked(name, changes=(), **given):
    sql = saved_queries()[name].sql
    for old, new in changes:
        assert old in sql
        sql = sql.replace(old, new)
    with run_query(SavedQuery.parse(sql), given) as (columns, rows):
        return dict(zip(columns, next(rows), strict=True))


def test_plain_sql_prices_alike_or_says_that_it_cannot():
    pays = " ".join(f"{line}={pay}" for line, pay in STUD.items())
    found = asked("poker_own_side_bet", pays=pays, cards="5", deck="two_jokers")
    assert (found["paid"], found["hands"]) == (1_928_640, 3_162_510)
    with pytest.raises(InputError, match="no line flsh"):
        asked("poker_own_side_bet", pays="flsh=3")
    found = asked(
        "poker_own_paytable", [("('straight_flush', 50),", "")], full_house="9", flush="6"
    )
    lacking = poker.analyze_paytable(without(JACKS, "straight_flush"))
    assert found["expected_return"] == pytest.approx(lacking.expected_return, abs=1e-12)
    with pytest.raises(InputError, match="two_pair is missing"):
        asked("poker_own_paytable", [("('two_pair', 2),", "")])


def three_card_merit(cards):
    ranks = sorted((oracle.RANKS.index(card[0]) for card in cards), reverse=True)
    ranks = [1, 0, -1] if ranks == [12, 1, 0] else ranks
    straight, flush = ranks[0] - ranks[2] == 2 == len({*ranks}) - 1, len({c[1] for c in cards}) == 1
    groups = sorted(ranks, key=ranks.count, reverse=True)
    return straight and flush, len({*ranks}) == 1, straight, flush, len({*ranks}) == 2, groups


def test_three_cards_are_counted_and_ranked():
    counts = handtables.scan("poker_three_card_counts").collect()["combinations"].to_list()
    assert counts[::-1] == [48, 52, 720, 1096, 3744, 16440]
    hands = sorted(combinations(oracle.CARDS, 3), key=three_card_merit, reverse=True)
    ranks = poker.rank([" ".join(hand) for hand in hands], game="three_card").tolist()
    steps = [three_card_merit(a) != three_card_merit(b) for a, b in pairwise(hands)]
    assert (ranks[0], ranks[-1], np.diff(ranks).tolist()) == (1, 741, steps)
    assert poker.rank([[51, 47, 43]], game="three_card") == poker.rank("AsKsQs", "three_card") == 1
    for bad in (["AsKs"], ["As As Ks"], [[1, 2, 3, 3]], [[1, 2, 60]]):
        with pytest.raises(HandError, match="row 0"):
            poker.rank(bad, game="three_card")
