"""A hand's discards, ranked by their chance to win."""

from handtables.mahjong.turns import checked_turn
from handtables.tiles.hand import Hand
from handtables.tiles.rules import TILE_NAMES, TURNS
from handtables.tiles.winning.search import Chances, chances

# Equal chances can differ by rounding; this many decimals decide a ranking.
DECIMALS = 12


def discard_names(found: Chances) -> list[str | None]:
    return [None if tile is None else TILE_NAMES[tile] for tile in found.discards]


def ranked(
    hand: Hand, players: int, turn: int, turns: int, keep_red: bool = False
) -> list[tuple[str | None, float, float]]:
    """Discard, tenpai and win at one turn: the best win first, then tenpai, then tile order."""
    found = chances(hand, players, turns)
    rows = zip(
        discard_names(found),
        found.tenpai[:, turn].tolist(),
        found.win[:, turn].tolist(),
        strict=True,
    )
    red = hand.red_discards if keep_red else {}
    return sorted(rows, key=lambda r: (-round(r[2], DECIMALS), -round(r[1], DECIMALS), r[0] in red))


def win_chance(hand: Hand, players: int, turn: float) -> float:
    return ranked(hand, players, checked_turn(turn, TURNS), TURNS)[0][2]
