"""Text that is mpsz already, and needs no rewriting. Python and Polars both read the pattern."""

_GROUP = r"[0-9][0-9 ]*[mpszMPSZ] *"
_MELD = rf"[\[(] *(?:{_GROUP})+[\])] *"
# Brackets round the whole text make a list, so plain mpsz has a group outside them.
PLAIN = rf"^ *(?:{_MELD})*{_GROUP}(?:{_GROUP}|{_MELD})*$"
