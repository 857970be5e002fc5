"""What the two sequence miners take and give."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tastedb.arrays.kernels import kernel

Int = int | np.int64  # np.int64(x) keeps numba from compiling a helper for one more type
Ints = NDArray[np.int32]
Offsets = NDArray[np.int64]
NONE = -1


class Days(NamedTuple):
    """One feature of some users' listens, in the order played."""

    values: Ints  # item keys, none negative
    day_starts: Offsets  # day d is values[day_starts[d] : day_starts[d + 1]]
    user_starts: Offsets  # user u has the days from user_starts[u] up to user_starts[u + 1]


class Patterns(NamedTuple):
    """The closed patterns of a range of users."""

    users: Ints  # per pattern
    supports: Ints  # per pattern
    starts: Offsets  # pattern p is values[starts[p] : starts[p + 1]]
    values: Ints
    minsups: Ints  # per user: the threshold that was used


@kernel(signature="int32[::1](int64, int64)")
def filled(size: int, value: int) -> Ints:
    array = np.empty(size, np.int32)
    for place in range(size):
        array[place] = value
    return array


@kernel
def no_patterns() -> list[int]:
    """A list to `keep` patterns in. Its first entry counts them."""
    return [0]


@kernel
def keep(found: list[int], user: int, support: Int, pattern: Ints) -> None:
    found[0] += 1
    found.append(user)
    found.append(int(support))
    found.append(len(pattern))
    for value in pattern:
        found.append(value)


@kernel
def packed(found: list[int], minsups: Ints) -> Patterns:
    count = found[0]
    users, supports = filled(count, 0), filled(count, 0)
    values = filled(len(found) - 1 - 3 * count, 0)
    starts = np.empty(count + 1, np.int64)
    starts[0], read = 0, 1
    for pattern in range(count):
        users[pattern], supports[pattern], length = found[read], found[read + 1], found[read + 2]
        starts[pattern + 1] = starts[pattern] + length
        for step in range(length):
            values[starts[pattern] + step] = found[read + 3 + step]
        read += 3 + length
    return Patterns(users, supports, starts, values, minsups)
