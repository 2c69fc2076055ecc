"""Lists of stacks and prizes, as they are typed."""

import re

from handtables.errors import InputError

NUMBER = re.compile(r"[$€£¥]?([0-9]{1,15}(?:\.[0-9]+)?|\.[0-9]+)(?:%|bb)?", re.IGNORECASE)
THOUSANDS = re.compile(r"[$€£¥]?[1-9][0-9]{0,2}(?:,[0-9]{3})+")
# What is left of 1,000 once it is split, or a dot as in 12.500.
MARKED_THOUSANDS = re.compile(r"0[0-9]+|[$€£¥]?[1-9][0-9]{0,2}\.[0-9]{2}0")


def typed_numbers(option: str, text: str) -> list[float]:
    """Between spaces, slashes or semicolons, a comma may mark thousands. Else it parts them."""
    words = [word.rstrip(",") for word in re.split(r"[\s;/]+", text.strip(" [],"))]
    if len(words) > 1 and re.search(r",\s|\s,", text) and re.search(r"[0-9],[1-9]", text):
        raise InputError(
            f"{option} has commas with and without a space; mark no thousands, as in 1000,600,2.5"
        )
    if len(words) > 1:
        words = [word.replace(",", "") if THOUSANDS.fullmatch(word) else word for word in words]
    else:
        words = words[0].split(",")
    for word in filter(None, words):
        if not NUMBER.fullmatch(word) or MARKED_THOUSANDS.fullmatch(word):
            raise InputError(f"{option} has '{word:.30}'; mark no thousands, as in 1000,600,2.5")
    return [float(NUMBER.sub(r"\1", word)) for word in words if word]
