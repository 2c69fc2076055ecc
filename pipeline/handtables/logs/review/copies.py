"""Several logs of one seat's game: whole, cut short, an excerpt, or as that seat saw it."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from handtables.game.moves import DRAW, OTHER, SEAT, SEAT_MASK, TYPE_MASK, WIN
from handtables.logs.events import Game, Round
from handtables.tiles.encoding import HIDDEN

Seated = tuple[Game, int]


def _as_seen(played: Round, seat: int) -> bytes:
    """The round's play without the other seats' draws, which every copy tells alike."""
    words = np.frombuffer(played.moves, np.int64).astype(np.uint32) & ~np.uint32(SEAT_MASK << OTHER)
    is_unseen = (words & TYPE_MASK == DRAW) & (words >> SEAT & SEAT_MASK != seat)
    return bytes(words[(words & TYPE_MASK < WIN) & ~is_unseen].data)


def _merit(game: Game) -> tuple[int, int, bool]:
    """As in the view `distinct_games`."""
    shown = sum(HIDDEN not in deal for played in game.rounds for deal in played.deal)
    return game.moves, shown, game.finished


def without_copies(seats: Sequence[Seated]) -> list[Seated]:
    """In their order, without any whose every round is part of one log that tells more."""
    kept: set[int] = set()
    # By a seat and its dealt hand: the kept logs with that round, and its play in each.
    rounds = defaultdict[tuple[int, bytes], list[tuple[int, bytes]]](list)
    for number in sorted(range(len(seats)), key=lambda n: _merit(seats[n][0]), reverse=True):
        game, seat = seats[number]
        seen = [((seat, played.deal[seat]), _as_seen(played, seat)) for played in game.rounds]
        holders = (
            {other for other, whole in rounds[deal] if whole.startswith(play)}
            for deal, play in seen
        )
        if not set.intersection(*holders):
            kept.add(number)
            for deal, play in seen:
                rounds[deal].append((number, play))
    return [seats[number] for number in sorted(kept)]
