"""Risk of ruin and the chance to be ahead, against published figures and a plain count."""

import json
from collections import Counter
from fractions import Fraction
from math import inf

import numpy as np
import pytest

from handtables import InputError, charts, poker
from handtables.cards.video.shipped import SHIPPED
from handtables.poker.paytables import paytable_of

JACKS = "jacks_or_better_9_6"
HALVES = {**SHIPPED[JACKS][1], "two_pair": Fraction(5, 2)}
# No hand pays less than the bet.
SAFE = {**SHIPPED[JACKS][1], "nothing": 1}


def one_hand(pays, lines):
    """The chance of each total pay of a deal's lines."""
    if lines == 1:
        found = Counter()
        for pay, chance in poker.analyze_paytable(pays).lines.select("pay", "probability").rows():
            found[Fraction(pay)] += chance
        return found
    game = paytable_of(pays).game
    amounts, chances = game.chances(game.best)
    totals = {Fraction(0): game.deals.weights / game.deals.weights.sum()}
    for _ in range(lines):
        totals, before = Counter(), totals
        for total, chance in before.items():
            for pay, own in zip(amounts, chances.T, strict=True):
                totals[total + pay] += chance * own
    return {total: chance.sum() for total, chance in totals.items()}


def plain_run(pays, hands, cashback, lines, bankroll=inf):
    """The chances of ruin and of ending ahead, by following every sum won in half bets."""
    one, stake = one_hand(pays, lines), 2 * lines * (1 - Fraction(cashback))
    size = int(hands * stake) + 1
    won, ruin = np.eye(1, size)[0], 0
    for hand in range(1, hands + 1):
        won, before = np.zeros(size), won
        for pay, chance in one.items():
            won[int(2 * pay) :] += chance * before[: max(size - int(2 * pay), 0)]
        if (lost := hand * stake - 2 * bankroll) >= 0:
            ruin += won[: int(lost) + 1].sum()
            won[: int(lost) + 1] = 0
    return ruin, 1 - won.sum()


def test_the_published_bankrolls_of_jacks_or_better_with_one_percent_back():
    assert poker.risk_of_ruin(JACKS, 1092, cashback=0.01) == pytest.approx(0.5, abs=3e-4)
    assert poker.risk_of_ruin(JACKS, 7256, cashback="1%") == pytest.approx(0.01, abs=6e-6)
    assert poker.bankroll_for(JACKS, "1%", cashback="1%") == 7256


def test_the_published_standard_deviations_of_several_lines():
    found = [round(poker.standard_deviation(JACKS, lines=n), 2) for n in (1, 3, 5)]
    assert found == [4.42, 4.84, 5.23]


@pytest.mark.parametrize(
    ("pays", "hands", "cashback", "lines", "bankroll"),
    [
        (JACKS, 1, 0, 1, 1),
        (JACKS, 3000, 0, 1, 100),
        (JACKS, 1025, "0.01", 1, 37),
        (JACKS, 1500, "0.75", 1, 3),
        (JACKS, 700, "0.0033", 1, Fraction(81, 4)),
        (HALVES, 900, "0.02", 1, 25),
        (JACKS, 400, 0, 3, 60),
        (JACKS, 350, "0.005", 3, 2),
        ("deuces_wild_full_pay", 600, 0, 2, 50),
    ],
)
def test_a_run_with_an_end_agrees_with_a_plain_count(pays, hands, cashback, lines, bankroll):
    play = {"hands": hands, "cashback": cashback, "lines": lines}
    ruin, ahead = plain_run(pays, **play, bankroll=bankroll)[0], plain_run(pays, **play)[1]
    assert 1e-4 < ruin < 1
    assert poker.risk_of_ruin(pays, bankroll, **play) == pytest.approx(ruin, abs=1e-10)
    assert poker.chance_ahead(pays, **play) == pytest.approx(ahead, abs=1e-10)


def test_a_long_run_nears_the_risk_with_no_end():
    generous = {**SHIPPED[JACKS][1], "two_pair": 4}
    endless = poker.risk_of_ruin(generous, 20)
    assert poker.risk_of_ruin(generous, 20, hands=5000) == pytest.approx(endless, rel=1e-8)
    assert poker.risk_of_ruin(generous, 20, hands=50) < endless


@pytest.mark.parametrize("play", [{"hands": 2000}, {"cashback": "1%", "lines": 5}])
def test_a_bankroll_is_the_fewest_bets_within_the_risk(play):
    bets = poker.bankroll_for(JACKS, 0.05, **play)
    assert poker.risk_of_ruin(JACKS, bets, **play) <= 0.05
    assert poker.risk_of_ruin(JACKS, bets - 1, **play) > 0.05


def test_certain_ruin_and_none():
    assert (poker.risk_of_ruin(JACKS, 10**6), poker.bankroll_for(JACKS, 0.5)) == (1, inf)
    assert poker.risk_of_ruin(JACKS, 101, hands=100) == poker.risk_of_ruin(SAFE, 1) == 0
    assert poker.risk_of_ruin(SAFE, 1, hands=100) == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"bankroll": 0}, "the bankroll is 0"),
        ({"bankroll": -5}, "the bankroll"),
        ({"bankroll": float("nan")}, "the bankroll"),
        ({"cashback": 1}, "give 0.01 or '1%'"),
        ({"hands": 0}, "hands is 0"),
        ({"hands": 10**9}, "1 to 5,000,000"),
        ({"hands": 10**6, "lines": 100}, "too long to count"),
        ({"lines": 2.5}, "lines is 2.5"),
    ],
)
def test_bad_numbers_are_refused(given, cause):
    with pytest.raises(InputError, match=cause):
        poker.risk_of_ruin(JACKS, **{"bankroll": 100} | given)


def test_the_command_gives_the_figures_of_the_functions_and_a_chart(cli, tmp_path):
    options = ("--hands", 500, "--bankroll", 80, "--risk", "5%", "--chart", tmp_path / "risk.svg")
    found = json.loads(cli("bankroll", JACKS, *options, "--format", "json").stdout)
    assert found["risk_of_ruin"] == poker.risk_of_ruin(JACKS, 80, hands=500)
    assert found["chance_ahead"] == poker.chance_ahead(JACKS, 500)
    needed = poker.bankroll_for(JACKS, 0.05, hands=500)
    assert found["bankrolls"] == [{"risk": 0.05, "bankroll": needed}]
    assert "<svg" in (tmp_path / "risk.svg").read_text()
    run, endless = charts.risk_of_ruin(JACKS, hands=500).axes[0].lines
    assert dict(run.get_xydata())[80] == found["risk_of_ruin"]
    assert set(endless.get_ydata()) == {1}


def test_the_command_explains_certain_ruin_and_a_missing_percent_sign(cli):
    done = cli("bankroll", JACKS)
    assert "none is enough" in done.stdout
    assert "--hands N or --cashback" in done.stderr
    assert "If you mean 0.5%" in cli("bankroll", JACKS, "--cashback", 0.5, status=1).stderr


def test_counts_are_typed_as_they_are_printed(cli):
    game = ("bankroll", "jacks_or_better_9_6", "--risk", "5%", "--format", "json")
    found = json.loads(cli(*game, "--bankroll", "1,000", "--hands", "2,000").stdout)
    assert (found["bankroll"], found["hands"]) == (1000, 2000)
    for text in ("1.000", "$500", "1,5", "nan"):
        assert "a number of bets" in cli(*game, "--bankroll", text, status=1).stderr
    assert "whole number" in cli(*game, "--hands", "2.5", status=1).stderr


def test_a_chart_reaches_the_bankroll_that_was_asked_about():
    [axes] = charts.risk_of_ruin("jacks_or_better_9_6", hands=100, up_to=300).axes
    assert axes.get_xlim()[1] >= 300
