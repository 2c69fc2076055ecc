"""Matches between bots, with riichienv as the referee."""
