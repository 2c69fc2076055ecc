"""The static site, in Chromium, under a path of a server that cannot send parts of files."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

import handtables
from handtables.stages import mahjong_patterns
from tests.browser import visiting

TABLES = [table.name for table in mahjong_patterns.STAGE.tables]
TABLES += ["poker_decks", "poker_counts", "mahjong_one_suit_hands", "mahjong_measured_tenpai"]
SLOWLY = {"timeout": 90_000}


def test_without_npm_the_other_pages_are_written(cli, tmp_path):
    words = "export", "site", "poker_decks", "-o", tmp_path / "site"
    assert "npm is not installed" in cli(*words, env={"PATH": ""}).stderr
    cli(*words, env={"PATH": ""})
    pages = {page.name: page.read_text("utf-8") for page in tmp_path.glob("site/*.html")}
    assert pages.keys() == {"index.html", "poker_decks.html", "calculator.html"}
    for link in re.findall(r'(?:href|src)="(?!data:)([^"]*)"', "".join(pages.values())):
        assert (tmp_path / "site" / link).is_file()


@pytest.fixture(scope="module")
def site(cli, tmp_path_factory):
    """Its address, and the sizes of the files that have been sent."""
    root, sent = tmp_path_factory.mktemp("host"), {}
    cli("export", "site", *TABLES, "-o", root / "a path/site")

    class Host(SimpleHTTPRequestHandler):
        def copyfile(self, source, out):
            sent[self.path.rpartition("/")[2]] = out.write(source.read())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=root)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/a%20path/site/", sent
        server.shutdown()


def cells(page):
    expect(page.locator("#run")).to_be_enabled(**SLOWLY)
    return page.locator("#result td").all_inner_texts()


def ask(page, sql):
    page.fill("#sql", sql)
    page.click("#run")
    return cells(page)


@pytest.mark.interop
def test_the_console_answers_explains_downloads_and_has_an_address(site):
    address, sent = site
    with visiting(address, expected="Error|error|missing file: result.csv") as opened:
        page = opened(address + "console.html#sql=" + quote("SELECT ukeire('23m11z')"))
        expect(page.locator("#result td")).to_have_text("8", **SLOWLY)
        assert sum(size for name, size in sent.items() if ".duckdb" in name) < 6e6
        mask = "SELECT ';' AS a, card_mask FROM poker_decks WHERE deck = 'two_jokers'; -- end"
        assert ask(page, f"CREATE TABLE mine AS SELECT 1; {mask}") == [";", str(2**54 - 1)]
        with page.expect_download() as download:
            page.click("#download")
        assert download.value.path().read_text() == f"a,card_mask\n;,{2**54 - 1}\n"
        assert ask(page, "SELECT '<b>x</b>'") == ["<b>x</b>"]
        assert ask(page, "SELECT '--', $$a;b$$, count(*) FROM poker_counts")[:2] == ["--", "a;b"]
        assert sorted(ask(page, "show tables")) == sorted(TABLES)
        for sql, words in {
            "SELECT shanten('11111m')": "^'11111m' has five 1m; a set has four$",
            "SELECT win_chance('1m', 3)": "win_chance is not on this site",
            "SELECT nothing_like_it FROM poker_decks": "SELECT nothing_like_it FROM",
            "SELECT 1 +": "end of input",
            "SELECT shantn('1m')": "There is no shantn",
        }.items():
            assert ask(page, sql) == []
            assert re.search(words, page.inner_text("#error"))
        for name in page.locator("#saved option").all_inner_texts()[1:]:
            page.select_option("#saved", name)
            assert cells(page), name
        ask(page, "SELECT 7")
        ask(page, "SELECT 9")
        page.go_back()
        expect(page.locator("#result td")).to_have_text("7")
        page.fill("#sql", "SELECT count(DISTINCT range % 7) FROM range(100000000000)")
        page.click("#run")
        page.click("#stop")
        assert ask(page, "SELECT handtables_version()") == [handtables.__version__]


@pytest.mark.interop
def test_the_calculator_is_light_fits_a_phone_and_marks_a_discard(site, connection):
    address, sent = site
    sent.clear()
    with visiting(address) as opened:
        page = opened(address + "calculator.html", width=360)
        for name in ("2m", "3m", "1z", "1z"):
            page.click(f"#keys [value='{name}']")
        assert sum(sent.values()) < 500_000
        page.reload()
        expect(page.locator("#answer td").last).to_have_text("8")
        page.fill("#text", "1111m")
        expect(page.locator("#keys [value='1m']")).to_be_disabled()
        page.fill("#text", "111111m")
        assert "1m has 6" in page.inner_text("#error")
        for place, mark in ((0, "✓"), (-1, "✗")):
            page.click("#deal")
            rows = connection.sql("FROM discards(?)", params=[page.input_value("#text")]).pl()
            page.locator(f"#hand [value='{rows['discard'][place]}']").first.click()
            assert page.inner_text("#verdict").startswith(mark)
            shown = page.locator("#answer td:nth-child(3)").all_inner_texts()
            assert shown == list(map(str, rows["ukeire"]))
        assert page.inner_text("#score") == "1 of 2 right"
        assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.interop
def test_a_tables_page_has_lines_that_load_it_from_this_host(site):
    address, _ = site
    with visiting(address) as opened:
        page = opened(address + "index.html", width=360)
        page.click("text=mahjong_measured_tenpai")
        page.wait_for_load_state()
        assert "Not exact" in page.inner_text("main")
        assert page.evaluate("document.querySelector('.chart').naturalWidth") > 0
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        _, pandas, *_ = lines = page.locator(".load").all_inner_texts()
    assert all(address in line for line in lines)
    exec(pandas, names := {})
    assert len(names["table"]) == 20
