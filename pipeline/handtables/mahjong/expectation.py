"""One position through the expected-score search."""

from handtables.game.position import Position, hand_of, indicators_of, record_of
from handtables.mahjong import lookups
from handtables.mahjong.turns import checked_turns
from handtables.support.numbers import whole_number
from handtables.tiles.rules import MAX_UPGRADES
from handtables.tiles.winning import expected as search
from handtables.tiles.winning.expected import Expected


def checked_upgrades(upgrades: object) -> int:
    return whole_number("upgrades", upgrades, 0, MAX_UPGRADES)


def solved(
    position: Position,
    upgrades: int,
    turns: int,
    folder: str,
    or_fewer: bool = False,
    most_hands: int | None = None,
) -> Expected:
    upgrades, turns = checked_upgrades(upgrades), checked_turns(turns)
    (table, seat), hand, players = record_of(position), hand_of(position), position.players
    winds = (seat - int(table["dealer"])) % players, int(table["round_wind"])
    stakes = search.stakes_of(
        hand, indicators_of(table), *winds, position.norths, players, position.rules
    )
    tables = lookups.both(folder, players)
    if or_fewer:
        return search.expected_within_reach(hand, stakes, upgrades, turns, *tables)
    return search.expected(hand, stakes, upgrades, turns, *tables, most_hands)
