"""One position through the expected-score search."""

from collections.abc import Mapping

from handtables.errors import require_text
from handtables.mahjong import lookups
from handtables.mahjong.turns import checked_turns, whole_number
from handtables.tiles.encoding import NAMES
from handtables.tiles.rules import KINDS, MAX_UPGRADES
from handtables.tiles.scoring.rule_sets import Rules, rules_named
from handtables.tiles.scoring.situation import wind
from handtables.tiles.winning import expected as search
from handtables.tiles.winning.expected import Expected, Position


def position_of(hand: str, beside: Mapping[str, str], players: int, rules: str | Rules) -> Position:
    require_text("indicators", beside["indicators"])
    seat, round_wind = (wind(name, beside[name]) for name in ("seat", "round"))
    tiles = beside["indicators"], beside["seen"], beside["river"]
    return search.read_position(hand, *tiles, seat, round_wind, players, rules_named(rules))


def checked_upgrades(upgrades: object) -> int:
    return whole_number("upgrades", upgrades, 0, MAX_UPGRADES)


def solved(
    position: Position, upgrades: int, turns: int, folder: str, or_fewer: bool = False
) -> Expected:
    upgrades, turns = checked_upgrades(upgrades), checked_turns(turns)
    tables, masks = lookups.both(folder, position.players)
    run = search.expected_within_reach if or_fewer else search.expected
    return run(position, upgrades, turns, tables, masks)


def name_of(tile: int | None) -> str | None:
    return None if tile is None else NAMES[tile]


def best_first(found: Expected, turn: int) -> list[int]:
    """The rows by score, then chance. Of equal discards, a red five comes last."""

    def merit(row: int) -> tuple[float, float, bool]:
        is_red = (found.discards[row] or 0) >= KINDS
        return -round(found.score[row, turn], 6), -round(found.win[row, turn], 10), is_red

    return sorted(range(len(found.discards)), key=merit)
