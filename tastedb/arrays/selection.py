"""Finding the largest values of an array without sorting it."""

import numpy as np

from tastedb.arrays.bits import ONE, first_bit, popcount
from tastedb.arrays.dtypes import Ints
from tastedb.arrays.kernels import kernel
from tastedb.arrays.lanes import LANES, greatest_lane, load, splat


@kernel(inline="always")
def count_from(values: Ints, size: int, bound: np.int32) -> int:
    """How many of the first `size` values reach `bound`."""
    reached = 0
    for block in range(size // LANES):
        reached += popcount(load(values, LANES * block) >= splat(bound))
    for at in range(size // LANES * LANES, size):
        reached += values[np.uint64(at)] >= bound
    return reached


@kernel(inline="always")
def threshold(values: Ints, size: int, count: int) -> np.int32:
    """A positive bound that only the `count` largest of the first `size` reach, and their ties.

    It is 1 if fewer values are positive. Bisection beats a heap here, since counting vectorizes.
    """
    maxima = splat(1)
    for block in range(size // LANES):
        maxima = max(maxima, load(values, LANES * block))
    low, high = 1, int(np.int64(greatest_lane(maxima)))
    for at in range(size // LANES * LANES, size):
        high = max(high, values[np.uint64(at)])
    while low < high:
        middle = (low + high + 1) >> 1
        reached = count_from(values, size, np.int32(middle))
        low = middle if reached >= count else low
        high = high if reached > count else middle - (reached < count)
    return np.int32(low)


@kernel
def largest_places(values: Ints, count: int, places: Ints) -> int:
    """Lists where the `count` largest positive values stand, ascending, and gives their number.

    Among equal values the earlier win. The list overwrites the start of `places`.
    """
    size, found = len(values), 0
    bound = threshold(values, size, count) if size > count else np.int32(1)
    ties = count - count_from(values, size, np.int32(min(int(bound) + 1, 2**31 - 1)))
    for first in range(0, size, 64):
        if first + 64 <= size:
            reaching = at_least(values, first, bound)
        else:
            reaching = np.uint64(0)
            for at in range(first, size):
                reaching |= np.uint64(values[at] >= bound) << np.uint64(at - first)
        while reaching:
            at, reaching = first + first_bit(reaching), reaching & (reaching - ONE)
            if values[at] > bound or ties:
                places[found] = at
                found, ties = found + 1, ties - (values[at] == bound)
    return found


@kernel(inline="always")
def at_least(values: Ints, first: int, bound: np.int32) -> np.uint64:
    """A bit for each of the 64 `values` from `first` on, set if it reaches `bound`."""
    reaching = np.uint64(0)
    for at in range(0, 64, LANES):
        reaching |= (load(values, first + at) >= splat(bound)) << np.uint64(at)
    return reaching
