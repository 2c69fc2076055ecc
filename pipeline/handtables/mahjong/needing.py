"""What a seat needs for each place, as rows and as a player reads it."""

from handtables.game import moves
from handtables.game.needs import TSUMO, Need, needs_of, place_named, unpaid_stick
from handtables.game.position import Position
from handtables.game.table import legal_of
from handtables.mahjong import lookups
from handtables.mahjong.models import checked_position
from handtables.tiles.scoring.points import base_points, limit_name
from handtables.tiles.scoring.yaku import YAKUMAN


def needs(position: Position, folder: str) -> list[Need]:
    is_at_stake = unpaid_stick(checked_position(position))
    legal = legal_of(position, lookups.both(folder, position.players)) if is_at_stake else []
    return needs_of(position, bool(moves.first_of(legal, moves.WIN)))


def _worded(need: Need, position: Position) -> str:
    if need.han is None or need.fu is None:
        return "no win"
    yakuman = need.han // YAKUMAN
    limit = limit_name(base_points(need.han, need.fu, yakuman, position.rules), yakuman)
    return f"{need.points:,} ({limit or f'{need.han} han {need.fu} fu'})"


def needs_grid(position: Position, folder: str) -> list[list[str]]:
    """A head, and a row for each way to win. It is empty for a seat that is first."""
    rows = {"": ["to be"]}
    for need in needs(position, folder):
        way = need.way if need.way == TSUMO else f"ron from {need.way}"
        rows[""] += [place_named(need.rank, position.players)] * (need.way == TSUMO)
        rows.setdefault(way, [way]).append(_worded(need, position))
    return [*rows.values()] if len(rows) > 1 else []
