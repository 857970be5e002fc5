"""Products with the binary user-item matrix X, on 16 columns at a time: one cache line an item."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from tastedb.arrays.bits import intrinsic, prefetch
from tastedb.arrays.dtypes import Floats, Ints, Offsets
from tastedb.arrays.kernels import kernel
from tastedb.arrays.matrix import Rows

LANES = 16
LOOK_AHEAD = 24


def gram_product(users: Rows, basis: Floats, first: int, stop: int) -> Floats:
    """XᵀX times the columns of `basis` from `first` to `stop`, which are at most LANES.

    No sum is split between tasks, so the result does not depend on how many there are.
    """
    source, product = _aligned(len(basis)), _aligned(len(basis))
    source[:, : stop - first] = basis[:, first:stop]
    _accumulate(users.starts, users.values, source, product)
    return product[:, : stop - first]


def _aligned(rows: int) -> Floats:
    """Zeros, with each row in one cache line."""
    room = np.zeros((rows + 1) * LANES, np.float32)
    skipped = -room.ctypes.data // 4 % LANES
    return room[skipped : skipped + rows * LANES].reshape(rows, LANES)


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
            _add_row(total, 0, source, items[np.uint64(at)])
        for at in range(starts[user], starts[user + 1]):
            _add_row(product, items[np.uint64(at)], total, 0)


@intrinsic
def _add_row(typing_context: Any, target: Any, row: Any, source: Any, other: Any) -> Any:
    """`target[row] += source[other]` as one vector sum. numba would unroll it into sixteen."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        def address(at: int) -> Any:
            data = context.make_array(signature.args[at])(context, builder, values[at]).data
            rows = builder.bitcast(data, ir.VectorType(ir.FloatType(), LANES).as_pointer())
            return builder.gep(rows, [values[at + 1]])

        total = builder.fadd(builder.load(address(0), align=4), builder.load(address(2), align=4))
        builder.store(total, address(0), align=4)

    return types.void(target, types.int64, source, types.int64), generate
