"""A program written against a release keeps working."""

import re
from pathlib import Path

import pytest

from tests.conftest import ROOT
from tests.promises.names import public_names

RELEASES = sorted(Path(__file__).parent.glob("release_*.txt"))
# What a line is a part of: the function, macro, saved query or command before its argument.
OWNER = re.compile(r"(.*?)(?:\(| \$| -| argument )")
# These still default to the standard deck, except beside the name of a pay table for another.
WIDER = re.compile(r"python handtables.poker.(analyze_paytable|break_even_royal|holds)\(deck\)")
# The only released lines that may be gone, each with the words that CHANGELOG.md has for it.
BREAKS = {"command handtables logs review --upgrades value": "`logs review --upgrades`"}
BREAKS |= {"python handtables.mahjong.advise(length) by name = 'south'": "`position.length`"}
BREAKS |= {
    f"python handtables.stages.poker_paytables.{name} declares poker_draw_{table}": f"`{name}`"
    for name, table in (("DEALS", "deals"), ("HOLD_TABLE", "holds"), ("VECTORS", "vectors"))
}


@pytest.fixture(scope="module")
def today():
    return public_names()


@pytest.fixture(params=RELEASES, ids=lambda file: file.stem)
def released(request):
    return set(request.param.read_text("utf-8").splitlines())


def test_every_released_name_is_still_there(released, today):
    # What was required may gain a default.
    relaxed = {re.sub(r" :?= .*", "", line) for line in today}
    kept = today | {f"{line} required" for line in relaxed}
    kept |= {line.replace("= None", "= 'standard'") for line in today if WIDER.match(line)}
    assert len(released) > 500
    assert sorted(released - kept) == sorted(released & BREAKS.keys())


def test_the_changelog_has_this_version_and_every_break(cli):
    changelog = (ROOT / "CHANGELOG.md").read_text("utf-8")
    newest = re.search(r"^## (.*)", changelog, re.MULTILINE)[1]
    assert cli("--version").stdout == f"handtables {newest}\n"
    assert [words for words in BREAKS.values() if words not in changelog] == []


def test_nothing_released_requires_a_new_argument(released, today):
    required = [line for line in today - released if line.endswith(" required")]
    assert [line for line in required if OWNER.match(line)[1] in released] == []
