"""Putting Python's constants into text of another language, so that each is declared once."""

import re
from collections.abc import Mapping


def fill(template: str, values: Mapping[str, object]) -> str:
    """Replace each $NAME. A name with no value is a KeyError."""
    return re.sub(r"\$([A-Z][A-Z_]+)", lambda match: str(values[match[1]]), template)
