"""Steps on the bits of a 64-bit word, for kernels."""

from typing import Any

import numpy as np

from handtables.support.jit import step


@step
def word(value: Any) -> int:
    """An array's element of any integer type, as the one type that kernels count in."""
    return int(np.int64(value))


@step
def has_bit(bits: int, index: int) -> int:
    return bits >> index & 1


@step
def lowest_bit(bits: int) -> int:
    return bits & -bits


@step
def without_lowest(bits: int) -> int:
    return bits & bits - 1


@step
def count_bits(bits: int) -> int:
    count = 0
    while bits:
        bits, count = without_lowest(bits), count + 1
    return count


@step
def lowest_index(bits: int) -> int:
    return count_bits(lowest_bit(bits) - 1)
