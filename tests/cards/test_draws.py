"""Draw poker: returns against published figures, and holds against drawing every card."""

from fractions import Fraction
from itertools import combinations
from random import Random

import duckdb
import pytest

from handtables import HandError, InputError, poker
from handtables.cards.video import draws
from handtables.cards.video.deals import Deals
from handtables.cards.video.outcomes import DRAW_DECKS, outcome_completions
from handtables.poker.paytables import find_paytable
from handtables.sql.running import find_query, run_query
from tests.cards import oracle

# Returns as published (mostly by the Wizard of Odds), to eight decimals. Then the published
# variances, and combinations of each paying line.
RETURNS = {
    "jacks_or_better_9_6": 0.99543904,
    "bonus_poker_8_5": 0.99165973,
    "double_bonus_10_7": 1.00172522,
    "double_double_bonus_9_6": 0.98980783,
    "triple_double_bonus_9_7": 0.99577809,
    "deuces_wild_full_pay": 1.00761961,
    "deuces_wild_nsud": 0.99728295,
    "joker_poker_kings_or_better": 1.00646297,
    "joker_poker_two_pair": 0.99920499,
    "double_joker_9_5": 0.99970398,
    "aces_and_eights_8_5": 0.99781762,
    "tens_or_better_6_5": 0.99138752,
    "deuces_and_joker": 0.99067538,
    "bonus_deuces_9_4_4_3": 0.99450154,
}
PUBLISHED = {
    "jacks_or_better_9_6": (
        19.51468,
        "493512264 2178883296 47093167764 229475482596 219554786160 223837565784 1484003070324 "
        "2576946164148 4277372890968",
    ),
    "double_double_bonus_9_6": (
        41.98498,
        "488567700 2184917880 1227691500 2854370052 3460011120 7662444216 32494582452 "
        "216474969996 226412247120 254472741540 1500277164324 2453055008724 4212339758244",
    ),
}
JACKS = find_paytable("jacks_or_better_9_6").pays
ONE_A_DECK = [
    "double_double_bonus_9_6",
    "deuces_wild_full_pay",
    "joker_poker_kings_or_better",
    "double_joker_9_5",
]


def plain_pay(cards, game):
    category = oracle.category(cards, game.deck)
    ranks = sorted((card[0] for card in cards if card != "Jo"), key="".join(cards).count)
    if category == "jacks_or_better" and "kings_or_better" in game.pays:
        return any(ranks.count(rank) + cards.count("Jo") == 2 for rank in "KA")
    if category == "four_of_a_kind" and "four_aces" in game.pays:
        kicker, four = ranks[0], ranks[-1]
        if four == "A":
            return game.pays["four_aces_with_2_4" if kicker in "234" else "four_aces"]
        if four in "234":
            return game.pays["four_2_4_with_a_4" if kicker in "A234" else "four_2_4"]
        return game.pays["four_5_k"]
    return game.pays.get(category, 0)


@pytest.mark.parametrize("name", RETURNS)
def test_shipped_pay_tables_return_what_is_published(sql, name):
    assert round(sql("SELECT paytable_return(?)", name), 8) == RETURNS[name]


@pytest.mark.parametrize("name", PUBLISHED)
def test_variances_and_combinations_are_the_published_ones(rows, name):
    found, (variance, counts) = poker.analyze_paytable(find_paytable(name).pays), PUBLISHED[name]
    assert round(found.variance, 5) == variance
    assert found.lines["combinations"][:-1].to_list() == list(map(int, counts.split()))
    assert found.lines["combinations"].sum() == 19_933_230_517_200
    stored = f"SELECT {', '.join(found.lines.columns)} FROM poker_paytables WHERE paytable = ?"
    assert rows(stored + " ORDER BY position", name) == found.lines.rows()


@pytest.mark.parametrize("name", ONE_A_DECK)
def test_holds_equal_drawing_every_card_and_sql_agrees(rows, name):
    game, random = find_paytable(name), Random(name)
    for _ in range(3):
        deal = oracle.rich_hand(random, game.deck, 5)
        found = poker.holds(" ".join(deal), game.pays, game.deck).rows()
        for macro in ("holds", "handtables.holds"):
            assert rows(f"FROM {macro}(?, ?)", " ".join(deal), name) == found
        rest = list(oracle.DECK_CARDS[game.deck])
        for card in deal:
            rest.remove(card)
        assert len(found) == 32
        for kept, value in ((hold.split(), value) for hold, value in found if len(hold) >= 8):
            pays = [plain_pay([*kept, *drawn], game) for drawn in combinations(rest, 5 - len(kept))]
            assert value == float(Fraction(sum(pays), len(pays)))


def test_four_to_a_royal_beat_a_made_flush(rows):
    found = rows("FROM holds('9♥ k♥ 10♥ qh hj', 'jacks_or_better_9_6') LIMIT 1")
    assert found == [("9h Kh Th Qh Jh", 50)]
    assert poker.holds("2h Kh Th Qh Jh", JACKS)["hold"][0] == "Kh Th Qh Jh"


def test_of_tied_holds_the_one_that_draws_fewer_cards_is_first():
    assert poker.holds("9c 9d 9h 9s 2c", JACKS).rows()[:2] == [
        ("9c 9d 9h 9s 2c", 25),
        ("9c 9d 9h 9s", 25),
    ]


def test_holds_works_on_a_column(rows):
    found = rows(
        """SELECT arg_max(hold, expected_value), count(*)
           FROM (VALUES ('2s 2d 9h 7c Kd', 'deuces_wild_nsud'), (NULL, 'deuces_wild_nsud'),
                        ('Js Jd 9h 7c Kd', 'bonus_poker_8_5')) t(cards, paytable),
                holds(cards, paytable)
           GROUP BY cards ORDER BY cards"""
    )
    assert found == [("2s 2d", 32), ("Js Jd", 32)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("FROM holds('As Ks Qs Js Ts 9s', 'jacks_or_better_9_6')", "has 6 cards; a deal has 5"),
        ("FROM holds('As Ks Qs Js Jo', 'jacks_or_better_9_6')", "has Jo, which is not in"),
        ("FROM holds('As Ks Qs Js Ts', 'jacks')", "there is no pay table or file 'jacks'"),
        ("FROM handtables.holds('As Ks Qs Js Ts', 'jacks')", "there is no pay table 'jacks'"),
        ("FROM handtables.holds('As Ks Qs Js Ts', 'tens_or_better_6_5')", "need Python"),
        ("SELECT paytable_return('jacks')", "there is no pay table 'jacks'"),
    ],
)
def test_sql_refuses_a_bad_deal_or_pay_table(rows, call, message):
    with pytest.raises(duckdb.Error, match=message):
        rows(call)


def test_python_refuses_a_bad_deal_or_deck():
    with pytest.raises(HandError, match="has 6 cards; a deal has 5"):
        poker.holds("As Ks Qs Js Ts 9s", JACKS)
    with pytest.raises(InputError, match="the bug deck has no draw tables"):
        poker.analyze_paytable(JACKS, "bug")


@pytest.mark.parametrize("factor", [Fraction(1, 10), 10**5, Fraction(10**20 + 1, 10**20)])
def test_scaling_every_pay_changes_no_hold(factor):
    scaled = poker.analyze_paytable({line: pay * factor for line, pay in JACKS.items()})
    assert scaled.lines["combinations"].equals(poker.analyze_paytable(JACKS).lines["combinations"])


def test_a_line_that_is_left_out_takes_its_general_lines_pay():
    general = poker.analyze_paytable({**JACKS, "four_aces": 80})
    spelled_out = {"four_aces_with_2_4": 80, "four_2_4": 25, "four_5_k": 25, "kings_or_better": 1}
    full = poker.analyze_paytable({**JACKS, "four_aces": 80, **spelled_out})
    assert (full.expected_return, full.variance) == (general.expected_return, general.variance)


def test_a_category_that_is_left_out_is_shown_with_no_pay():
    lines = poker.analyze_paytable({"four_of_a_kind": 25}).lines
    assert lines["line", "pay"].rows()[:3] == [
        ("royal_flush", 0),
        ("straight_flush", 0),
        ("four_of_a_kind", 25),
    ]


def test_jacks_or_better_breaks_even_at_a_royal_of_4880_for_five_coins():
    royal = poker.break_even_royal(JACKS)
    assert round(5 * royal) == 4880
    found = poker.analyze_paytable({**JACKS, "royal_flush": royal})
    assert found.expected_return == pytest.approx(1, abs=1e-14)


def test_a_game_that_wins_without_royals_has_no_break_even():
    with pytest.raises(InputError, match="even if a royal flush pays nothing"):
        poker.break_even_royal({**JACKS, "two_pair": 3})


def test_another_games_strategy_plays_its_hands_for_these_pays():
    bonus = find_paytable("double_double_bonus_9_6").pays
    found = poker.analyze_paytable(bonus, strategy=JACKS)
    assert found.lines["combinations"][0] == 493_512_264
    assert found.expected_return < RETURNS["double_double_bonus_9_6"] - 0.001


def test_plain_sql_prices_a_pay_table_of_ones_own():
    with run_query(find_query("poker_own_paytable"), {"full_house": "9", "flush": "6"}) as (
        _,
        found,
    ):
        assert round(next(found)[0], 8) == RETURNS["jacks_or_better_9_6"]


@pytest.mark.slow
@pytest.mark.parametrize("deck", DRAW_DECKS, ids=lambda deck: deck.name)
def test_no_two_different_holds_share_a_digest(deck):
    deals = Deals(deck)
    completions = outcome_completions(deals)
    numbers, vectors = draws._distinct_vectors(deals, completions)
    for containing, stored in zip(completions.T.copy(), vectors.T.copy(), strict=True):
        assert (deals.drawn(containing) == stored[numbers]).all()
