"""Moves one scope between its tables and the kernels' arrays.

What a step has just built stays in `job.shared`, and is read from its table only if that step
was skipped. Users and columns are numbered as in `scope_users` and `scope_items`.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from tastedb.arrays import matrix
from tastedb.arrays.dtypes import Array, Floats, Ints
from tastedb.arrays.matrix import item_keys, places_of
from tastedb.domain.methods import REPRESENTATIVE_METHODS
from tastedb.pipeline.job import ROW_GROUP, Job
from tastedb.representative.neighbors import Neighbors
from tastedb.representative.tastes import Picks, Tastes
from tastedb.warehouse import scripts

ROWS_PER_WRITE = 2 * ROW_GROUP


class Space(NamedTuple):
    columns: Ints
    """The items that have an embedding, in order of id."""
    points: Floats


def users(job: Job) -> dict[str, Array]:
    sql = 'SELECT user_key, seed FROM tastedb_core.scope_users ORDER BY "user"'
    return job.shared("users", lambda: job.arrays(sql))


def columns_by_id(job: Job) -> Ints:
    return job.arrays("SELECT item FROM tastedb_core.item_ranks ORDER BY id_rank")["item"]


def genres(job: Job) -> Ints:
    return job.arrays(scripts.text("representative/genres"))["genre"]


def greedy(job: Job) -> tuple[Ints, Ints]:
    """As `Inputs.greedy`."""
    rows = job.arrays(scripts.text("representative/greedy_items"))
    return rows["user"], rows["item"]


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
        columns = places_of(item_keys(job), stored["item_key"].to_numpy())
        return Space(columns[order], rows_of(stored["embedding"])[order])

    return job.shared(Space, read)


def write_neighbors(job: Job, found: Neighbors) -> None:
    job.shared("neighbors", lambda: found.lists)
    keys = item_keys(job)[space(job).columns]
    for first in range(0, len(keys), ROWS_PER_WRITE):
        lists, similarities = (column[first : first + ROWS_PER_WRITE] for column in found[:2])
        rows = {"neighbor_keys": _lists(keys.take(lists)), "millionths": _lists(similarities)}
        job.write("neighbors", {"item_key": keys[first : first + ROWS_PER_WRITE], **rows})


def _neighbors(job: Job) -> Ints:
    stored = job.query(
        "SELECT item_key, neighbor_keys FROM tastedb_core.neighbors"
    ).to_arrow_table()
    keys = item_keys(job)[space(job).columns]
    order = places_of(keys, stored["item_key"].to_numpy()).argsort()
    return places_of(keys, rows_of(stored["neighbor_keys"])[order])


def tastes(job: Job) -> Tastes:
    def build() -> Tastes:
        neighbors = job.shared("neighbors", lambda: _neighbors(job))
        held = matrix.to_sparse(matrix.of_scope(job))
        return Tastes.of(held, users(job)["seed"], space(job).columns, neighbors)

    return job.shared(Tastes, build)


def write_picks(job: Job, built: dict[str, Picks]) -> None:
    for method, (holders, columns, weights) in job.shared(Picks, lambda: built).items():
        keys = {"user_key": users(job)["user_key"][holders], "item_key": item_keys(job)[columns]}
        write_for(job, "representative_items", method, pa.table(keys | {"weight": weights}))


def picks(job: Job) -> dict[str, Picks]:
    def read(method: str) -> Picks:
        sql = "SELECT user_key, item_key, weight FROM tastedb_core.representative_items"
        user_keys, keys, weights = job.arrays(f"{sql} WHERE method = ?", [method]).values()
        holders = places_of(users(job)["user_key"], user_keys)
        order = holders.argsort(kind="stable")
        return Picks(holders[order], places_of(item_keys(job), keys[order]), weights[order])

    return job.shared(Picks, lambda: {m.name: read(m.name) for m in REPRESENTATIVE_METHODS})


def write_for(job: Job, table: str, method: str, rows: pa.Table) -> None:
    """Append one method's rows to a table that has `method` and `is_control`."""
    [is_control] = [known.is_control for known in REPRESENTATIVE_METHODS if known.name == method]
    job.write(table, rows, method=method, is_control=is_control)


def _lists(rows: Array) -> pa.Array:
    return pa.LargeListArray.from_arrays(np.arange(len(rows) + 1) * rows.shape[1], rows.ravel())


def rows_of(lists: pa.ChunkedArray) -> Array:
    """A column of lists of one length, as a matrix."""
    values = pa.chunked_array([c.flatten() for c in lists.chunks], lists.type.value_type)
    return values.to_numpy().reshape(len(lists), len(values) // max(len(lists), 1))
