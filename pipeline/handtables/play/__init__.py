"""Playing mahjong: a seat that follows a game in mjai's events."""

from handtables.play.seat import Seat

__all__ = ["Seat"]
