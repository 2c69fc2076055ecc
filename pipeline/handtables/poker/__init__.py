"""Poker hands and video poker pay tables."""

from handtables.poker.draw import best_holds, holds
from handtables.poker.hands import analyze, describe, rank
from handtables.poker.returns import PaytableAnalysis, analyze_paytable, break_even_royal, solve_pay

__all__ = [
    "PaytableAnalysis",
    "analyze",
    "analyze_paytable",
    "best_holds",
    "break_even_royal",
    "describe",
    "holds",
    "rank",
    "solve_pay",
]
