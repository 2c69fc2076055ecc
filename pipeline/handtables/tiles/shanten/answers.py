"""What the look-ups give back. It is apart from the kernels, since numba loads slowly."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# The shanten of what is no hand. It lies above every real one, so the least is never a bad one.
REFUSED = 127


class Discards(NamedTuple):
    """What each discard leaves, indexed last by tile. A tile that is not held has 127, -1 and 0."""

    shanten: NDArray[np.int8]
    ukeire: NDArray[np.int16]
    accepted: NDArray[np.int64]  # bit i is tile i
