"""The scores of a position, as players and their spreadsheets write them."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any
from unicodedata import normalize

from handtables.errors import InputError
from handtables.game.fields import MOST_POINTS
from handtables.support.numbers import whole_number
from handtables.tiles.scoring.points import STICK

LONGEST = 200
# No payment is smaller.
HUNDRED = 100
# Scores in hundreds or thousands add up to less. Those that count from 0 add up to 0 at most.
LEAST_TOTAL = 5 * STICK
SCORE = re.compile(r"[^ ,;/|]+")
# With a mark before its last three digits. A space is one only where something else parts scores.
GROUPED = r"(?<![0-9.])([1-9][0-9]{{0,2}})[{marks}]([0-9]00)(?![0-9.])"
IN_THOUSANDS = re.compile(r"(-?[0-9]{1,3}(?:\.[0-9])?)k")


def _readings(text: str) -> list[list[str]]:
    """A comma or a space may part two scores, or the thousands of one."""
    plain = normalize("NFKC", text).lower().translate(str.maketrans("−▲△\t\n", "---  ", '+"点'))
    plain = re.sub(GROUPED.format(marks=".'’_"), r"\1\2", plain.strip().strip("[]()"))
    plain = IN_THOUSANDS.sub(
        lambda short: f"{Decimal(short[1]) * 1000:.0f}", plain.replace("'", "")
    )
    joined = (re.sub(GROUPED.format(marks=mark), r"\1\2", plain) for mark in ", ")
    return [SCORE.findall(each) for each in (plain, *joined)]


def _is_written_out(score: str) -> bool:
    """Unlike the two halves of 25,000."""
    return not re.fullmatch("-?[1-9][0-9]?|0[0-9]+", score)


def _listed(scores: Any, players: int) -> Any:
    if not isinstance(scores, str):
        return scores
    fitting = [each for each in _readings(scores[: LONGEST + 1]) if len(each) == players]
    if len(scores) > LONGEST or not fitting:
        return None
    written_out = [each for each in fitting if all(map(_is_written_out, each))]
    if written_out:
        return written_out[0]
    is_halved = any(re.fullmatch("0[0-9]+", score) for score in fitting[0])
    return None if is_halved else fitting[0]


def read_scores(scores: Any, players: int) -> list[int] | None:
    if scores is None:
        return None
    listed = _listed(scores, players)
    is_list = hasattr(listed, "__len__") and getattr(listed, "ndim", 1) == 1
    if isinstance(listed, Mapping) or not is_list or len(listed) != players:
        raise InputError(f"scores is {scores!r:.60}; give {players} numbers, from East's")
    points = [whole_number("scores: a score", each, -MOST_POINTS, MOST_POINTS) for each in listed]
    has_odd_one = any(abs(score) < STICK and score % HUNDRED for score in points)
    if has_odd_one or 0 < sum(points) < LEAST_TOTAL:
        raise InputError(
            f"scores is {scores!r:.60}, which may be in hundreds or thousands; give each in "
            "points, as in 25000"
        )
    return points
