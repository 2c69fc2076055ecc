"""Who pays a riichi stick, and who gets those on the table."""

from collections.abc import Iterable, Sequence

from handtables.game.endings import ranks_of
from handtables.game.moves import DISCARD, TYPE_MASK, seat_of
from handtables.tiles.scoring.points import STICK


def is_riichi_tile(last: int, riichi_turn: int, turns: int) -> bool:
    """Whether the latest move declares riichi, by the turns of the seat that made it.

    If that tile is claimed for a win, the riichi costs no stick.
    """
    return last & TYPE_MASK == DISCARD and riichi_turn == turns


def sticks_paid(
    riichi_turns: Sequence[int], turns: Sequence[int], last: int, is_claimed: bool
) -> list[int]:
    """By seat, in a round that is over. `is_claimed` is for a ron or a triple ron on `last`."""
    paid, discarder = [int(turn > 0) for turn in riichi_turns], seat_of(last)
    if is_claimed and is_riichi_tile(last, riichi_turns[discarder], turns[discarder]):
        paid[discarder] = 0
    return paid


def nearest_winner(players: int, discarder: int, winners: Iterable[int]) -> int:
    """The first in turn after the discarder, who gets the sticks."""
    return min(winners, key=lambda seat: (seat - discarder) % players)


def final_scores(scores: Sequence[int], sticks: int) -> list[int]:
    """The sticks that are left at the end of a game go to first place."""
    ranked = zip(scores, ranks_of(scores), strict=True)
    return [score + STICK * sticks * (rank == 1) for score, rank in ranked]
