"""The parts of a hand's fu. The kernel adds them up, and a report lists them."""

from handtables.tiles.scoring.rule_sets import Rules
from handtables.tiles.scoring.yaku import CLOSED_WAIT, DRAGONS, EDGE_WAIT, ORPHANS, PAIR_WAIT, Win

BASE_FU, SEVEN_PAIRS_FU = 20, 25


def triplet_fu(tile: int, concealed: int, kans: int) -> int:
    """All three are masks."""
    return (
        2
        * (2 if tile & ORPHANS else 1)
        * (2 if tile & concealed else 1)
        * (4 if tile & kans else 1)
    )


def pair_fu(pair: int, win: Win, rules: Rules) -> int:
    if pair & win.seat & win.round:
        return rules.double_wind_fu
    return 2 if pair & (DRAGONS | win.seat | win.round) else 0


def wait_fu(wait: int) -> int:
    return 2 if wait in (CLOSED_WAIT, EDGE_WAIT, PAIR_WAIT) else 0


def winning_fu(others: int, closed: bool, tsumo: bool) -> int:
    """`others` is the fu of the blocks and the wait. With none, a closed hand is pinfu."""
    if tsumo:
        return 2 if others or not closed else 0
    # An open hand is never worth less than 30.
    return 10 if closed else 0 if others else 2


def rounded_fu(fu: int) -> int:
    return -(-fu // 10) * 10
