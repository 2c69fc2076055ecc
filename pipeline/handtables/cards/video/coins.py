"""Pays count for each coin, and machines show them for a full bet."""

FULL_BET = 5
FIVE_COINS = "Pays count for each coin bet. If these are for five coins, divide them by 5."
# No real game returns this much.
SUSPICIOUS_RETURN = 2
