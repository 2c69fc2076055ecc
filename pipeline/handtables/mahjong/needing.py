"""What a seat needs for each place, as rows and as a player reads it."""

from handtables.game import moves
from handtables.game.needs import MOST_FU, TSUMO, Need, needs_of, place_named, unpaid_stick
from handtables.game.position import Position
from handtables.game.table import legal_of
from handtables.mahjong import lookups
from handtables.mahjong.models import checked_position
from handtables.tiles.scoring.points import base_points, limit_name
from handtables.tiles.scoring.yaku import YAKUMAN

# A win with more fu is rare, so the least one with no more is shown beside it.
MOST_COMMON_FU = 50


def needs(position: Position, folder: str, most_fu: int = MOST_FU) -> list[Need]:
    is_at_stake = unpaid_stick(checked_position(position))
    legal = legal_of(position, lookups.both(folder, position.players)) if is_at_stake else []
    return needs_of(position, bool(moves.first_of(legal, moves.WIN)), most_fu)


def _worded(need: Need, position: Position) -> str:
    if need.han is None or need.fu is None:
        return "no win"
    yakuman = need.han // YAKUMAN
    limit = limit_name(base_points(need.han, need.fu, yakuman, position.rules), yakuman)
    return f"{need.points:,} ({limit or f'{need.han} han {need.fu} fu'})"


def needs_grid(position: Position, folder: str) -> list[list[str]]:
    """A head, and a row for each way to win. It is empty for a seat that is first."""
    rows = {"": ["to be"]}
    pairs = zip(needs(position, folder), needs(position, folder, MOST_COMMON_FU), strict=True)
    for need, common in pairs:
        way = need.way if need.way == TSUMO else f"ron from {need.way}"
        rows[""] += [place_named(need.rank, position.players)] * (need.way == TSUMO)
        wins = (_worded(win, position) for win in dict.fromkeys((need, common)))
        rows.setdefault(way, [way]).append(" or ".join(wins))
    return [*rows.values()] if len(rows) > 1 else []
