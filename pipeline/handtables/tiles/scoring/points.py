"""From han and fu to what each player pays."""

from handtables.tiles.scoring.rule_sets import Rules

MANGAN, HANEMAN, BAIMAN, SANBAIMAN, YAKUMAN_BASE = 2000, 3000, 4000, 6000, 8000
LIMITS = {MANGAN: "mangan", HANEMAN: "haneman", BAIMAN: "baiman", SANBAIMAN: "sanbaiman"}
MOST_YAKUMAN = 6
COUNTER, STICK = 100, 1000


def base_points(han: int, fu: int, yakuman: int, rules: Rules) -> int:
    """What a player other than the dealer owes another for a self-draw, before rounding."""
    if yakuman:
        return YAKUMAN_BASE * yakuman
    if han >= 13 and rules.counted_yakuman:
        return YAKUMAN_BASE
    if han >= 6:
        return SANBAIMAN if han >= 11 else BAIMAN if han >= 8 else HANEMAN
    base = fu << han + 2
    return MANGAN if base >= (1920 if rules.round_up_mangan else MANGAN) else base


def limit_name(base: int, yakuman: int) -> str:
    if base >= YAKUMAN_BASE:
        return {0: "counted yakuman", 1: "yakuman"}.get(yakuman, f"{yakuman} yakuman")
    return LIMITS.get(base, "")


def payments(
    base: int, dealer: bool, tsumo: bool, players: int, counters: int
) -> tuple[int, int, int, int]:
    """In all; then from the discarder, from the dealer and from each of the others.

    With three players, the absent seat's share of a self-draw is lost.
    """

    def owed(shares: int) -> int:
        return -(-base * shares // 100) * 100 + COUNTER * counters * (1 if tsumo else players - 1)

    if not tsumo:
        paid = owed(6 if dealer else 4)
        return paid, paid, 0, 0
    if dealer:
        return (players - 1) * owed(2), 0, 0, owed(2)
    return owed(2) + (players - 2) * owed(1), 0, owed(2), owed(1)
