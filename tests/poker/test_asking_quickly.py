"""--pay in every command that takes a pay table, and bankrolls in money."""

import json

import pytest

from handtables import PaytableWarning
from handtables.cards.video.shipped import SHIPPED
from handtables.poker.paytables import changed, paytable_of

JACKS = "jacks_or_better_9_6"
CHANGES = "--pay", "Royal Flush = 9400/5", "--pay", "four aces=80"


@pytest.fixture
def file(tmp_path):
    pays = SHIPPED[JACKS][1] | {"royal_flush": 1880, "four_aces": 80}
    (tmp_path / "own.csv").write_text("".join(f"{k},{v}\n" for k, v in pays.items()))
    return tmp_path / "own.csv"


@pytest.mark.parametrize(
    "words",
    [
        ["paytable"],
        ["poker", "AsKsQs5h5d", "--paytable"],
        ["bankroll", "--risk", "5%"],
        pytest.param(["strategy", "--lines", 10], marks=pytest.mark.slow),
    ],
    ids=lambda words: words[0],
)
def test_a_changed_pay_gives_what_a_file_does(words, file, cli):
    changed, filed = (
        json.loads(cli(*words, *table, "--format", "json").stdout)
        for table in ([JACKS, *CHANGES], [file])
    )
    assert (
        changed.pop("paytable")
        == f"{JACKS} with royal_flush at 1880 a coin, four_aces at 80 a coin"
    )
    assert changed | {"paytable": str(file)} == filed


def test_annotate_and_export_take_it_too(file, cli, tmp_path):
    tables = {"changed": [JACKS, *CHANGES], "filed": [file], "plain": [JACKS]}
    said, holds = {}, {}
    for name, table in tables.items():
        said[name] = cli("annotate", "poker", "--paytable", *table, input="As Ks Qs Qh 5d\n").stdout
        cli("export", "engine", "-o", tmp_path / name, "--paytable", *table)
        holds[name] = (tmp_path / name / "holds.bin").read_bytes()
    assert said["changed"] == said["filed"] != said["plain"]
    assert holds["changed"] == holds["filed"] != holds["plain"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["paytable", JACKS, "--pay", "royal_flush"], "as in royal_flush=940"),
        (["paytable", JACKS, "--pay", "royal_flush=$1200"], "looks like money"),
        (["paytable", JACKS, "--pay", "flush=5", "--pay", "FL=6"], "listed twice"),
        (["paytable", JACKS, "--pay", "four_deuces_with_joker=5"], "deck has no line"),
        (["paytable", "bonus_poker_8_5", "--pay", "four_of_a_kind=30"], "would pay no hand"),
        (["poker", "AsKsQsJsTs9s", "--pay", "flush=5"], "--paytable"),
        (["export", "engine", "-o", "nowhere", "--pay", "flush=5"], "--paytable"),
        (["annotate", "poker", "--pay", "flush=5"], "--paytable"),
        (["bankroll", JACKS, "--bet", "0"], "--bet is 0"),
        (["bankroll", JACKS, "--bet", "a quarter"], "number of money"),
        (["bankroll", JACKS, "--bankroll", "$100"], "--bet"),
    ],
)
def test_a_bad_change_or_sum_is_refused(words, cause, cli):
    assert cause in cli(*words, status=1).stderr


def test_a_pay_that_looks_like_that_for_five_coins_gets_a_warning():
    with pytest.warns(PaytableWarning, match="write 4000/5"):
        changed(paytable_of(JACKS), [("", "royal_flush", "4000")])


def test_a_bankroll_in_money_is_that_in_bets_times_the_bet(cli):
    words = "bankroll", JACKS, "--risk", "5%", "--hands", 500
    money = "--bet", "$1.25", "--bankroll", "$125"
    bets, found = (
        json.loads(cli(*words, *own, "--format", "json").stdout)
        for own in (["--bankroll", 100], money)
    )
    assert (found["risk_of_ruin"], found["bankroll"]) == (bets["risk_of_ruin"], 125)
    assert found["bankrolls"][0]["bankroll"] == 1.25 * bets["bankrolls"][0]["bankroll"]
    for name in ("expected_gain", "standard_deviation"):
        assert found[name] == pytest.approx(1.25 * bets[name])
    assert "expected gain: -$2.85" in cli(*words, *money).stdout
