"""One-to-one matching of the records that different formats keep of a play."""

import numpy as np
from numpy.typing import NDArray

from tastedb.arrays.kernels import kernel

Integers = NDArray[np.int64]


@kernel
def outdone(
    count: int, ones: Integers, others: Integers, one_bits: Integers, other_bits: Integers
) -> NDArray[np.bool_]:
    """Which of `count` records match one with a lower number.

    Pairs are joined in the order given, unless that would put two records of one format (a bit
    each) in a group.
    """
    is_outdone = np.zeros(count, np.bool_)
    better = np.zeros(count, np.int64)
    formats = np.zeros(count, np.int64)
    for pair in range(len(ones)):
        one, other = ones[pair], others[pair]
        formats[one] |= one_bits[pair]
        formats[other] |= other_bits[pair]
        while is_outdone[one]:
            one = better[one]
        while is_outdone[other]:
            other = better[other]
        if not formats[one] & formats[other]:
            kept, dropped = min(one, other), max(one, other)
            is_outdone[dropped], better[dropped] = True, kept
            formats[kept] |= formats[dropped]
    return is_outdone
