"""Poker hands and video poker pay tables, answered from the built tables."""

from handtables.poker.hands import analyze, describe, rank
from handtables.poker.paytables import PaytableAnalysis, analyze_paytable, break_even_royal, holds

__all__ = [
    "PaytableAnalysis",
    "analyze",
    "analyze_paytable",
    "break_even_royal",
    "describe",
    "holds",
    "rank",
]
