"""Steps on the bits of a 64-bit word, for kernels."""

from typing import Any

import numpy as np
from numba import int64
from numba.extending import intrinsic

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


@intrinsic  # type: ignore[untyped-decorator]
def _population(context: Any, bits: Any) -> Any:
    return int64(int64), lambda context, builder, signature, values: builder.ctpop(values[0])


@step
def count_bits(bits: int) -> int:
    return word(_population(bits))


@step
def lowest_index(bits: int) -> int:
    return count_bits(lowest_bit(bits) - 1)
