"""The drill and the card in a real browser."""

import re

import pytest

from handtables import poker
from tests.browser import visiting

pytestmark = pytest.mark.interop

GAMES = ["jacks_or_better_9_6", "deuces_and_joker"]
DEAL = "[...document.querySelectorAll('#cards button')].map(card => card.dataset.card)"


@pytest.fixture(scope="module", params=GAMES)
def game(request, cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    cli("strategy", request.param, "--drill", folder / "drill.html", "--card", folder / "card.html")
    with visiting() as opened:
        yield request.param, lambda name, **how: opened((folder / name).as_uri(), **how)


def play(page, choose):
    """One hand by the keys: its deal, the hold, and what the page then says."""
    deal = page.evaluate(DEAL)
    places = choose(deal)
    for key in [*(str(place + 1) for place in places), "Enter"]:
        page.keyboard.press(key)
    said = page.locator("#answer").inner_text()
    stars = page.locator("#best span").all_inner_texts()
    page.keyboard.press("Enter")
    best = " ".join(card for card, star in zip(deal, stars, strict=True) if star)
    return " ".join(deal), " ".join(deal[place] for place in places), best, said


def perfectly(name):
    def choose(deal):
        kept = poker.best_holds([" ".join(deal)], name)["best_hold"][0].split()
        return [place for place, card in enumerate(deal) if card in kept]

    return choose


def test_the_costs_and_the_best_holds_are_those_of_best_holds(game):
    name, visit = game
    page = visit("drill.html")
    played = [play(page, lambda _, n=n: [at for at in range(5) if n >> at & 1]) for n in range(32)]
    deals, holds, bests, answers = map(list, zip(*played, strict=True))
    assert poker.best_holds(deals, name, bests)["loss"].max() == 0
    losses = poker.best_holds(deals, name, holds)["loss"]
    costs = [
        float(own[1]) if (own := re.match(r"[✗≈].* costs (\S+)", said)) else 0 for said in answers
    ]
    assert costs == pytest.approx(losses.to_list(), abs=2e-4)
    apart = sum(said.startswith("≈") for said in answers)
    assert f"{(losses < 1e-4).sum()} of {32 - apart} right" in page.locator("#score").inner_text()


def test_a_missed_kind_comes_back(game):
    name, visit = game
    page, right = visit("drill.html"), perfectly(name)
    missed = play(page, lambda deal: sorted({0} ^ set(right(deal))))
    later = [play(page, right)[-1] for _ in range(11)]
    lines = [re.search(r"line \d+", said)[0] for said in (missed[-1], *later)]
    assert all(said.startswith("✓") for said in later)
    assert missed[-1].startswith("✗") and lines[0] == lines[3] == lines[11]


def test_hard_hands_are_closer_calls(game):
    name, visit = game
    page = visit("drill.html")
    page.get_by_label("mostly hard").check()
    deals = page.evaluate(f"Array.from({{length: 100}}, () => (start(), {DEAL}.join(' ')))")
    values = (poker.holds(deal, name)["expected_value"].unique().sort() for deal in deals)
    assert sum(own[-2] > 0.88 * own[-1] for own in values) > 70


def test_both_pages_fit_a_phone_and_the_drill_takes_touch(game):
    _, visit = game
    card, drill = (visit(own, width=320, has_touch=True) for own in ("card.html", "drill.html"))
    assert [own.evaluate("document.documentElement.scrollWidth") for own in (card, drill)] == [
        320
    ] * 2
    assert card.evaluate("getComputedStyle(document.querySelector('main p')).fontSize") == "16px"
    drill.locator("#cards button").nth(1).tap()
    assert "HELD" in drill.locator("#cards [aria-pressed=true]").inner_text()
    drill.get_by_role("button", name="Check").tap()
    assert "chart's line" in drill.locator("#answer").inner_text()


def test_progress_outlives_a_reload_and_back_until_it_is_started_again(game):
    name, visit = game
    page = visit("drill.html")
    page.get_by_label("mostly hard").check()
    missed = play(page, lambda deal: sorted({0} ^ set(perfectly(name)(deal))))[-1]
    page.keyboard.press("2")
    before = page.inner_text("body")
    page.reload()
    page.goto(page.url.replace("drill.html", "card.html"))
    page.go_back()
    assert page.inner_text("body") == before and page.is_checked("#hard")
    page.keyboard.press("2")
    third = [play(page, perfectly(name))[-1] for _ in range(3)][-1]
    assert re.search(r"line \d+\b", missed)[0] in third
    page.click("#again")
    page.reload()
    assert page.inner_text("#score") == ""


def test_a_double_tap_does_one_thing_and_enter_acts_on_what_has_the_focus(game):
    page = game[1]("drill.html")
    page.dblclick("#check")
    assert "line" in page.inner_text("#answer")
    assert page.locator("#chart [aria-current=true]").count() == 1
    page.dblclick("#deal")
    page.locator("#cards button").first.press("Enter")
    assert (page.inner_text("#answer"), page.locator("[aria-pressed=true]").count()) == ("", 1)
    page.click("summary")
    page.keyboard.press("Enter")
    assert "line" in page.inner_text("#answer") and page.is_visible("#chart ol >> nth=0")


def test_playing_the_chart_is_never_a_miss_and_misses_leave_room_for_other_kinds(game):
    page = game[1]("drill.html")
    page.get_by_label("mostly hard").check()
    hands = """(hold) => Array.from({length: 300}, () => {
        start(); change({hold: dealt().charted ^ hold}); check();
        return [dealt().line, byId('answer').innerText];
    })"""
    said = [words for _, words in page.evaluate(hands, 0)]
    exceptions = [words for words in said if words.startswith("≈")]
    assert exceptions and not any(words.startswith("✗") for words in said)
    assert any("The cause is the thrown" in words for words in exceptions)
    assert f"and {len(exceptions)} by the chart" in page.inner_text("#score")
    assert len({line for line, _ in page.evaluate(hands, 31)[-60:]}) > 8


def test_the_card_has_the_games_name_and_marks_wild_cards(game):
    name, visit = game
    page = visit("card.html")
    text, is_wild = page.inner_text("body"), name == "deuces_and_joker"
    assert page.inner_text("h1") == ("Deuces and Joker" if is_wild else "Jacks or Better 9/6")
    assert ("Joker" in page.locator(".wild").all_inner_texts()) == is_wild
    assert ("high card" in text) != is_wild
    assert not re.search(r"\b[2-9JQKA]*T[2-9JQKA]*\b|not \d\d|1 coin", text)
