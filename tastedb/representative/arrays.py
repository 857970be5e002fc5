"""The types that the kernels of this package pass around."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Offsets = NDArray[np.int64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]

Spread = Callable[[Callable[[int, int], Any], int, int], list[Any]]
"""As `Job.map`: calls function(start, stop) on chunks of a range, and lists the results."""
