"""Riichi scoring: yaku, han, fu and points. `kernel.best_reading` is the one scorer."""
