"""The user-item matrix: who holds what in one scope, as arrays for kernels and for SciPy."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from tastedb.arrays.bits import prefetch
from tastedb.arrays.dtypes import Array, Ints, Offsets
from tastedb.arrays.kernels import kernel
from tastedb.pipeline.job import Job
from tastedb.warehouse.quoting import literal

if TYPE_CHECKING:
    from scipy import sparse

PAIRS_AT_ONCE = 1 << 18


class Rows(NamedTuple):
    """Compressed sparse rows: row r is `values[starts[r] : starts[r + 1]]`, ascending."""

    starts: Offsets
    values: Array
    """Whole numbers of 32 bits, with or without a sign."""


class Matrix(NamedTuple):
    """Each user's items and each item's users, both as in `Rows`."""

    user_starts: Offsets
    user_items: Ints
    item_starts: Offsets
    item_users: Ints


def rarest_items(held: Matrix) -> Ints:
    """Each user's first item, which in a scope is the one with the fewest fans."""
    return held.user_items[held.user_starts[:-1]]


def of_scope(job: Job) -> Matrix:
    """The job's scope. The step must read `holdings`, `scope_users` and `scope_items`."""
    return job.shared(Matrix, lambda: read(job.db, job.scope))


def item_keys(job: Job) -> Ints:
    """The key of each item of the job's scope."""
    sql = "SELECT item_key FROM tastedb_core.scope_items ORDER BY item"
    return job.shared("item_keys", lambda: job.arrays(sql)["item_key"])


def read(db: DuckDBPyConnection, scope: str) -> Matrix:
    """A scope, with users and items numbered as in `scope_users` and `scope_items`."""

    def own(columns: str, table: str, order: str = "") -> DuckDBPyRelation:
        sql = f"SELECT {columns} FROM tastedb_core.{table} WHERE scope = {literal(scope)} {order}"
        return db.sql(sql)

    users, sizes = own("user_key, items", "scope_users", 'ORDER BY "user"').fetchnumpy().values()
    [items] = own("item_key", "scope_items", "ORDER BY item").fetchnumpy().values()
    user_places, item_places = _places(users), _places(items)
    starts = np.append(0, sizes.cumsum(dtype=np.int64))
    user_items, free = np.empty(starts[-1], np.int32), starts[:-1].copy()
    for pairs in own("user_key, item_key", "holdings").to_arrow_reader(PAIRS_AT_ONCE):
        holders, held = (column.to_numpy() for column in pairs.columns)
        _gather(user_places.take(holders), item_places.take(held), free, user_items)
    if (free != starts[1:]).any():
        raise ValueError(f"scope_users is behind the holdings of {scope}")
    return from_rows(starts, user_items, len(items))


def to_sparse(held: Matrix) -> sparse.csr_array:
    """Users by items, of float32 ones. It shares the items of `held`."""
    from scipy import sparse

    ones = np.ones(len(held.user_items), np.float32)
    # scipy would widen the items to the offsets' 64 bits.
    starts = held.user_starts.astype(sparse.get_index_dtype(maxval=len(ones)))
    shape = len(held.user_starts) - 1, len(held.item_starts) - 1
    return sparse.csr_array((ones, held.user_items, starts), shape)


def fans_in(sets: sparse.csr_array) -> Offsets:
    """Each column's entries. `np.bincount` would first copy all the items into 64 bits."""
    return np.diff(_starts(sets.indices, sets.shape[1]))


def from_sparse(sets: sparse.sparray) -> Matrix:
    return from_pairs(*sets.nonzero(), *sets.shape)


def places_of(keys: Array, wanted: Array | pa.ChunkedArray) -> Ints:
    """Where each of `wanted` stands in the distinct `keys`, which may be negative."""
    return _places(keys)[np.asarray(wanted)]


def _places(keys: Array) -> Ints:
    places = np.zeros(int(keys.max(initial=0)) - int(keys.min(initial=0)) + 1, np.int32)
    places[keys] = np.arange(len(keys))
    return places


def from_pairs(users: Any, items: Any, user_count: int, item_count: int) -> Matrix:
    """From distinct (user, item) pairs in any order; pairs grouped by user are the quickest."""
    users, items = np.ascontiguousarray(users, np.int32), np.ascontiguousarray(items, np.int32)
    user_starts, user_items = _starts(users, user_count), np.empty(len(users), np.int32)
    _gather(users, items, user_starts.copy(), user_items)
    return from_rows(user_starts, user_items, item_count)


def from_rows(user_starts: Offsets, user_items: Ints, item_count: int) -> Matrix:
    """From each user's distinct items in any order, which are sorted in place."""
    item_starts, item_users = _starts(user_items, item_count), np.empty_like(user_items)
    # Reading rows in order fills each column in order, so two transpositions sort both ways.
    _transpose(user_starts, user_items, item_starts.copy(), item_users)
    _transpose(item_starts, item_users, user_starts.copy(), user_items)
    return Matrix(user_starts, user_items, item_starts, item_users)


def _starts(rows: Ints, count: int) -> Offsets:
    sizes = np.zeros(count + 1, np.int64)
    _count(rows, sizes[1:])
    return sizes.cumsum()


@kernel
def _count(rows: Ints, sizes: Offsets) -> None:
    for row in rows:
        sizes[row] += 1


@kernel(boundscheck=True)
def _gather(rows: Ints, values: Ints, free: Offsets, gathered: Ints) -> None:
    for at in range(len(rows)):
        gathered[free[rows[at]]] = values[at]
        free[rows[at]] += 1


@kernel
def _transpose(starts: Offsets, columns: Ints, free: Offsets, rows: Ints) -> None:
    last = len(columns) - 1
    for row in range(len(starts) - 1):
        for at in range(starts[row], starts[row + 1]):
            prefetch(free, columns[min(at + 32, last)])
            prefetch(rows, free[columns[min(at + 16, last)]])
            column = np.uint32(columns[np.uint64(at)])
            rows[np.uint64(free[column])] = row
            free[column] += 1
