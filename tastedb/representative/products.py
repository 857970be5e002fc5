"""Products with the binary user-item matrix X, on 16 columns at a time: one cache line an item."""

import numpy as np

from tastedb.arrays.bits import prefetch
from tastedb.arrays.dtypes import Floats, Ints, Offsets
from tastedb.arrays.kernels import kernel
from tastedb.arrays.lanes import LANES, add_to, aligned, load, splat
from tastedb.arrays.matrix import Rows

LOOK_AHEAD = 24


def gram_product(users: Rows, basis: Floats, first: int, stop: int) -> Floats:
    """XᵀX times the columns of `basis` from `first` to `stop`, which are at most LANES.

    No sum is split between tasks, so the result does not depend on how many there are.
    """
    source, product = (aligned(len(basis), LANES, np.float32) for _ in range(2))
    source[:, stop - first :], product[:] = 0, 0
    source[:, : stop - first] = basis[:, first:stop]
    _accumulate(users.starts, users.values, source, product)
    return product[:, : stop - first]


@kernel
def _accumulate(starts: Offsets, items: Ints, source: Floats, product: Floats) -> None:
    """For each user, add the sum of their items' rows of `source` to those rows of `product`."""
    last = len(items) - 1
    for user in range(len(starts) - 1):
        total = splat(0.0)
        for at in range(starts[user], starts[user + 1]):
            coming = LANES * np.int64(items[np.uint64(min(at + LOOK_AHEAD, last))])
            prefetch(source, coming)
            prefetch(product, coming)
            total += load(source, LANES * items[np.uint64(at)])
        for at in range(starts[user], starts[user + 1]):
            add_to(product, LANES * items[np.uint64(at)], total)
