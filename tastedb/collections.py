"""Who holds what in one scope, as arrays for the kernels."""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from tastedb.pipeline.job import Job

Numbers = NDArray[np.int32]
Offsets = NDArray[np.int64]


class Collections(NamedTuple):
    """Each user's items and each item's users, both ascending, in compressed sparse rows."""

    user_starts: Offsets
    user_items: Numbers
    item_starts: Offsets
    item_users: Numbers


def of_scope(job: Job) -> Collections:
    """The job's scope, numbered as in `scope_users` and `scope_items`, which the step must read."""
    return job.shared(Collections, lambda: _fetch(job))


def _fetch(job: Job) -> Collections:
    users = job.arrays('SELECT user_key AS key, "user" AS number FROM tastedb_core.scope_users')
    items = job.arrays("SELECT item_key AS key, item AS number FROM tastedb_core.scope_items")
    pairs = job.query("SELECT user_key, item_key FROM tastedb_core.holdings").to_arrow_table()
    held_by = _numbered(pairs["user_key"], **users)
    held = _numbered(pairs["item_key"], **items)
    del pairs
    return from_pairs(held_by, held, len(users["key"]), len(items["key"]))


def _numbered(keys: Any, key: Numbers, number: Numbers) -> Numbers:
    number_of = np.zeros(key.max(initial=0) + 1, np.int32)
    number_of[key] = number
    return np.concatenate([number_of.take(chunk.to_numpy()) for chunk in keys.chunks])


def from_pairs(users: Any, items: Any, user_count: int, item_count: int) -> Collections:
    """From distinct (user, item) pairs in any order; pairs grouped by user are the quickest."""
    users, items = np.ascontiguousarray(users, np.int32), np.ascontiguousarray(items, np.int32)
    user_starts, item_starts = _starts(users, user_count), _starts(items, item_count)
    user_items, item_users = np.empty(len(users), np.int32), np.empty(len(users), np.int32)
    _gather(users, items, user_starts.copy(), user_items)
    # Reading rows in order fills each column in order, so two transpositions sort both ways.
    _transpose(user_starts, user_items, item_starts.copy(), item_users)
    _transpose(item_starts, item_users, user_starts.copy(), user_items)
    return Collections(user_starts, user_items, item_starts, item_users)


def _starts(rows: Numbers, count: int) -> Offsets:
    sizes = np.zeros(count + 1, np.int64)
    _count(rows, sizes[1:])
    return sizes.cumsum()


@njit(cache=True, nogil=True)
def _count(rows: Numbers, sizes: Offsets) -> None:
    for row in rows:
        sizes[row] += 1


@njit(cache=True, nogil=True)
def _gather(rows: Numbers, values: Numbers, free: Offsets, gathered: Numbers) -> None:
    for at in range(len(rows)):
        gathered[free[rows[at]]] = values[at]
        free[rows[at]] += 1


@njit(cache=True, nogil=True)
def _transpose(starts: Offsets, columns: Numbers, free: Offsets, rows: Numbers) -> None:
    for row in range(len(starts) - 1):
        for column in columns[starts[row] : starts[row + 1]]:
            rows[free[column]] = row
            free[column] += 1
