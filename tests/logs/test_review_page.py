"""The review in a real browser."""

import re

import polars as pl
import pytest

from generators.log_writers import mjai_text
from handtables import logs, mahjong
from tests.browser import visiting
from tests.logs.games import game
from tests.logs.scenes import named

pytestmark = pytest.mark.interop

NAMES = ["<script>alert(1)</script>", "{{ 7 * 7 }}&amp;", "雀士" * 16, '"><img src=x>']
SEEDS = {4: 1337, 3: 154}
STEP = ".step:visible"


@pytest.fixture(scope="module")
def folder(cli, tmp_path_factory):
    path = tmp_path_factory.mktemp("reviews")
    for players, seed in SEEDS.items():
        events = game(players, seed)
        (path / f"<i>{players}.jsonl").write_text(mjai_text(named(events, NAMES[:players])))
    words = "--player", NAMES[1], "--effort", "quick", "-o", path / "pages"
    cli("logs", "review", *path.glob("*.jsonl"), *words, "--table", path / "rows.csv")
    return path / "pages"


@pytest.fixture(scope="module")
def reviews():
    return {
        players: logs.reviews(game(players, seed), 1, effort="quick")
        for players, seed in SEEDS.items()
    }


@pytest.fixture(scope="module")
def visit(folder, reviews):
    def address(players):
        name = f"{reviews[players]['game'][0]}-1" if players else "index"
        return f"{(folder / name).as_uri()}.html"

    with visiting() as opened:
        yield lambda players, step="", **how: opened(address(players) + step, **how)


def tiles(locator):
    titles = locator.locator("i").evaluate_all("tiles => tiles.map(tile => tile.title)")
    marks = {"on its side": "*", "thrown straight back": "_", "called": "^"}
    return [
        title[:2] + "".join(mark for words, mark in marks.items() if words in title)
        for title in titles
    ]


@pytest.mark.parametrize("players", SEEDS)
def test_the_arrows_reach_every_decision_and_each_result_in_order(players, visit, reviews):
    page, wanted = visit(players), []
    for number in range(
        sum(event["type"] == "start_kyoku" for event in game(players, SEEDS[players]))
    ):
        wanted += [f"d{own}" for own in reviews[players].filter(round=number)["decision"]]
        wanted.append(f"r{number + 1}")
    for address in [*wanted, wanted[-1]]:
        page.keyboard.press("ArrowRight")
        shown = (
            "[...document.querySelectorAll('section')].filter(s => s.offsetHeight).map(s => s.id)"
        )
        assert page.evaluate(shown) == [address]
    page.locator("nav").get_by_label("Back", exact=True).click()
    page.keyboard.press("Enter")
    assert page.url.endswith(f"#{wanted[-3]}")
    page.keyboard.press("s")
    for number in reviews[players].filter(grade="mistake")["decision"][:3]:
        page.keyboard.press("n")
        assert page.url.endswith(f"#d{number}")


@pytest.mark.parametrize("players", SEEDS)
def test_a_step_shows_the_table_as_the_seat_saw_it(players, visit, reviews):
    row = reviews[players].filter(action="discard").sort("risk").row(-1, named=True)
    position = next(
        own.position
        for own in logs.decisions(game(players, SEEDS[players]), 1)
        if (own.round, own.step, own.action["type"]) == (row["round"], row["step"], "dahai")
    )
    step = visit(players, f"#d{row['decision']}").locator(STEP)
    for side in ("own", "right", "left", *["across"] * (players == 4)):
        told = getattr(position, side.replace("own", "river")).split()
        river = [own for own in told if own[0].isdigit()]
        assert tiles(step.locator(f".{side} .river")) == river
        if side != "own":
            laid = sum(len(own) - 3 for own in told[len(river) :])
            assert len(tiles(step.locator(f".{side} .meld"))) == laid
    assert f"Wall {position.wall}," in step.inner_text()
    assert all(f"{score:,}" in step.inner_text() for score in position.scores)
    advice = mahjong.advise(position, row["effort"])
    notes = step.locator(".options [colspan]")
    for shown, note in zip(notes.all_inner_texts(), advice["note"], strict=True):
        assert "".join(shown.split()) == re.sub(r"\b(\d+[mpsz])+\b|\s", "", note)
    assert tiles(notes.first)
    played = step.locator(".hand li", has_text="▲")
    assert tiles(played) == [row["tile"]]
    assert played.inner_text().split()[0] == f"{100 * row['risk']:.0f}"
    assert step.locator(".secret:visible").count() == 0
    step.page.keyboard.press("h")
    assert step.locator(".secret:visible").count() == players - 1
    step.page.reload()
    assert step.locator(".secret:visible").count() == players - 1


def test_a_phone_has_the_verdict_and_its_reason_on_the_first_screen(visit, reviews):
    page = visit(4, width=360)
    for number in reviews[4].filter(grade="mistake")["decision"][::5]:
        page.evaluate(f"location.hash = 'd{number}'; show()")
        box, bar = (page.locator(own).bounding_box() for own in (f"{STEP} .verdict", "nav"))
        assert bar["height"] <= box["y"] and box["y"] + box["height"] < 560
        assert page.locator(f"{STEP} .verdict .reason").is_visible()


def test_the_last_hands_show_what_the_seat_needs(visit, reviews):
    pages = [visit(players) for players in SEEDS]
    assert any(page.locator(".needs").count() for page in pages)
    assert not any(page.locator("#d1 .needs").count() for page in pages)


def test_the_index_opens_with_the_costliest_habit_and_each_step_leads_back(visit, folder):
    mistakes = pl.read_csv(folder.parent / "rows.csv").filter(grade="mistake")
    habit = mistakes.group_by("habit").agg(pl.col("cost").sum()).sort("cost")["habit"][-1]
    page = visit(None)
    assert f"“{habit}”" in page.locator("h1 + p").inner_text()
    heights = page.locator("a").evaluate_all("links => links.map(link => link.offsetHeight)")
    costs = page.locator(".games td:last-child").all_inner_texts()
    assert min(heights) >= 44 and costs == sorted(costs, key=lambda n: -int(n.replace(",", "")))
    page.get_by_role("link", name="See the worst one").click()
    assert habit.capitalize() in page.locator(f"{STEP} .reason").inner_text()
    page.get_by_role("link", name="All games").click()
    assert page.url.endswith("index.html")


def test_the_summary_links_the_costliest_and_adds_up_the_groups(visit, reviews):
    page, mistakes = visit(4), reviews[4].filter(grade="mistake").sort("cost", descending=True)
    links = page.locator(".costliest a").evaluate_all("links => links.map(link => link.hash)")
    assert links == [f"#d{number}" for number in mistakes["decision"][:10]]
    for topic in ("efficiency", "defence", "calls", "riichi"):
        own = mistakes.filter(topic=topic)
        cells = page.locator(".habits tr:has(th)", has_text=topic).inner_text().split()
        assert cells[1:] == [str(len(own)), f"{own['cost'].sum():,.0f}"]
    page.get_by_role("button", name="near tie").press("Enter")
    assert "too close" in page.locator("#meaning:visible").inner_text()


def test_names_stay_text_and_the_index_leads_to_each_game(visit, folder):
    page = visit(None)
    assert page.locator("h1").inner_text() == f"Habits of {NAMES[1]}"
    page.get_by_role("link", name="<i>4.jsonl").click()
    assert all(name in page.locator("#summary").inner_text() for name in NAMES)
    assert page.locator("main script, img[src=x], h1 + p i").count() == 0
    assert max(own.stat().st_size for own in folder.iterdir()) < 2_000_000


@pytest.mark.parametrize(("players", "width"), [(None, 320), (3, 320), (4, 320), (3, 900)])
def test_nothing_is_wider_than_the_screen(players, width, visit):
    widest = """() => Math.max(...[...document.querySelectorAll('section')].map(section => {
        location.hash = section.id; show(); return document.documentElement.scrollWidth }))"""
    assert visit(players, width=width).evaluate(widest) == width


def test_it_is_dark_on_request_and_paper_has_the_mistakes_in_light(visit, reviews):
    page, ink = visit(4, color_scheme="dark"), "getComputedStyle(document.body).color"
    assert page.evaluate(ink) == "rgb(255, 255, 255)"
    assert page.pdf().startswith(b"%PDF")
    page.emulate_media(media="print")
    assert page.evaluate(ink) == "rgb(0, 0, 0)"
    assert page.locator(f"{STEP}:has(.hand i)").count() == len(reviews[4].filter(grade="mistake"))
    assert page.locator("#terms").is_visible()


def test_it_can_be_read_with_no_script(visit):
    step = visit(4, "#d3", java_script_enabled=False).locator(STEP)
    assert step.locator(".hand .tiles").first.inner_text()[1] in "mpsz"
