"""Each page's main job, on a telephone's width."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from handtables import mahjong
from tests.browser import visiting
from tests.served import served

pytestmark = pytest.mark.interop
GAME = Path(__file__).parents[2] / "docs" / "self-play.xml"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def app(tables):
    with served() as running:
        yield running


@pytest.fixture
def visit(app):
    pages = []
    with visiting(app.home) as opened:

        def visit(name):
            pages.append(opened(app.home + name, 360, color_scheme="dark"))
            return pages[-1]

        yield visit
        for page in pages:
            assert page.evaluate("document.documentElement.scrollWidth") <= 360


def field(page, name):
    return page.locator(f"[name={name}]")


def tap(page, name, tiles):
    field(page, name).click()
    for tile in tiles.split():
        page.click(f'#pad [value="{tile}"]')


def test_the_table(visit):
    page = visit("table")
    tap(page, "hand", "1m 3m 5m 7m 2p 4p 4p 6p 3s 4s 4s 8s 9s 2z")
    tap(page, "across", "1z 4s")
    page.click("#pad p >> text=riichi")
    page.click('#pad [value="4s"]')
    expect(page.locator('#pad [value="4s"]')).to_be_disabled()
    hand, across = "1357m2446p34489s2z", "1z 4s 4s*"
    best = mahjong.advise(mahjong.position(hand, across=across))["tile"][0]
    expect(page.locator("#answer pre")).to_contain_text(f"advise {hand} --across '{across}'")
    expect(page.locator("#best img")).to_have_attribute("alt", best)
    expect(page.locator("#danger")).to_contain_text("in their river")
    page.click("#undo")
    expect(field(page, "across")).to_have_value("1z 4s")
    page.go_forward()
    expect(field(page, "across")).to_have_value(across)
    field(page, "draw").press_sequentially("2m")
    page.click('[data-move="discard 4s"]', delay=400)
    expect(field(page, "hand")).to_have_value("12357m2446p3489s2z")
    expect(field(page, "river")).to_have_value("4s")
    wall = field(page, "wall").input_value()
    tap(page, "right", "7z")
    expect(page.locator("#answer pre")).to_contain_text(f"--wall {wall} --river 4s --right 7z")
    field(page, "left").click()
    field(page, "left").press_sequentially("9x")
    expect(page.locator('#pad [value="1m"]')).to_be_disabled()
    page.reload()
    expect(field(page, "left")).to_have_value("9x")
    expect(page.locator("#left-error")).to_contain_text("'9x'")
    field(page, "paste").fill(f"{hand} --round S4 --scores 31000,22000,27000,20000")
    field(page, "paste").press("Enter")
    expect(page.locator(".needs")).to_contain_text("tsumo")
    expect(field(page, "left")).to_have_value("")


def test_the_score_by_keyboard(visit):
    page = visit("score")
    field(page, "hand").press_sequentially("234m567p4588s678s")
    field(page, "win").press("End")
    page.press('#pad [value="3s"]', "Enter")
    expect(page.locator("#points")).to_contain_text("2,000 points: 2 han, 30 fu")
    field(page, "tsumo").press("Space")
    expect(page.locator("#points")).to_contain_text("2,700 points: 3 han, 20 fu")


@pytest.mark.parametrize(("rules", "kan"), [("", "(0555m)"), ("ema", "(5555m)")])
def test_a_kan_of_fives_has_any_red_one(visit, rules, kan):
    page = visit(f"score?rules={rules}")
    page.click("text=closed kan")
    page.click('#pad [value="5m"]')
    expect(field(page, "hand")).to_have_value(kan)


def test_a_review_opens_on_the_table(visit):
    page = visit("review?effort=quick")
    page.set_input_files("#files", GAME)
    field(page, "player").select_option(index=2)
    page.click("text=The quiz", timeout=90_000)
    expect(page.locator(".question:visible")).to_have_count(1)
    page.go_back()
    page.click("text=The habits")
    page.click("#habit a")
    page.click(".step:visible >> text=Try another line")
    expect(page.locator("#best")).to_be_visible()


def test_holdem(visit):
    page = visit("holdem?range2=KsKh:0.5")
    page.click('#pad [value="AA"]')
    field(page, "range2").click()
    expect(page.locator('#pad [value="KK"]')).to_have_attribute("title", "KK: 8%")
    page.press('#pad [value="AA"]', "ArrowRight")
    page.keyboard.press("Enter")
    expect(field(page, "range2")).to_have_value("KsKh:0.5,AKs")
    field(page, "range2").fill("KK,22")
    page.click('#pad [value="22"][aria-pressed="true"]')
    expect(field(page, "range2")).to_have_value("KK")
    expect(page.locator("#equity")).to_contain_text("81.95%")
    field(page, "board").click()
    for card in ("Td", "7s", "8d"):
        page.click(f'#pad [data-card="{card}"]')
    expect(page.locator("#next .card")).to_have_count(49)
    expect(page.locator(".hits").first).to_contain_text("overpair")
    page = visit("push-fold")
    field(page, "stacks").fill("10")
    page.click("text=Show")
    expect(page.locator("#answer h2").first).to_contain_text("pushes 58.3%")
    expect(page.locator(".range span")).to_have_count(2 * 169)


def test_video_poker(visit):
    page = visit("video-poker")
    field(page, "paytable").select_option("jacks_or_better_9_6")
    expect(page.locator("#return")).to_contain_text("99.5439%")
    page.click("text=Edit these pays")
    field(page, "pays").fill(field(page, "pays").input_value().replace("800", "940"))
    for card in ("As", "Ks", "Qs", "Js", "9s"):
        page.click(f'#pad [data-card="{card}"]')
    expect(page.locator("#return")).to_contain_text("99.9030%")
    expect(page.locator("#holds tr").nth(1)).to_contain_text("A♠K♠Q♠J♠")
    page.click("text=The card")
    expect(page.locator("body")).to_contain_text("4 to a royal flush")
    page.go_back()
    page.click("text=The drill")
    expect(page.locator(".deal .card:visible")).to_have_count(5)
