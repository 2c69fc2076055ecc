"""Where sound logs tell scores in their own way, such as the slips of Mahjong Soul's converters.

The ledger then checks the mended round against the next one's scores.
"""

from itertools import pairwise

from handtables.logs.events import Round
from handtables.tiles.scoring.points import STICK

TOTALS = "each win of a double ron had the round's total, which was shared out"
NO_STICK = "the deltas left out a riichi stick, which was given to the winner"
NO_RESULT = "no result is told, so the ending is 'unknown' and the deltas come from the next scores"
PLACEMENT = "the final scores held placement points, which were left out"
# The most that two places lie apart, and that rounding to thousands takes from a score.
MOST_PLACEMENT, THOUSAND = 300_000, 1000


def _share_out(own: Round, total: list[int], sticks: int) -> None:
    for win in own.wins:
        win.deltas = [0] * len(total)
        win.deltas[win.seat] = total[win.seat]
        win.deltas[win.from_seat] = sticks * (win.seat == own.stick_winner) - total[win.seat]


def total_the_wins(own: Round, sticks: int) -> list[str]:
    """Set a won round's deltas. `sticks` is what those on the table are worth."""
    told = [win.deltas for win in own.wins if win.deltas is not None]
    if not told or len(told) < len(own.wins):
        return []
    first = told[0]
    is_total = len(told) > 1 and all(
        first[win.seat] > 0 and win.deltas == first for win in own.wins
    )
    own.deltas = first if is_total else list(map(sum, zip(*told, strict=True)))
    if is_total:
        _share_out(own, first, min(max(sum(first), 0), sticks))
    return [TOTALS] * is_total


def add_sticks(own: Round, sticks: int) -> list[str]:
    if not (own.wins and own.deltas):
        return []
    lacking = sticks - sum(own.deltas)
    if not 0 < lacking <= sticks or lacking % STICK:
        return []
    own.deltas[own.stick_winner] += lacking
    return [NO_STICK]


def has_placement_points(told: list[int], scores: list[int], sticks: int) -> bool:
    """Whether `told` are the scores with uma and oka, in points or in thousands of them.

    Those only move points from the lower places to the higher, and may count from 0.
    """
    unit = THOUSAND if max(map(abs, told)) < THOUSAND else 1
    places = sorted(zip(scores, told, strict=True), reverse=True)
    gains = [unit * final - score for score, final in places]
    is_rounded = all(unit * final % THOUSAND == 0 for final in told)
    slack = THOUSAND * is_rounded
    totals = (start + kept for start in (0, -sum(scores) - sticks) for kept in (0, sticks))
    adds_up = any(abs(sum(gains) - total) <= slack for total in totals)
    falls = all(higher + slack >= lower for higher, lower in pairwise(gains))
    return adds_up and falls and gains[0] - gains[-1] <= MOST_PLACEMENT
