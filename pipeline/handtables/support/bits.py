"""Steps on the bits of a 64-bit word, for kernels."""

from typing import Any

import numpy as np
from numba import int64

from handtables.support.jit import intrinsic, step
from handtables.support.plain import wrapped


def _plain_word(value: Any) -> int:
    return wrapped(int(value), np.dtype(np.int64))


@intrinsic(_plain_word)
def word(_: Any, value: Any) -> Any:
    """An array's element of any integer type, as the one type that kernels count in."""
    return int64(value), lambda context, builder, signature, values: context.cast(
        builder, values[0], signature.args[0], int64
    )


@step
def zero() -> int:
    """0 as a word. numba gives a literal a type of its own, from which no recursion can start."""
    return word(0)


@step
def wrapping_product(one: int, other: int) -> int:
    """The low 64 bits, for a product that is meant to overflow."""
    return word(one * other)


@step
def has_bit(bits: int, index: int) -> int:
    return bits >> index & 1


@step
def low_bits(bits: int, count: int) -> int:
    return bits & (1 << count) - 1


@step
def bits_from(bits: int, index: int) -> int:
    """Without those below `index`."""
    return bits & -1 << index


@step
def lowest_bit(bits: int) -> int:
    return bits & -bits


@step
def without_lowest(bits: int) -> int:
    return bits & bits - 1


def _plain_count(bits: int) -> int:
    return wrapped(int(bits), np.dtype(np.uint64)).bit_count()


@intrinsic(_plain_count)
def count_bits(_: Any, bits: Any) -> Any:
    return int64(int64), lambda context, builder, signature, values: builder.ctpop(values[0])


@step
def lowest_index(bits: int) -> int:
    return count_bits(lowest_bit(bits) - 1)


@step
def not_negative(index: int) -> int:
    """An index below 2^32. The compiler then drops its test for counting from the end."""
    return index & 0xFFFFFFFF
