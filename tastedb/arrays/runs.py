"""Runs of equal rows in columns that are sorted, or at least grouped."""

import numpy as np

from tastedb.arrays.dtypes import Array, Offsets


def starts_of(*columns: Array) -> Offsets:
    """Where each run starts, followed by the end of the last."""
    is_start = np.ones(len(columns[0]) + 1, np.bool_)
    np.any([column[1:] != column[:-1] for column in columns], axis=0, out=is_start[1:-1])
    return np.flatnonzero(is_start)
