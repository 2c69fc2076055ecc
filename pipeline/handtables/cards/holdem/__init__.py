"""Hold'em: every heads-up match-up before the flop, and the equity of known hands."""
