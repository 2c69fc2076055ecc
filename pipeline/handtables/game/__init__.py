"""A round of mahjong in progress: its moves, the table that they change, and what a seat sees."""
