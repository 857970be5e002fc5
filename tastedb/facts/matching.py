"""One-to-one matching of the records that different formats keep of a play."""

import numpy as np

from tastedb.arrays.dtypes import Flags, Offsets
from tastedb.arrays.kernels import kernel


@kernel
def mark_duplicate_plays(
    count: int, ones: Offsets, others: Offsets, one_bits: Offsets, other_bits: Offsets
) -> Flags:
    """For each of `count` records, numbered best first, whether it joins a better one.

    The arrays have one entry per pair: its two records, and their formats as one bit each. Pairs
    are joined in that order, unless a group would hold a format twice. No argument is changed.
    """
    is_duplicate = np.zeros(count, np.bool_)
    better = np.zeros(count, np.int64)
    formats = np.zeros(count, np.int64)
    for pair in range(len(ones)):
        one, other = ones[pair], others[pair]
        formats[one] |= one_bits[pair]
        formats[other] |= other_bits[pair]
        while is_duplicate[one]:
            one = better[one]
        while is_duplicate[other]:
            other = better[other]
        if not formats[one] & formats[other]:
            kept, dropped = min(one, other), max(one, other)
            is_duplicate[dropped], better[dropped] = True, kept
            formats[kept] |= formats[dropped]
    return is_duplicate
