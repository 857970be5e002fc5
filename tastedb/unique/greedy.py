"""Algorithm 1 of Matrosova et al.: add the item that leaves the smallest crowd.

Its first pick is the user's rarest item, and after that only that item's fans matter. So users
with the same rarest item share one bit matrix, of their items by those fans, in which a crowd is
an AND and its size a popcount.
"""

import numpy as np
from numba.extending import register_jitable

from tastedb.arrays.bits import ALL, NONE, bit, popcount, prefetch
from tastedb.arrays.containment import Index, seek
from tastedb.arrays.dtypes import Ints, Words
from tastedb.arrays.kernels import kernel
from tastedb.unique.batches import FingerprintBatch, Queue

SEARCH_COST = 24
"""Reading this many items of a collection takes as long as one binary search of it."""


def search(index: Index, queue: Queue, batch: FingerprintBatch) -> None:
    """Fills `batch`, with each user's `crowd`. Where that is over 1, the fingerprint is empty."""
    items = len(index.item_starts) - 1
    # numpy's zeros cost nothing until they are touched, unlike numba's.
    _search(index, queue.users, np.zeros(items, np.int32), np.empty(items, np.uint64), batch)


@kernel
def _search(
    held: Index, users: Ints, row_of: Ints, fan_bits: Words, batch: FingerprintBatch
) -> None:
    """`row_of` and `fan_bits` are scratch space, with a place for each item.

    `row_of` is an item's row in the bit matrix, from 1. It is all 0 between groups of users.
    """
    first, row_items = 0, np.empty(len(row_of), np.int32)
    while first < len(users):
        rarest = _items_of(held, users[first])[0]
        stop, rows = first, 0
        while stop < len(users) and _items_of(held, users[stop])[0] == rarest:
            for item in _items_of(held, users[stop])[1:]:
                if not row_of[item]:
                    row_of[item], row_items[rows] = rows + 1, item
                    rows += 1
            stop += 1
        fans = held.item_users[held.item_starts[rarest] : held.item_starts[rarest + 1]]
        matrix = _bit_matrix(held, row_items[:rows], fans, fan_bits)
        crowd = np.empty(matrix.shape[1], np.uint64)
        for at in range(first, stop):
            items, start = _items_of(held, users[at]), batch.starts[at]
            if at > first and _are_twins(items, _items_of(held, users[at - 1])):
                batch.crowd[at] = batch.crowd[at - 1]
            else:
                batch.crowd[at] = _whole_crowd(matrix, row_of, items, len(fans), crowd)
            batch.starts[at + 1] = start
            if batch.crowd[at] == 1:
                batch.items[start], batch.prefix_crowds[start] = rarest, len(fans)
                batch.starts[at + 1] = _extend(matrix, row_of, items, crowd, batch, start)
        for item in row_items[:rows]:
            row_of[item] = 0
        first = stop


@register_jitable
def _items_of(held: Index, user: int) -> Ints:
    return held.user_items[held.user_starts[user] : held.user_starts[user + 1]]


@register_jitable
def _are_twins(items: Ints, others: Ints) -> bool:
    same = 0
    while same < len(items) == len(others) and items[same] == others[same]:
        same += 1
    return same == len(items)


@register_jitable
def _bit_matrix(held: Index, items: Ints, fans: Ints, fan_bits: Words) -> Words:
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
def _whole_crowd(matrix: Words, row_of: Ints, items: Ints, size: int, crowd: Words) -> int:
    """How many of the `size` fans of `items[0]` hold the other items too. Overwrites `crowd`."""
    crowd[:] = ALL
    for item in items[1:]:
        if size > 1:
            size = _intersect(crowd, matrix[row_of[item] - 1])
    return size


@register_jitable
def _intersect(crowd: Words, row: Words) -> int:
    size = 0
    for word in range(len(crowd)):
        crowd[word] &= row[word]
        size += popcount(crowd[word])
    return size


@register_jitable
def _extend(
    matrix: Words, row_of: Ints, items: Ints, crowd: Words, batch: FingerprintBatch, at: int
) -> int:
    """Add items to the fingerprint that starts at `at` until its crowd is 1. Gives its end."""
    crowd[:] = ALL
    while batch.prefix_crowds[at] > 1:
        best, smallest = 0, int(batch.prefix_crowds[at])
        for item in items[1:]:  # in the order that breaks ties
            row, size = row_of[item] - 1, 0
            for word in range(len(crowd)):
                size += popcount(crowd[word] & matrix[row, word])
            if size < smallest:
                best, smallest = item, size
                if size == 1:
                    break
        at += 1
        batch.items[at] = best
        batch.prefix_crowds[at] = _intersect(crowd, matrix[row_of[best] - 1])
    return at + 1
