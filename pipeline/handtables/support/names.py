"""Refusing an unknown name with the nearest known ones."""

from collections.abc import Iterable
from difflib import get_close_matches

from handtables.errors import InputError


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    names = list(known)
    text = str(name)[:80]
    nearest = get_close_matches(text.lower(), names, n=3, cutoff=0.5)
    advice = f"Nearest: {', '.join(nearest)}" if nearest else f"Choose from: {', '.join(names)}"
    return InputError(f"there is no {kind} '{text}'. {advice}.")
