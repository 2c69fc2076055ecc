"""Steps on eight floats or two doubles at once, for loops that the compiler does not vectorise.

They are LLVM's portable vectors. Arrays are flat and contiguous. An index is never negative, and is
checked only with NUMBA_BOUNDSCHECK=1.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core.cgutils import do_boundscheck
from numba.extending import models, register_model
from numpy.typing import NDArray

from handtables.support.bits import word
from handtables.support.jit import intrinsic, step

LANES = 8
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Lanes = tuple[Any, ...]

_INDEX = ir.IntType(32)


class _LanesType(types.Type):  # type: ignore[misc]
    """A type of its own. As a tuple, lanes that a loop carries would be taken apart each time."""

    def __init__(self, lane: Any, vector: ir.VectorType) -> None:
        super().__init__(f"lanes of {lane}")
        self.lane, self.vector = lane, vector


_LANES_OF = {
    types.float32: _LanesType(types.float32, ir.VectorType(ir.FloatType(), LANES)),
    types.float64: _LanesType(types.float64, ir.VectorType(ir.DoubleType(), 2)),
}
register_model(_LanesType)(lambda models_, kind: models.PrimitiveModel(models_, kind, kind.vector))


def _vector_step(result: Any, emit: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """`emit` gets lanes as vectors, and an array as a function from an index to a pointer."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def lowered(kind: Any, value: Any) -> Any:
            if isinstance(kind, types.Array):
                array = context.make_array(kind)(context, builder, value)
                return partial(_pointer, context, builder, array, _LANES_OF[kind.dtype].vector)
            if isinstance(kind, types.Integer):
                return context.cast(builder, value, kind, types.int64)
            if isinstance(kind, _LanesType):
                return value
            vector, one = result.vector(None), context.cast(builder, value, kind, result.lane)
            for lane in range(result.vector.count):
                vector = builder.insert_element(vector, one, _INDEX(lane))
            return vector

        found = emit(builder, *map(lowered, signature.args, values))
        return context.get_dummy_value() if result == types.void else found

    return result(*arguments), generate


def _pointer(context: Any, builder: Any, array: Any, vector: Any, at: Any) -> Any:
    if config.BOUNDSCHECK:
        for index in (at, builder.add(at, at.type(vector.count - 1))):
            do_boundscheck(context, builder, index, array.nitems)
    return builder.bitcast(builder.gep(array.data, [at]), vector.as_pointer())


def _load(builder: Any, array: Any, at: Any) -> Any:
    return builder.load(array(at), align=4)


def _store(builder: Any, array: Any, at: Any, lanes: Any) -> None:
    builder.store(lanes, array(at), align=4)


def _transpose(builder: Any, source: Any, at: Any, pitch: Any, out: Any, to: Any, gap: Any) -> None:
    def place(first: Any, stride: Any, row: int) -> Any:
        return builder.add(first, builder.mul(stride, stride.type(row)))

    rows = [_load(builder, source, place(at, pitch, row)) for row in range(LANES)]
    # Swap the off-diagonal halves of squares of 2, then 4, then 8.
    for half in (1, 2, 4):
        for row in (row for row in range(LANES) if not row & half):
            upper = [LANES + lane - half if lane & half else lane for lane in range(LANES)]
            masks = (ir.VectorType(_INDEX, LANES)([n + more for n in upper]) for more in (0, half))
            pair = rows[row], rows[row + half]
            rows[row], rows[row + half] = (builder.shuffle_vector(*pair, mask) for mask in masks)
    for row in range(LANES):
        _store(builder, out, place(to, gap, row), rows[row])


def _plain_load(array: Floats | Doubles, at: int) -> Lanes:
    return tuple(array[at + lane] for lane in range(LANES if array.itemsize == 4 else 2))


@intrinsic(_plain_load)
def load(_: Any, array: Any, at: Any) -> Any:
    return _vector_step(_LANES_OF[array.dtype], _load, (array, at))


def _plain_store(array: Floats | Doubles, at: int, lanes: Lanes) -> None:
    for lane in range(len(lanes)):
        array[at + lane] = lanes[lane]


@intrinsic(_plain_store)
def store(_: Any, array: Any, at: Any, lanes: Any) -> Any:
    return _vector_step(types.void, _store, (array, at, lanes))


def _plain_higher(one: Lanes, other: Lanes) -> Lanes:
    return tuple(x if x > y else y for x, y in zip(one, other, strict=True))


@intrinsic(_plain_higher)
def higher(_: Any, one: Any, other: Any) -> Any:
    return _vector_step(
        one, lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y), (one, other)
    )


def _plain_plus(one: Lanes, other: Lanes) -> Lanes:
    return tuple(x + y for x, y in zip(one, other, strict=True))


@intrinsic(_plain_plus)
def plus(_: Any, one: Any, other: Any) -> Any:
    return _vector_step(one, lambda b, x, y: b.fadd(x, y), (one, other))


def _plain_minus(one: Lanes, other: Lanes) -> Lanes:
    return tuple(x - y for x, y in zip(one, other, strict=True))


@intrinsic(_plain_minus)
def minus(_: Any, one: Any, other: Any) -> Any:
    return _vector_step(one, lambda b, x, y: b.fsub(x, y), (one, other))


def _plain_product(one: Lanes, other: Lanes) -> Lanes:
    return tuple(x * y for x, y in zip(one, other, strict=True))


@intrinsic(_plain_product)
def product(_: Any, one: Any, other: Any) -> Any:
    return _vector_step(one, lambda b, x, y: b.fmul(x, y), (one, other))


def _plain_better(one: Lanes, other: Lanes) -> Lanes:
    return one if one[0] > other[0] else other


def _better(builder: Any, one: Any, other: Any) -> Any:
    firsts = ir.VectorType(_INDEX, LANES)([0] * LANES)
    is_better = builder.fcmp_ordered(
        ">", *(builder.shuffle_vector(own, own, firsts) for own in (one, other))
    )
    return builder.select(is_better, one, other)


@intrinsic(_plain_better)
def better(_: Any, one: Any, other: Any) -> Any:
    """All of whichever has the higher first lane. A tie goes to the other."""
    return _vector_step(one, _better, (one, other))


def _plain_times(factor: float | np.float32, lanes: Lanes) -> Lanes:
    return tuple(type(lane)(factor) * lane for lane in lanes)


@intrinsic(_plain_times)
def times(_: Any, factor: Any, lanes: Any) -> Any:
    return _vector_step(lanes, lambda b, x, y: b.fmul(x, y), (factor, lanes))


def _plain_square(source: Floats, at: int, pitch: int, out: Floats, to: int, gap: int) -> None:
    rows = [_plain_load(source, at + row * pitch) for row in range(LANES)]
    for row, column in enumerate(zip(*rows, strict=True)):
        _plain_store(out, to + row * gap, column)


@intrinsic(_plain_square)
def _square(_: Any, source: Any, at: Any, pitch: Any, out: Any, to: Any, gap: Any) -> Any:
    return _vector_step(types.void, _transpose, (source, at, pitch, out, to, gap))


@step
def to_lanes(rows: Floats, height: int, width: int, first: int, lanes: Floats) -> None:
    """Lay up to eight rows side by side, from column `first` on: `lanes[8 * column + row]`."""
    whole = width - (width - first) % LANES if height == LANES else first
    for column in range(first, whole, LANES):
        _square(rows, column, width, lanes, LANES * column, LANES)
    for column in range(whole, width):
        for row in range(height):
            lanes[LANES * column + row] = rows[row * width + column]


@step
def to_rows(lanes: Floats, height: int, width: int, first: int, rows: Floats) -> None:
    """The reverse of `to_lanes`."""
    whole = width - (width - first) % LANES if height == LANES else first
    for column in range(first, whole, LANES):
        _square(lanes, LANES * column, LANES, rows, column, width)
    for column in range(whole, width):
        for row in range(height):
            rows[row * width + column] = lanes[LANES * column + row]


@step
def row_of(rows: Floats, number: int) -> Lanes:
    """Of an array that is rows of lanes."""
    return load(rows, LANES * word(number))


@step
def set_row(rows: Floats, number: int, lanes: Lanes) -> None:
    store(rows, LANES * word(number), lanes)


@step
def add_to_row(rows: Floats, number: int, factor: float, lanes: Lanes) -> None:
    set_row(rows, number, plus(row_of(rows, number), times(factor, lanes)))
