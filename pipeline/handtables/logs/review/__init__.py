"""The review of one seat in one game."""
