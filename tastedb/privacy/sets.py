"""Set operations on a SciPy matrix of ones, with a row per user and a column per item."""

from typing import TypeAlias

import numpy as np
from scipy import sparse

from tastedb.arrays.dtypes import Array
from tastedb.arrays.matrix import Rows, fans_in

Sets: TypeAlias = sparse.csr_array  # noqa: UP040, as a `type` alias cannot be called


def from_pairs(rows: Array, columns: Array, shape: tuple[int, int]) -> Sets:
    return ones(sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape))


def ones(matrix: sparse.sparray) -> Sets:
    """A one wherever `matrix` is not zero."""
    sets = sparse.csr_array(matrix, dtype=np.float32, copy=True)
    sets.eliminate_zeros()
    sets.sum_duplicates()
    sets.data[:] = 1
    return sets


def where(sets: Sets, is_kept: Array) -> Sets:
    """The entries of `sets` for which `is_kept` is true."""
    return ones(sparse.csr_array((is_kept, sets.indices, sets.indptr), shape=sets.shape))


def labelled(labels: Array, count: int) -> Sets:
    """A row for each of `labels`, with a one in that column; empty for a label of -1."""
    rows = np.flatnonzero(labels >= 0)
    return from_pairs(rows, labels[rows], (len(labels), count))


def sizes(sets: Sets) -> Array:
    return np.diff(sets.indptr).astype(np.int64)


def rows_of(matrix: sparse.sparray) -> Rows:
    """A copy, which a kernel may rearrange. Unsigned, it spares numba a check on each index."""
    by_row = matrix.tocsr()
    by_row.sort_indices()
    return Rows(by_row.indptr.astype(np.int64), by_row.indices.astype(np.uint32))


def nothing_of(sets: Sets) -> Sets:
    return sparse.csr_array(sets.shape, dtype=np.float32)


def most_popular_first(sets: Sets) -> list[Array]:
    """The items that have fans, in batches: a kernel cannot be interrupted by Ctrl-C."""
    count = fans_in(sets)
    items = np.argsort(-count, kind="stable")[: np.count_nonzero(count)]
    return np.split(items, np.flatnonzero(np.diff(count[items].cumsum() // 500_000)) + 1)
