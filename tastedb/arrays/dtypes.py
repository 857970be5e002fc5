"""The types of array that kernels take and give."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Flags = NDArray[np.bool_]
Ints = NDArray[np.int32]
Offsets = NDArray[np.int64]
"""Also any other whole numbers that need 64 bits."""
Words = NDArray[np.uint64]
"""Bitsets, and seeds."""
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]

Spread = Callable[[Callable[[int, int], Any], int, int], list[Any]]
"""As `Job.map`: calls function(start, stop) on chunks of a range, and lists the results."""
Stream = Callable[[Callable[[int, int], Any], int, int], Iterable[Any]]
"""As `Job.stream`. A `Spread` is one too."""
