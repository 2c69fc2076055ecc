"""The 13 orders in which three hands can finish."""

from collections.abc import Sequence

# Each hand's place. Those that tie share the better one.
ORDERS = [
    tuple(map(int, places))
    for places in "123 132 213 231 312 321 113 131 311 122 212 221 111".split()  # noqa: SIM905
]
NAMES = [f"places_{a}{b}{c}" for a, b, c in ORDERS]


def reseated(seats: Sequence[int]) -> list[int]:
    """For the hands taken in this sequence: the place in `ORDERS` that each of their orders had."""
    moved = [tuple(order[seat] for seat in seats) for order in ORDERS]
    return [moved.index(order) for order in ORDERS]
