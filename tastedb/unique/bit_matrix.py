"""Which of one item's fans hold some more popular items, as a row of bits for each of those."""

import numpy as np
from numba.extending import register_jitable

from tastedb.arrays.bits import NONE, bit, popcount, prefetch, prefetch_span
from tastedb.arrays.containment import Index, seek
from tastedb.arrays.dtypes import Ints, Words
from tastedb.arrays.kernels import kernel

SEARCH_COST = 24
"""Reading this many items of a collection takes as long as one binary search of it."""
PREFETCHED = 160
FEWEST_SHARING = 64
"""A bit matrix takes about as long to fill as so many searches without it."""


@register_jitable
def add_rows(items: Ints, rarest: int, row_of: Ints, row_items: Ints, rows: int) -> int:
    """Gives the next rows to those of `items` above `rarest` that have none, and the new count.

    `row_of` has each item's row from 1, or 0, and `row_items` each row's item.
    """
    for item in items:
        if item > rarest and not row_of[item]:
            row_of[item], row_items[rows] = rows + 1, item
            rows += 1
    return rows


@kernel
def bit_matrix(held: Index, items: Ints, fans: Ints, fan_bits: Words) -> Words:
    """A row for each of `items`, with a bit for each of `fans`. Overwrites `fan_bits`."""
    matrix = np.empty((len(items), (len(fans) + 63) // 64), np.uint64)
    rarest = len(fan_bits)
    for item in items:
        rarest = min(rarest, item)
    stops = np.empty(64, np.int64)
    for word in range(matrix.shape[1] if len(items) else 0):
        block = fans[64 * word : 64 * word + 64]
        for at, fan in enumerate(block):  # a loop of its own, so that the cache misses overlap
            stops[at] = held.user_starts[fan + 1]
            prefetch(held.user_items, stops[at] - 1)
            prefetch(held.user_items, stops[at] - 17)
        for item in items:
            fan_bits[item] = NONE
        for at, fan in enumerate(block):
            coming = min(at + 2, len(block) - 1)
            longest = max(held.user_starts[block[coming]], stops[coming] - PREFETCHED)
            prefetch_span(held.user_items, longest, stops[coming] - 17)
            start, stop, mark = held.user_starts[fan], stops[at], bit(at)
            farthest = stop - SEARCH_COST * len(items)
            if farthest <= start or held.user_items[farthest] < rarest:
                # Marking items that nobody asked about is harmless, and cheaper than a test.
                # The fan holds the group's own item, which is rarer, so the loop ends there.
                while held.user_items[np.uint64(stop - 1)] >= rarest:
                    stop -= 1
                    fan_bits[np.uint32(held.user_items[np.uint64(stop)])] |= mark
            else:
                for item in items:
                    if held.user_items[seek(held.user_items, start, stop - 1, item)] == item:
                        fan_bits[item] |= mark
        for row in range(len(items)):
            matrix[row, word] = fan_bits[items[row]]
    return matrix


@register_jitable
def intersect(crowd: Words, row: Words) -> int:
    size = 0
    for word in range(len(crowd)):
        crowd[word] &= row[word]
        size += popcount(crowd[word])
    return size
