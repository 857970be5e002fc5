"""Moves one scope between its tables and the kernels' arrays.

What a step has just built stays in `job.shared`, and is read from its table only if that step
was skipped. Users and columns are numbered as in `scope_users` and `scope_items`.
"""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from tastedb.arrays import matrix as collections
from tastedb.arrays.dtypes import Floats, Ints
from tastedb.pipeline.job import Job
from tastedb.representative.scoring import NO_GENRE
from tastedb.representative.tastes import Tastes


class Space(NamedTuple):
    columns: Ints
    """The items that have an embedding, in order of id."""
    points: Floats


def users(job: Job) -> dict[str, NDArray[Any]]:
    sql = 'SELECT user_key, seed FROM tastedb_core.scope_users ORDER BY "user"'
    return job.shared("users", lambda: job.arrays(sql))


def item_keys(job: Job) -> Ints:
    sql = "SELECT item_key FROM tastedb_core.scope_items ORDER BY item"
    return job.shared("item_keys", lambda: job.arrays(sql)["item_key"])


def columns_by_id(job: Job) -> Ints:
    return job.arrays("SELECT item FROM tastedb_core.item_ranks ORDER BY id_rank")["item"]


def genres(job: Job) -> Ints:
    return job.arrays(f"""
        SELECT
            if(genre_key IS NULL, {NO_GENRE}, dense_rank() OVER (ORDER BY genre_key))::INTEGER AS g
        FROM tastedb_core.scope_items JOIN tastedb_core.catalogue USING (item_key)
        ORDER BY item
    """)["g"]


def greedy(job: Job) -> tuple[Ints, Ints]:
    """The user and column of each item of the greedy unique fingerprints, by user and then id."""
    rows = job.arrays("""
        SELECT "user", item
        FROM tastedb_core.greedy_items
        JOIN tastedb_core.scope_users USING (user_key)
        JOIN tastedb_core.item_ranks USING (item_key)
        ORDER BY "user", id_rank
    """)
    return rows["user"], rows["item"]


def matrix(job: Job) -> sparse.csr_array:
    held = collections.of_scope(job)
    ones = np.ones(len(held.user_items), np.float32)
    # scipy would widen the items to the offsets' 64 bits.
    starts = held.user_starts.astype(sparse.get_index_dtype(maxval=len(ones)))
    return sparse.csr_array((ones, held.user_items, starts))


def write_space(job: Job, built: Space) -> None:
    job.shared(Space, lambda: built)
    keys = item_keys(job)[built.columns]
    job.write(
        "embeddings",
        {"item_key": keys, "place": np.arange(len(keys)), "embedding": _lists(built.points)},
    )


def space(job: Job) -> Space:
    def read() -> Space:
        stored = job.query("FROM tastedb_core.embeddings").to_arrow_table()
        order = stored["place"].to_numpy().argsort()
        columns = _numbers(item_keys(job), stored["item_key"].to_numpy())
        return Space(columns[order], _rows(stored["embedding"])[order])

    return job.shared(Space, read)


def write_neighbors(job: Job, lists: Ints) -> None:
    job.shared("neighbors", lambda: lists)
    keys = item_keys(job)[space(job).columns]
    job.write("neighbors", {"item_key": keys, "neighbor_keys": _lists(keys[lists])})


def _neighbors(job: Job) -> Ints:
    stored = job.query("FROM tastedb_core.neighbors").to_arrow_table()
    keys = item_keys(job)[space(job).columns]
    order = _numbers(keys, stored["item_key"].to_numpy()).argsort()
    return _numbers(keys, _rows(stored["neighbor_keys"])[order])


def tastes(job: Job) -> Tastes:
    def build() -> Tastes:
        neighbors = job.shared("neighbors", lambda: _neighbors(job))
        return Tastes.of(matrix(job), users(job)["seed"], space(job).columns, neighbors)

    return job.shared(Tastes, build)


def write_picks(job: Job, method: str, weights: Ints) -> None:
    holders, columns, shares = job.shared(method, lambda: tastes(job).rows(weights))
    user_keys, keys = users(job)["user_key"][holders], item_keys(job)[columns]
    job.write(f"{method}_picks", {"user_key": user_keys, "item_key": keys, "weight": shares})


def picks(job: Job, method: str) -> tuple[Ints, Ints, Ints]:
    """As `Tastes.rows`, in any order."""

    def read() -> tuple[Ints, Ints, Ints]:
        stored = job.arrays(f"SELECT user_key, item_key, weight FROM tastedb_core.{method}_picks")
        holders = _numbers(users(job)["user_key"], stored["user_key"])
        return holders, _numbers(item_keys(job), stored["item_key"]), stored["weight"]

    return job.shared(method, read)


def weights(job: Job, method: str) -> Ints:
    return tastes(job).from_rows(*picks(job, method))


def _numbers(keys: Ints, wanted: Ints) -> Ints:
    """Where each wanted key stands in `keys`."""
    places = np.zeros(keys.max(initial=0) + 1, np.int32)
    places[keys] = np.arange(len(keys))
    return places[wanted]


def _lists(rows: NDArray[Any]) -> pa.Array:
    return pa.LargeListArray.from_arrays(np.arange(len(rows) + 1) * rows.shape[1], rows.ravel())


def _rows(lists: pa.ChunkedArray) -> NDArray[Any]:
    values = pa.chunked_array([c.flatten() for c in lists.chunks], lists.type.value_type)
    return values.to_numpy().reshape(len(lists), len(values) // max(len(lists), 1))
