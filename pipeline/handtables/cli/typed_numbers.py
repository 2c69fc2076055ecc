"""Lists of stacks and prizes, as they are typed."""

import re

from handtables.errors import InputError

NUMBER = re.compile(r"[$€£¥]?([0-9]{1,15}(?:\.[0-9]+)?|\.[0-9]+)(?:%|bb)?", re.IGNORECASE)
THOUSANDS = re.compile(r"[$€£¥]?[1-9][0-9]{0,2}(?:,[0-9]{3})+")


def typed_numbers(option: str, text: str) -> list[float]:
    """Between spaces, slashes or semicolons, a comma may mark thousands. Else it parts them."""
    words = [word.rstrip(",") for word in re.split(r"[\s;/]+", text.strip(" [],"))]
    if len(words) > 1:
        words = [word.replace(",", "") if THOUSANDS.fullmatch(word) else word for word in words]
    else:
        words = words[0].split(",")
    for word in filter(None, words):
        if not NUMBER.fullmatch(word) or re.fullmatch(r"0[0-9]+|[1-9][0-9]{0,2}\.000", word):
            raise InputError(f"{option} has '{word:.30}'; mark no thousands, as in 1000,600,2.5")
    return [float(NUMBER.sub(r"\1", word)) for word in words if word]
