"""The chance that a hand wins."""
