"""Playing mahjong: a seat that follows a game in mjai's events, and matches between bots."""

from handtables.play.arena.duels import Duel, duel
from handtables.play.arena.match import Match
from handtables.play.seat import Seat

__all__ = ["Duel", "Match", "Seat", "duel"]
