"""The slips that Mahjong Soul's converters make in a win's deltas. Each returns what it assumed.

The ledger then checks the mended round against the next one's scores.
"""

from handtables.game.state import STICK
from handtables.logs.events import Round, Win

TOTALS = "each win of a double ron had the round's total, which was shared out"
NO_STICK = "the deltas left out a riichi stick, which was given to the winner"
NO_RESULT = "no result is told, so the ending is 'unknown' and the deltas come from the next scores"


def nearest_win(own: Round, players: int) -> Win:
    """The one that gets the sticks."""
    return min(own.wins, key=lambda win: (win.seat - win.from_seat) % players)


def _share_out(own: Round, total: list[int], sticks: int) -> None:
    nearest = nearest_win(own, len(total))
    for win in own.wins:
        win.deltas = [0] * len(total)
        win.deltas[win.seat] = total[win.seat]
        win.deltas[win.from_seat] = sticks * (win is nearest) - total[win.seat]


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
    own.deltas[nearest_win(own, len(own.deltas)).seat] += lacking
    return [NO_STICK]
