"""JSON with numbers to their last digit, which the json module cannot write."""

import json
import math
from decimal import Decimal

_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode


class Number(str):
    """A number as it was written."""


def json_text(value: object, space: str = " ") -> str:
    """`space` follows each comma and colon."""
    if isinstance(value, Number):
        return value
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, float) and not math.isfinite(value):
        return _encode(_encode(value))  # JSON has no such number, so it becomes "NaN" or "Infinity"
    if isinstance(value, list | tuple):
        return f"[{f',{space}'.join(json_text(item, space) for item in value)}]"
    if isinstance(value, dict):
        pairs = (f"{_encode(str(k))}:{space}{json_text(item, space)}" for k, item in value.items())
        return f"{{{f',{space}'.join(pairs)}}}"
    return _encode(value)
