"""Poker hands, hold'em equity and video poker pay tables."""

from handtables.poker.bankroll import bankroll_for, chance_ahead, risk_of_ruin, standard_deviation
from handtables.poker.best_cards import best_five
from handtables.poker.draw import best_holds, holds
from handtables.poker.hands import analyze, describe, rank
from handtables.poker.holdem import equity
from handtables.poker.next_card import next_cards
from handtables.poker.pushing import push_fold
from handtables.poker.ranges import hits, range_equity, range_hands
from handtables.poker.returns import PaytableAnalysis, analyze_paytable, break_even_royal, solve_pay
from handtables.poker.strategy import StrategyChart, strategy_chart
from handtables.poker.strengths import hand_at, hand_index, strength, strength_histogram
from handtables.poker.tournaments import icm, push_fold_three

__all__ = [
    "PaytableAnalysis",
    "StrategyChart",
    "analyze",
    "analyze_paytable",
    "bankroll_for",
    "best_five",
    "best_holds",
    "break_even_royal",
    "chance_ahead",
    "describe",
    "equity",
    "hand_at",
    "hand_index",
    "hits",
    "holds",
    "icm",
    "next_cards",
    "push_fold",
    "push_fold_three",
    "range_equity",
    "range_hands",
    "rank",
    "risk_of_ruin",
    "solve_pay",
    "standard_deviation",
    "strategy_chart",
    "strength",
    "strength_histogram",
]
