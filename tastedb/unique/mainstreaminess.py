"""Mainstreaminess: the mean popularity percentile of a user's items, by likes.

An item's percentile is the share of all likes that go to items with as many fans or fewer.
"""

from typing import TYPE_CHECKING

import numpy as np

from tastedb.arrays import matrix
from tastedb.arrays.dtypes import Array, Doubles, Offsets
from tastedb.arrays.kernels import kernel
from tastedb.pipeline.job import Job

if TYPE_CHECKING:
    from scipy import sparse


def measure(job: Job) -> None:
    held = matrix.of_scope(job)
    keys = job.arrays('SELECT user_key FROM tastedb_core.scope_users ORDER BY "user"')
    found = _of_rows(held.user_starts, held.user_items, np.diff(held.item_starts))
    job.write("mainstreaminess", keys | {"mainstreaminess": found})


def of(held: sparse.csr_array) -> Doubles:
    """For each row of a matrix of users by items; 0 for an empty one."""
    return _of_rows(held.indptr.astype(np.int64), held.indices, matrix.fans_in(held))


def _of_rows(starts: Offsets, items: Array, fans: Offsets) -> Doubles:
    likes_up_to = np.bincount(fans, fans).cumsum().astype(np.int64)
    return _sums(starts, items, likes_up_to[fans]) / np.maximum(np.diff(starts) * len(items), 1)


@kernel
def _sums(starts: Offsets, items: Array, values: Offsets) -> Offsets:
    """For each row, the sum of its items' `values`."""
    sums = np.zeros(len(starts) - 1, np.int64)
    for row in range(len(sums)):
        for item in items[starts[row] : starts[row + 1]]:
            sums[row] += values[item]
    return sums
