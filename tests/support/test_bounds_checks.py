"""With NUMBA_BOUNDSCHECK=1 a bad index raises in every sort of compiled code.

Without this proof, tests that pass with bounds checks would show nothing.
"""

import numba
import numpy as np
import pytest

from handtables.support.jit import kernel, routine, step
from handtables.support.lanes import LANES, load, store
from tests.support.small_inputs import CALLS

pytestmark = pytest.mark.skipif(not numba.config.BOUNDSCHECK, reason="needs NUMBA_BOUNDSCHECK=1")


@step
def _step(values, at):
    values[at] = 1


@routine
def _routine(values, at, depth):
    return values[at] if depth == 0 else _routine(values, at, depth - 1)


@kernel
def in_a_kernel(values, at):
    return values[at]


@kernel
def in_a_step(values, at):
    _step(values, at)


@kernel
def in_a_routine(values, at):
    return _routine(values, at, len(values))


@kernel
def in_a_load(values, at):
    store(values, 0, load(values, at - LANES + 1))


@kernel
def in_a_store(values, at):
    store(values, at - LANES + 1, load(values, 0))


@kernel
def in_a_record(records, at):
    records[0].seats[1].held[at] += 1


@pytest.mark.parametrize("reach", [in_a_kernel, in_a_step, in_a_routine, in_a_load, in_a_store])
def test_an_index_past_an_array_raises(reach):
    values = np.zeros(20, np.float32)[:10]
    reach(values, 9)
    with pytest.raises(IndexError):
        reach(values, 10)


def test_an_index_past_a_records_field_raises():
    records = np.zeros(2, [("seats", [("held", "u1", 10)], 4)])
    in_a_record(records, 9)
    with pytest.raises(IndexError):
        in_a_record(records, 10)


@pytest.mark.parametrize("name", CALLS)
def test_every_kernel_stays_in_bounds_on_a_small_input(name, solved):
    CALLS[name](solved)
