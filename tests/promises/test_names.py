"""A program written against a release keeps working."""

import re
from pathlib import Path

import pytest

from tests.promises.names import public_names

RELEASES = sorted(Path(__file__).parent.glob("release_*.txt"))
# What a line is a part of: the function, macro, saved query or command before its argument.
OWNER = re.compile(r"(.*?)(?:\(| \$| -| argument )")
# These still default to the standard deck, except beside the name of a pay table for another.
WIDER = re.compile(r"python handtables.poker.(analyze_paytable|break_even_royal|holds)\(deck\)")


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
    assert sorted(released - kept) == []


def test_nothing_released_requires_a_new_argument(released, today):
    required = [line for line in today - released if line.endswith(" required")]
    assert [line for line in required if OWNER.match(line)[1] in released] == []
