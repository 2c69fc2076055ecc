"""Pay tables as people type them, and the two poker commands."""

import json
import re
from decimal import Decimal
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from handtables import InputError, poker
from handtables.cards.decks import STANDARD
from handtables.cards.video.line_names import find_line
from handtables.cards.video.outcomes import LINES
from handtables.cards.video.pays import MAX_PAY, Machine, exact_pays
from handtables.cards.video.shipped import SHIPPED
from handtables.poker.paytables import find_paytable

CLEAN = "line,pay\nRoyal Flush,800\n4 of a Kind,25\nTwo Pair,2.5\n"
PAYS = {"royal_flush": 800, "four_of_a_kind": 25, "two_pair": Fraction(5, 2)}


@pytest.fixture
def read(tmp_path):
    def pays(text, encoding="utf-8"):
        file = tmp_path / "配当 'a' [1].csv"
        file.write_bytes(text.encode(encoding))
        return find_paytable(str(file)).pays

    return pays


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.upper().replace(",", " , "),
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.removeprefix("line,pay\n"),
        "Jacks or Better,\n,\n" + CLEAN,
        "My game\nWhat,How much\n" + CLEAN.removeprefix("line,pay\n"),
        'Payout,note,Hand\n800,"rare, sadly",royal\n25,,quads\n5/2,,2 pairs',
        "Hand,Coins,Win\nRoyal Flush,1,800\nquads,1,25\nTwo Pair,1,2.5",
        CLEAN.replace("line,pay", "Two Pair"),
        CLEAN + "Total,99.5%\nPair,0\nFour Deuces,0\n",
        "Two Pair 9/6\n" + CLEAN,
        "Hand | Pays | Odds |\n---|---|---|\nRoyal | 800 | 1 % |\n4K | 25 | 1 % |\n2 pair | 2.5 |",
        "# Mine\n\n| Hand | **Pay** |\n|:--|--:|\n| RF | **800** |\n| quads | 25 |\n| 2P | 2.5 |",
        "RF,800\n4K,25\n2p,2.5",
    ],
    ids=range(16),
)
def test_a_file_reads_the_same_however_it_is_saved(read, text):
    assert read(text) == PAYS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Royl Flush,800\nFlush,6", "row 1: there is no line 'Royl Flush'. Nearest: royal_flush"),
        (CLEAN + "Wild Royal,25", "row 5: the standard deck has no line wild_royal_flush"),
        (CLEAN + "quads,30", "row 5: four_of_a_kind is listed twice"),
        (CLEAN + "Flush,", "row 5 has 'Flush', but not both"),
        (CLEAN + "Flush,-6", "'-6' is not a number"),
        (CLEAN + "Flush,4,000", "row 5 has more cells"),
        ("Flush,6,12,18,25,30", "row 1 has more cells"),
        ("Hand,Pay,Note\nRoyal Flush,4,000", "row 2 has more cells"),
        ("Hand,Pay,Note\nRoyal Flush,1,200\nFlush,6,usual", "row 2 has more cells"),
        (CLEAN + 'Flush,"4,000"', "ambiguous; write 4000 or 4"),
        (CLEAN + "Flush,1.199", "ambiguous; write 1199 or 1.1990"),
        (CLEAN + "Flush," + "9" * 5000, "longer than 30 characters"),
        (CLEAN + "\n" * 64_000, "over 64,000 bytes"),
        ("line,pay\n", "has no lines"),
        (
            "Royal Flush 800\nFlush,6",
            "row 1 has 'Royal Flush 800' in one cell, which reads like a pay",
        ),
        ("Jacks or Better,9/6\nFlush,6", "row 1 may be a title, or a pay of 9/6"),
        ("Royal Flush\nFlush,6", "row 1 has 'Royal Flush', but not both"),
        (CLEAN + "Pair,1", "row 5: which pairs does 'Pair' pay"),
        ("Royal Flush,250,500,750,1000,$1234.50", "row 1: the pay '.1234.50' looks like money"),
        (CLEAN + "Flush,$1.50", "row 5: the pay '.1.50' looks like money"),
        ("Royal Flush....800 coins\nFlush,6", "row 1 has .* which reads like a pay"),
        ("Royal Flush,,,,,4000\nFlush,6,12,18,24,30", "row 1 has one pay for 'Royal Flush'"),
        (CLEAN + "Flush,-", "'-' is not a number"),
        ("Hand,Pay,Odds\nRoyal,800,0.1\nFlush,,0.01", "row 3 has 'Flush', but not both"),
        (CLEAN + "4 5-4 K,50", "row 5: the line '4 5-4 K' can be read in two ways"),
        (CLEAN + "Four Aces or three Kings,50", "can be read in two ways"),
        (CLEAN + "Four Aces with two 3s,50", "can be read in two ways"),
        (CLEAN + "Four 3 4 5s,50", "can be read in two ways"),
        (CLEAN + "Four 2-4-6,50", "can be read in two ways"),
    ],
    ids=range(29),
)
def test_a_bad_file_is_refused_with_its_row_and_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


BONUS = {"Royal flush": 800, "Four 2-4": 40, "Four 5s - Ks": 25, "Three of a kind": 3, "Flush": 0.5}
LEADERS = [" - ", "-", " – ", "—", " -- ", ": ", "：", " = ", "....", " . . . ", "……", " -> ", "  "]


@pytest.mark.parametrize("leader", LEADERS)
def test_plain_text_is_read_with_any_mark_before_the_pay(read, leader):
    rows = [f"{line}{leader}{pay}" for line, pay in BONUS.items()]
    wanted = dict(zip(map(find_line, BONUS), BONUS.values(), strict=True))
    assert read("\n".join([f"Jacks or Better{leader}9/6", f"Hand{leader}Pay", *rows])) == wanted
    for bad in (f"Straight{leader} -4", "Straight -4", "Four 6-8", "Four 6 - 8", "Four 6 7 8"):
        for text in ([bad, *rows], [*rows, bad]):
            with pytest.raises(InputError, match=r"row [16]\b"):
                read("\n".join(text))


@pytest.mark.parametrize(
    "text",
    [
        "Royal Flush: 800 coins\nQuads: x25\nTwo Pair: 2,0",
        "Royal Flush - 250 500 750 1000 4000\nQuads - 25 50 75 100 125\n2 pair - 2 4 6 8 10",
        "Event\tPays\tProbability\nRoyal\t800\t0.000025\nQuads\t25\t0.002\n2 pair\t2\t0.1",
        "Cards held,Pays,Odds\nRoyal,800,1\nQuads,25,2\n2 pair,2,3",
        "Odds,Winning hand,Payout (per coin)\n1,Royal,800\n2,Quads,25\n3,2 pair,2",
        "役,配当,確率\nロイヤルストレートフラッシュ,800,0.1\nフォーカード,25,0.2\nツーペア,2,0.3",
        "ﾛｲﾔﾙﾌﾗｯｼｭ，８００倍\nﾌｫｰｶｰﾄﾞ，２５倍\nﾂｰﾍﾟｱ，２倍",
        "ロイヤル・フラッシュ・・・800\n4カード・・・25\n2ペア・・・2",
    ],
    ids=range(8),
)
def test_other_headers_units_and_languages(read, text):
    assert read(text) == PAYS | {"two_pair": 2}


@pytest.mark.parametrize(
    ("japanese", "english"),
    [
        ("ファイブカード", "five of a kind"),
        ("ストレート フラッシュ", "straight flush"),
        ("フォー・オブ・ア・カインド", "four of a kind"),
        ("ｽﾘｰｶｰﾄﾞ", "three of a kind"),
        ("フルハウス", "full house"),
        ("ジャックス・オア・ベター", "jacks or better"),
        ("ワンペア（Ｊ以上）", "jacks or better"),
        ("10以上のワンペア", "tens or better"),
        ("Aのフォーカード", "four aces"),
        ("2〜4のフォーカード", "four 2-4"),
        ("フォーデュース", "four deuces"),
        ("ロイヤルストレートフラッシュ（ジョーカーあり）", "wild royal"),
        ("役なし", "nothing"),
    ],
)
def test_a_line_has_japanese_names(japanese, english):
    assert find_line(japanese) == find_line(english) is not None


def test_a_file_in_another_encoding_is_refused(read):
    with pytest.raises(InputError, match="save it as CSV UTF-8"):
        read(CLEAN, "utf-16")


def test_a_mangled_file_is_read_or_refused_and_never_crashes(read):
    random, refused = Random(1), 0
    for _ in range(500):
        text = CLEAN
        for _ in range(random.randint(1, 4)):
            place = random.randrange(len(text))
            slip = random.choice(["", "pay", "line", "/0", "e99", *',;"\n\r\t\0 ./-09²٣é'])
            text = text[:place] + slip + text[place + random.randrange(4) :]
        try:
            pays = read(text)
        except InputError:
            refused += 1
        else:
            assert all(
                find_line(line) == line and 0 <= pay <= MAX_PAY for line, pay in pays.items()
            )
    assert 0 < refused < 500


def test_lines_are_known_by_their_usual_names():
    assert list(map(find_line, LINES)) == list(LINES)
    assert find_line("Four 2s, 3s, 4s w/ A,2,3,4") == "four_2_4_with_a_4"
    assert find_line("4 5s thru Kings") == "four_5_k"
    assert find_line("4 5's thru K's") == "four_5_k"
    assert find_line("4 Aces with any 2, 3 or 4") == "four_aces_with_2_4"
    assert find_line("Royal Flush w/o Deuces") == "royal_flush"
    assert find_line("Royal Flush (Wild)") == "wild_royal_flush"
    assert find_line("Jacks+") == "jacks_or_better"
    assert find_line("Four 3s") == "four_threes"


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("Four 5s through four Kings", "four_5_k"),
        ("4 5's - 4 K's", "four_5_k"),
        ("Four Aces or four Eights", "four_aces_and_eights"),
        ("4 of a kind: 4 Aces", "four_aces"),
        ("Four 2s thru four 4s with an Ace", "four_2_4_with_ace"),
        ("Five 6s to five Kings", "five_6_k"),
        ("Four 2-4 J-K", "four_2_4_and_j_k"),
        ("Four J-Q-K", "four_j_k"),
        ("4K", "four_of_a_kind"),
        ("4 Ks", "four_kings"),
    ],
)
def test_a_count_of_cards_is_not_a_rank(name, line):
    assert find_line(name) == line


def test_double_double_bonus_with_its_range_written_out(read):
    pays = dict(SHIPPED["double_double_bonus_9_6"][1])
    pays["Four 5s through four Kings"] = pays.pop("four_5_k")
    found = read("".join(f"{line},{pay}\n" for line, pay in pays.items()))
    assert round(poker.analyze_paytable(found).expected_return, 6) == 0.989808


def test_a_nonpaying_hand_may_leave_its_pay_blank_beside_other_columns(read):
    text = "Odds\tHand\tPays\n0.1\tRoyal\t800\n0.9\tNonpaying hand\t"
    assert read(text) == {"royal_flush": 800, "nothing": 0}


def test_a_machines_five_columns_give_the_pay_a_coin_at_full_bet(read):
    text = "Hand,1,2,3,4,5\nRoyal Flush,250,500,750,1000,4000\nFlush,6,12,18,24,30"
    assert read(text.replace("Hand,1,2,3,4,5", "Hand,1 coin,2 coins,3,4,5")) == read(text)
    assert read(text) == {"royal_flush": 800, "flush": 6}


@pytest.mark.parametrize(
    "text",
    [
        ",1,2,3,4,5\nRoyal Flush,250,500,750,1000,4000\nFlush,6,12,18,24,30",
        "Coins,1,2,3,4,5\nRoyal Flush,250,500,750,1,000,4,000\nFlush,6,12,18,24,30",
        "Hand Combinations;Coin 1;Coin 2;Coin 3;Coin 4;Coin 5\n"
        "Royal;250;500;750;1.000;4.000\nFlush;6;12;18;24;30",
        "Bet\t3 coins\t2 coins\t1 coin\nRoyal\t2,400\t500\t250\nFlush\t18\t12\t6",
        "Hand\tPayoff\tCombinations\tProbability\nRoyal\t800\t440,202,756\t0.000022\n"
        "Flush\t6\t9\t0.01\nTotal\t\t19933230517200\t1.000000",
        "Hand,5 coins\nRoyal,4000\nFlush,30",
        "Jacks or Better 9/6\nHand,1 coin,5 coins\nRoyal,250,4000\nFlush,6,30",
    ],
    ids=range(7),
)
def test_a_table_pasted_from_a_machine_or_a_page(read, text):
    assert read(text) == {"royal_flush": 800, "flush": 6}


def test_the_other_columns_settle_a_thousands_comma_and_a_row_may_pay_nothing(read):
    text = "Hand\tPays\tProbability\nRoyal\t1,000\t0.000022\nNon-paying\t-\t0.5"
    assert read(text) == {"royal_flush": 1000, "nothing": 0}
    assert read("Royal,800\nAll other,") == {"royal_flush": 800, "nothing": 0}
    assert find_line("Deuces Royal Flush") == "wild_royal_flush"


@pytest.mark.parametrize(
    ("name", "left_out", "to_add"),
    [
        ("joker_poker_two_pair", ["wild_royal_flush"], []),
        ("bonus_poker_8_5", ["four_5_k", "three_of_a_kind"], ["four_5_10", "three_2_10"]),
        ("jacks_or_better_9_6", ["flush"], ["flush"]),
        ("deuces_wild_nsud", ["straight"], ["straight"]),
        *((name, [], []) for name in SHIPPED),
    ],
)
def test_a_missing_line_that_leaves_a_better_hand_behind_is_named(recwarn, name, left_out, to_add):
    deck, pays = SHIPPED[name]
    poker.analyze_paytable({k: pay for k, pay in pays.items() if k not in left_out}, deck.name)
    assert [re.search(r"Add (\w+)", str(found.message))[1] for found in recwarn] == to_add


def test_the_command_warns_once(cli, tmp_path):
    (tmp_path / "p.csv").write_text("Royal Flush,800\n4 of a Kind,25")
    assert cli("paytable", tmp_path / "p.csv", "--break-even").stderr == (
        "warning: the pay table has no line straight_flush, so that hand pays 0 while "
        "four_of_a_kind pays 25. Add straight_flush, with a pay of 0 if that is meant.\n"
    )


def test_a_shipped_name_brings_its_own_deck():
    assert round(poker.analyze_paytable("deuces_wild_full_pay").expected_return, 5) == 1.00762
    assert poker.holds("2s 2d 2h 2c 9s", "deuces_wild_full_pay")["expected_value"][0] == 200
    with pytest.raises(InputError, match="is played with the deuces_wild deck, not standard"):
        poker.break_even_royal("deuces_wild_nsud", "standard")
    with pytest.raises(InputError, match="Nearest: deuces_wild_full_pay"):
        poker.analyze_paytable("Deuces Wild Full")


def test_poker_reads_a_list_and_quotes_what_was_typed(cli):
    assert "royal_flush" in cli("poker", '["🂡", "K♠", "Qs", "Js", "10s"]').stdout
    error = cli("poker", "🂡🂡KsQsJs", status=1).stderr
    assert "'🂡🂡KsQsJs' has As twice. A hand looks like As Kd 10h 9c 2s." in error


def test_pays_for_five_coins_get_a_hint(cli, tmp_path):
    (tmp_path / "five.csv").write_text("Royal Flush,4000\nTwo Pair,10\nJacks or Better,5")
    assert "divide them by 5" in cli("paytable", tmp_path / "five.csv").stderr


def test_a_shipped_name_stands_for_its_pays():
    assert round(poker.analyze_paytable("jacks_or_better_9_6").expected_return, 8) == 0.99543904
    with pytest.raises(InputError, match="must be one string"):
        poker.holds(["As", "Ks", "Qs", "Js", "Ts"], "jacks_or_better_9_6")


@pytest.mark.parametrize("pay", [0.1, np.float32(0.1), Decimal("0.1"), Fraction(1, 10), "0,1"])
def test_a_pay_means_the_decimal_that_it_shows(pay):
    assert exact_pays([("", "flush", pay)], Machine(STANDARD)) == {"flush": Fraction(1, 10)}


@pytest.mark.parametrize(
    "pay", [-1, 10**9 + 1, float("nan"), float("inf"), Decimal("1e999999999"), None, True, "six"]
)
def test_an_impossible_pay_is_refused(pay):
    with pytest.raises(InputError, match=r"^pays\['flush'\]: "):
        poker.analyze_paytable({"flush": pay})


def test_paytable_reads_its_own_csv_back(cli, tmp_path):
    file = tmp_path / "game.csv"
    file.write_text(cli("paytable", "jacks_or_better_9_6", "--format", "csv").stdout)
    options = ("--break-even", "--strategy", "bonus_poker_8_5", "--format", "json")
    found = json.loads(cli("paytable", file, *options).stdout)
    assert round(found["best_return"], 8) == 0.99543904
    assert found["cost"] == found["best_return"] - found["expected_return"] > 0
    assert round(found["break_even_royal"]) == 976


def test_poker_ranks_holds_on_the_decks_first_pay_table_and_says_so(cli):
    done = cli("poker", "2s", "2d", "Ah", "Kh", "Qh", "--deck", "deuces_wild")
    assert "category: wild_royal_flush" in done.stdout
    assert ["2s", "2d", "Ah", "Kh", "Qh", "25.000000"] in map(str.split, done.stdout.splitlines())
    assert "deuces_wild_full_pay" in done.stderr


def test_poker_only_names_a_hand_of_seven_cards(cli):
    found = json.loads(cli("poker", "9c Th Jh Qh Kh 2h 3h", "--format", "json").stdout)
    assert (found["category"], found["rank"], "holds" in found) == ("flush", 821, False)


def test_a_pay_table_is_refused_for_another_deck_or_by_a_wrong_name():
    with pytest.raises(InputError, match="is played with the standard deck"):
        find_paytable("jacks_or_better_9_6", "deuces_wild")
    with pytest.raises(InputError, match="Nearest: jacks_or_better_9_6"):
        find_paytable("jacks_or_better")


def test_a_player_reads_percentages_odds_and_the_pay_for_five_coins(cli):
    text = cli("paytable", "deuces_wild_full_pay", "--solve", "Four Deuces").stdout
    rows = {row[0]: row[1:] for row in map(str.split, text.splitlines()) if row}
    assert " ".join(rows["royal_flush"]) == "800 4,000 0.0022% 1 in 45,282 1.7667%"
    assert "nothing" in rows
    assert not {"two_pair", "jacks_or_better"} & rows.keys()
    assert "expected return: 100.7620%" in text
    assert re.search(r"solved pay: 16\d\.\d+ a coin, 81\d\.\d+ for 5 coins", text)
