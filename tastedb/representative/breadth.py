"""Breadth: how far a user's items lie from their own centroid (after Anderson et al., 2020)."""

import numpy as np

from tastedb.arrays.bits import prefetch_row
from tastedb.arrays.dtypes import Doubles, Floats, Ints
from tastedb.arrays.kernels import kernel
from tastedb.arrays.matrix import Rows


@kernel(fastmath={"reassoc", "contract"})
def breadths(
    users: Rows, rows: Ints, points: Floats, lengths: Floats, first: int, stop: int
) -> Doubles:
    """1 less the mean cosine, for each user from `first` to `stop`; -1 without an embedded item.

    `rows` gives each item's row in `points` and `lengths`, or -1.
    """
    found, width = np.full(stop - first, -1.0), points.shape[1]
    centroid, directions = np.empty(width, np.float32), np.empty(width, np.float32)
    for user in range(first, stop):
        centroid[:] = 0
        directions[:] = 0
        count = 0
        for at in range(users.starts[user], users.starts[user + 1]):
            prefetch_row(points, rows[users.values[min(at + 4, len(users.values) - 1)]])
            row = rows[users.values[at]]
            if row >= 0:
                scale = np.float32(1) / lengths[row]
                count += 1
                for axis in range(len(centroid)):
                    centroid[axis] += points[row, axis]
                    directions[axis] += points[row, axis] * scale
        product = square = 0.0
        for axis in range(len(centroid)):
            product += directions[axis] * centroid[axis]
            square += centroid[axis] ** 2
        if count:
            found[user - first] = max(1 - product / count / np.sqrt(square), 0) if square else 1
    return found
