"""Algorithm 1 of Matrosova et al.: add the item that leaves the smallest crowd.

Its first pick is the user's rarest item, and after that only that item's fans matter. So users
with the same rarest item share one bit matrix, of their items by those fans, in which a crowd is
an AND and its size a popcount.
"""

import numpy as np
from numba.extending import register_jitable

from tastedb.arrays.bits import ALL, popcount
from tastedb.arrays.containment import Index, items_of
from tastedb.arrays.dtypes import Ints, Words
from tastedb.arrays.kernels import borrowed, kernel
from tastedb.unique.batches import FingerprintBatch, Queue
from tastedb.unique.bit_matrix import add_rows, bit_matrix, intersect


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
    held, row_of, batch = borrowed((held, row_of, batch))
    first, row_items = 0, np.empty(len(row_of), np.int32)
    while first < len(users):
        rarest = items_of(held, users[first])[0]
        stop, rows = first, 0
        while stop < len(users) and items_of(held, users[stop])[0] == rarest:
            rows = add_rows(items_of(held, users[stop]), rarest, row_of, row_items, rows)
            stop += 1
        fans = held.item_users[held.item_starts[rarest] : held.item_starts[rarest + 1]]
        matrix = bit_matrix(held, row_items[:rows], fans, fan_bits)
        crowd = np.empty(matrix.shape[1], np.uint64)
        for at in range(first, stop):
            items, start = items_of(held, users[at]), batch.starts[at]
            if at > first and _are_twins(items, items_of(held, users[at - 1])):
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
def _are_twins(items: Ints, others: Ints) -> bool:
    same = 0
    while same < len(items) == len(others) and items[same] == others[same]:
        same += 1
    return same == len(items)


@register_jitable
def _whole_crowd(matrix: Words, row_of: Ints, items: Ints, size: int, crowd: Words) -> int:
    """How many of the `size` fans of `items[0]` hold the other items too. Overwrites `crowd`."""
    crowd[:] = ALL
    for item in items[1:]:
        if size > 1:
            size = intersect(crowd, matrix[row_of[item] - 1])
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
        batch.prefix_crowds[at] = intersect(crowd, matrix[row_of[best] - 1])
    return at + 1
