"""Debian's Chromium, for the tests of pages."""

import re
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
SEEDED = "{ let seed = 1; Math.random = () => (seed = seed * 48271 % 2147483647) / 2147483647 }"


@contextmanager
def visiting(home=None, expected=None):
    """A page may ask for no file but those under `home`, and log only what matches `expected`."""
    faults = []

    def is_at_home(request):
        return request.is_navigation_request() or (home and request.url.startswith((home, "blob:")))

    def opened(address, width=1200, **options):
        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog))
        page.on("request", lambda own: is_at_home(own) or faults.append(own.url))
        page.add_init_script(SEEDED)
        page.goto(address)
        return page

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        yield opened
    faults = [fault for fault in faults if not (expected and re.search(expected, str(fault)))]
    assert not faults, faults
