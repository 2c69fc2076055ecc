"""Charts of the tables. Each function returns a matplotlib Figure; `save` writes it."""

from handtables.charts.drawing import save
from handtables.charts.holdem import (
    holdem_push_fold,
    next_cards,
    push_fold_three,
    range_equity,
    starting_hands,
)
from handtables.charts.mahjong import (
    best_play,
    discards,
    expected_scores,
    starting_shanten,
    win_grid,
    win_probability,
)
from handtables.charts.poker import poker_categories, risk_of_ruin
from handtables.charts.table import danger, push_or_fold, riichi_or_dama

__all__ = [
    "best_play",
    "danger",
    "discards",
    "expected_scores",
    "holdem_push_fold",
    "next_cards",
    "poker_categories",
    "push_fold_three",
    "push_or_fold",
    "range_equity",
    "riichi_or_dama",
    "risk_of_ruin",
    "save",
    "starting_hands",
    "starting_shanten",
    "win_grid",
    "win_probability",
]
