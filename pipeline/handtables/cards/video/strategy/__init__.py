"""Strategy charts: a ranked list of holds, of which the first that fits is played."""
