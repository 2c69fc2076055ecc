"""A hand's discards, ranked by their chance to win."""

from handtables.mahjong.turns import checked_turn
from handtables.tiles.hand import Hand
from handtables.tiles.rules import TURNS
from handtables.tiles.winning.search import chances

# Equal chances can differ by rounding; this many decimals decide a ranking.
DECIMALS = 12


def ranked(
    hand: Hand, players: int, turn: int, turns: int, keep_red: bool = False
) -> list[tuple[int | None, float, float]]:
    """The kind discarded, tenpai and win at one turn: the best win first, then tenpai."""
    found, goes = chances(hand, players, turns), hand.discards if keep_red else {}
    rows = zip(
        found.discards, found.tenpai[:, turn].tolist(), found.win[:, turn].tolist(), strict=True
    )
    in_order = sorted(rows, key=lambda row: goes.get(row[0] or 0, row[0] or 0))
    return sorted(in_order, key=lambda row: (-round(row[2], DECIMALS), -round(row[1], DECIMALS)))


def win_chance(hand: Hand, players: int, turn: float) -> float:
    return ranked(hand, players, checked_turn(turn, TURNS), TURNS)[0][2]
