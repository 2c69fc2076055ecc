"""A position that is pasted as a hand, or as the command that asks about it."""

import shlex

from handtables.errors import InputError
from handtables.tiles.hand import mpsz, read_kinds, spelling_cause
from handtables.tiles.rules import MAX_SEEN_TEXT
from handtables.tiles.scoring.yaku import indicators_for
from handtables.web.app.questions import POSITION, option_of

FLAGS = ("declares", "rinshan", "over")
FIELDS = {option_of(name): name for name in (*POSITION, "effort", "placement", "dora")}
FIELDS["--honba"] = "counters"


def _indicators(dora: str, players: int) -> str:
    before = indicators_for(players)
    if spelling_cause(dora, MAX_SEEN_TEXT) or not before.keys() >= set(read_kinds(dora)):
        raise InputError(f"--dora is {dora!r:.40}; give tiles that are in play, such as 4p")
    return mpsz(before[tile] for tile in read_kinds(dora))


def pasted_position(text: str) -> dict[str, str]:
    """The fields of the table's page."""
    try:
        words = [word for word in shlex.split(text.strip("$ ")) if word != " "]
    except ValueError as error:
        raise InputError(f"the command cannot be read: {error}") from None
    name, found = "hand", dict[str, str]()
    # Of several commands, the first counts.
    starts = [at for at, word in enumerate(words) if word.endswith("handtables")]
    for word in words[starts[0] + 2 : [*starts, None][1]] if starts else words:
        if word.startswith("--"):
            option, _, word = word.partition("=")
            if option not in FIELDS:
                raise InputError(f"{option:.40} is no part of a position")
            name = FIELDS[option]
            word = "true" if name in FLAGS else word
            if not word:
                continue
        found[name], name = f"{found.get(name, '')} {word.strip()}".strip(), "hand"
    if dora := found.pop("dora", ""):
        if "indicators" in found:
            raise InputError("--dora and --indicator say the same; leave one out")
        found["indicators"] = _indicators(dora, 3 if found.get("players") == "3" else 4)
    return found
