"""A game keeps the id that release 2 gave it, or importing it again would store it twice."""

import pytest

from generators.log_writers import mjai_text, tenhou_json, tenhou_xml
from tests.logs.games import NAMES, SCRIPTED, read
from tests.promises.views import seen_from

LOGS = {
    "mjai": (mjai_text(SCRIPTED), "9927363f60c4a394"),
    "Tenhou XML": (tenhou_xml(SCRIPTED, NAMES), "9927363f60c4a394"),
    "Tenhou JSON": (tenhou_json(SCRIPTED, NAMES), "9927363f60c4a394"),
    "unfinished": (mjai_text(SCRIPTED[:12]), "9927362e698bdf4e"),
    "seat 0's view": (mjai_text(seen_from(0, SCRIPTED)), "e00a31a23d26c9a7"),
    "seat 2's view": (mjai_text(seen_from(2, SCRIPTED)), "f4f7f7410bff928a"),
}


@pytest.mark.parametrize("log", LOGS)
def test_a_scripted_game_has_the_id_that_release_2_gave_it(log):
    text, pinned = LOGS[log]
    assert read(text)["games"]["game"].to_list() == [pinned]
