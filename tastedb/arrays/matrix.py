"""The user-item matrix: who holds what in one scope, as arrays for kernels and for SciPy."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from tastedb.arrays.dtypes import Array, Ints, Offsets
from tastedb.arrays.kernels import kernel
from tastedb.pipeline.job import Job
from tastedb.warehouse.quoting import literal

if TYPE_CHECKING:
    from scipy import sparse


class Rows(NamedTuple):
    """Compressed sparse rows: row r is `values[starts[r] : starts[r + 1]]`, ascending."""

    starts: Offsets
    values: Ints


class Matrix(NamedTuple):
    """Each user's items and each item's users, both as in `Rows`."""

    user_starts: Offsets
    user_items: Ints
    item_starts: Offsets
    item_users: Ints


def of_scope(job: Job) -> Matrix:
    """The job's scope. The step must read `holdings`, `scope_users` and `scope_items`."""
    return job.shared(Matrix, lambda: read(job.db, job.scope))


def read(db: DuckDBPyConnection, scope: str) -> Matrix:
    """A scope, with users and items numbered as in `scope_users` and `scope_items`."""

    def own(columns: str, table: str, order: str = "") -> pa.Table:
        sql = f"SELECT {columns} FROM tastedb_core.{table} WHERE scope = {literal(scope)} {order}"
        return db.sql(sql).to_arrow_table()

    users = own("user_key", "scope_users", 'ORDER BY "user"')["user_key"].to_numpy()
    items = own("item_key", "scope_items", "ORDER BY item")["item_key"].to_numpy()
    pairs = own("user_key, item_key", "holdings")
    held_by, held = places_of(users, pairs["user_key"]), places_of(items, pairs["item_key"])
    del pairs
    return from_pairs(held_by, held, len(users), len(items))


def to_sparse(held: Matrix) -> "sparse.csr_array":
    """Users by items, of float32 ones. It shares the items of `held`."""
    from scipy import sparse

    ones = np.ones(len(held.user_items), np.float32)
    # scipy would widen the items to the offsets' 64 bits.
    starts = held.user_starts.astype(sparse.get_index_dtype(maxval=len(ones)))
    shape = len(held.user_starts) - 1, len(held.item_starts) - 1
    return sparse.csr_array((ones, held.user_items, starts), shape)


def from_sparse(sets: "sparse.sparray") -> Matrix:
    return from_pairs(*sets.nonzero(), *sets.shape)


def places_of(keys: Array, wanted: Array | pa.ChunkedArray) -> Ints:
    """Where each of `wanted` stands in the distinct `keys`, which may be negative."""
    places = np.zeros(int(keys.max(initial=0)) - int(keys.min(initial=0)) + 1, np.int32)
    places[keys] = np.arange(len(keys))
    if isinstance(wanted, pa.ChunkedArray):  # joining the chunks first would copy them
        return np.concatenate([places[:0], *(places.take(c.to_numpy()) for c in wanted.chunks)])
    return places.take(wanted)


def from_pairs(users: Any, items: Any, user_count: int, item_count: int) -> Matrix:
    """From distinct (user, item) pairs in any order; pairs grouped by user are the quickest."""
    users, items = np.ascontiguousarray(users, np.int32), np.ascontiguousarray(items, np.int32)
    user_starts, item_starts = _starts(users, user_count), _starts(items, item_count)
    user_items, item_users = np.empty(len(users), np.int32), np.empty(len(users), np.int32)
    _gather(users, items, user_starts.copy(), user_items)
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


@kernel
def _gather(rows: Ints, values: Ints, free: Offsets, gathered: Ints) -> None:
    for at in range(len(rows)):
        gathered[free[rows[at]]] = values[at]
        free[rows[at]] += 1


@kernel
def _transpose(starts: Offsets, columns: Ints, free: Offsets, rows: Ints) -> None:
    for row in range(len(starts) - 1):
        for column in columns[starts[row] : starts[row + 1]]:
            rows[free[column]] = row
            free[column] += 1
