"""Listens as arrays of days, and the patterns that the two sequence miners find in them."""

from typing import NamedTuple

import numpy as np

from tastedb.arrays.dtypes import Ints, Offsets
from tastedb.arrays.kernels import kernel

Int = int | np.int64  # Passing np.int64(x) saves numba from compiling a helper for another type.
NONE = -1
UNDATED = -1_000_000
"""In place of the day of a listen without a date. It sorts first."""


class Days(NamedTuple):
    """One feature of some users' listens, in the order played."""

    values: Ints  # item keys, none negative
    day_starts: Offsets  # day d is values[day_starts[d] : day_starts[d + 1]]
    user_starts: Offsets  # user u has the days from user_starts[u] up to user_starts[u + 1]


class Patterns(NamedTuple):
    """The closed patterns of a range of users, in the order of users."""

    users: Ints  # per pattern
    supports: Ints  # per pattern
    starts: Offsets  # pattern p is values[starts[p] : starts[p + 1]]
    values: Ints
    minsups: Ints  # per user: the threshold that was used


@kernel(signature="int32[::1](int64, int64)")
def filled(size: int, value: int) -> Ints:
    """As np.full, which takes numba much longer to compile."""
    array = np.empty(size, np.int32)
    for place in range(size):
        array[place] = value
    return array


@kernel
def days_of(days: Days, user: int) -> tuple[Ints, Offsets]:
    """One user's values, and the start of each day in them, followed by their end."""
    starts = days.day_starts[days.user_starts[user] : days.user_starts[user + 1] + 1]
    return days.values[starts[0] : starts[-1]], starts - starts[0]


@kernel
def numbered(values: Ints) -> tuple[Ints, Ints]:
    """Number the values in the order first heard; give the numbers, and the value of each."""
    slots = 4
    while slots < 2 * len(values):
        slots *= 2
    table, codes, keys = filled(slots, NONE), filled(len(values), 0), filled(len(values), 0)
    count = 0
    for place, value in enumerate(values):
        slot = (value * 0x5851F42D4C957F2D >> 32) & (slots - 1)
        while table[slot] != NONE and keys[table[slot]] != value:
            slot = (slot + 1) & (slots - 1)
        if table[slot] == NONE:
            table[slot], keys[count] = count, value
            count += 1
        codes[place] = table[slot]
    return codes, keys[:count]


@kernel
def add_pattern(found: list[int], user: int, support: Int, pattern: Ints) -> None:
    """Append to `found`: a count of patterns, then each one's user, support, length and values."""
    found[0] += 1
    found.append(user)
    found.append(int(support))
    found.append(len(pattern))
    for value in pattern:
        found.append(value)


@kernel
def as_patterns(found: list[int], minsups: Ints) -> Patterns:
    """Unpack the list that `add_pattern` fills."""
    users, supports = filled(found[0], 0), filled(found[0], 0)
    values = filled(len(found) - 1 - 3 * found[0], 0)
    starts = np.empty(found[0] + 1, np.int64)
    starts[0], read = 0, 1
    for pattern in range(found[0]):
        users[pattern], supports[pattern], length = found[read], found[read + 1], found[read + 2]
        starts[pattern + 1] = starts[pattern] + length
        for step in range(length):
            values[starts[pattern] + step] = found[read + 3 + step]
        read += 3 + length
    return Patterns(users, supports, starts, values, minsups)
