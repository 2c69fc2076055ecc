"""What knows no game: compiling kernels, columns, printing, atomic writes."""

import time

# The package imports this first, so none of its other sources was read earlier.
STARTED = time.time()
