"""Finding the largest values of an array without sorting it."""

import numpy as np

from tastedb.arrays.dtypes import Ints
from tastedb.arrays.kernels import kernel


@kernel
def threshold(values: Ints, count: int) -> int:
    """A positive bound that only the `count` largest values reach, and those that tie with them.

    It is 1 if fewer values are positive. Bisection beats a heap here, since counting vectorizes.
    """
    largest = np.int32(1)
    for at in range(len(values)):
        largest = max(largest, values[at])
    low, high = 1, int(largest)
    while low < high:
        middle, reached = np.int32((low + high + 1) // 2), np.int32(0)
        for at in range(len(values)):
            reached = np.int32(reached + (values[at] >= middle))
        if reached == count:
            return int(middle)
        low, high = (int(middle), high) if reached > count else (low, int(middle) - 1)
    return low


@kernel
def largest_places(values: Ints, count: int, places: Ints) -> int:
    """Lists where the `count` largest positive values stand, ascending, and gives their number.

    Among equal values the earlier win. The list overwrites the start of `places`.
    """
    bound, ties = threshold(values, count), count
    for at in range(len(values)):
        ties -= values[at] > bound
    found = 0
    for at in range(len(values)):
        if values[at] >= bound and (ties or values[at] > bound):
            places[found] = at
            found, ties = found + 1, ties - (values[at] == bound)
    return found
