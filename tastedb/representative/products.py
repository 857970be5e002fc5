"""Products with the binary user-item matrix X, on 16 columns at a time: one cache line an item."""

import numpy as np

from tastedb.arrays.bits import prefetch
from tastedb.arrays.dtypes import Floats, Ints, Offsets
from tastedb.arrays.kernels import kernel
from tastedb.arrays.matrix import Rows
from tastedb.representative.simd import LANES, add_row, aligned_zeros

LOOK_AHEAD = 24


def gram_product(users: Rows, basis: Floats, first: int, stop: int) -> Floats:
    """XᵀX times the columns of `basis` from `first` to `stop`, which are at most LANES.

    No sum is split between tasks, so the result does not depend on how many there are.
    """
    source, product = aligned_zeros(len(basis)), aligned_zeros(len(basis))
    source[:, : stop - first] = basis[:, first:stop]
    _accumulate(users.starts, users.values, source, product)
    return product[:, : stop - first]


@kernel
def _accumulate(starts: Offsets, items: Ints, source: Floats, product: Floats) -> None:
    """For each user, add the sum of their items' rows of `source` to those rows of `product`."""
    total, last = np.empty((1, LANES), np.float32), len(items) - 1
    for user in range(len(starts) - 1):
        total[:] = 0
        for at in range(starts[user], starts[user + 1]):
            coming = LANES * np.int64(items[np.uint64(min(at + LOOK_AHEAD, last))])
            prefetch(source, coming)
            prefetch(product, coming)
            add_row(total, 0, source, items[np.uint64(at)])
        for at in range(starts[user], starts[user + 1]):
            add_row(product, items[np.uint64(at)], total, 0)
