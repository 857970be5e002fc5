"""A search kernel as a vectorised Arrow UDF, for use in ibis expressions."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import ibis
import ibis.expr.datatypes as dt
import numpy as np
import pyarrow as pa
from ibis.backends.sql.datatypes import DuckDBType

from tastedb import collections
from tastedb.collections import Numbers
from tastedb.pipeline.job import Job
from tastedb.unique.trails import Trails, room_for

Kernel = Callable[[Numbers, Any, Trails], None]
"""Fills the trails of some users, given one more value for each."""

FOUND = 'STRUCT(trail STRUCT("position" INT, item_key INT, crowd INT)[], verdict INT)'
USERS_PER_TASK = 256


@ibis.udf.scalar.builtin(signature=((dt.int32, dt.uint64), DuckDBType.from_string(FOUND)))
def search_trail(user: int, value: int) -> Any:
    """What the search under way finds for a user."""


@contextmanager
def search_udf(job: Job, kernel: Kernel, total: int) -> Iterator[Callable[..., Any]]:
    """`udf(user, value)`, for `total` users. Neighbours with one rarest item stay in one task."""
    held = collections.of_scope(job)
    item_keys = job.shared("item_keys", lambda: _item_keys(job))
    done = 0

    def task(users: Numbers, values: Any) -> pa.Array:
        trails = room_for(held, users)
        kernel(users, values, trails)
        return _as_arrow(trails, item_keys)

    def batch(user: Any, value: Any) -> pa.Array:
        nonlocal done
        users, values = np.array(user, np.int32), np.array(value)
        rarest = held.user_items[held.user_starts[users]]
        groups = np.flatnonzero(np.diff(rarest, prepend=-1))
        cuts = groups[np.unique(groups // USERS_PER_TASK, return_index=True)[1]]
        spans = [slice(*span) for span in pairwise([*cuts, len(users)])]
        found = pa.concat_arrays(list(pool.map(lambda at: task(users[at], values[at]), spans)))
        done += len(users)
        job.progress(done / total)
        return found

    # DuckDB runs a small input on one thread, so the kernels get threads of their own.
    with ThreadPoolExecutor(job.threads) as pool:
        # Registered here, as ibis would keep the function and its arrays for good.
        job.db.create_function("search_trail", batch, ["INTEGER", "UBIGINT"], FOUND, type="arrow")  # type: ignore[call-overload]
        try:
            yield search_trail
        finally:
            job.db.remove_function("search_trail")


def _item_keys(job: Job) -> Numbers:
    return job.arrays("SELECT item_key FROM tastedb_core.scope_items ORDER BY item")["item_key"]


def _as_arrow(trails: Trails, item_keys: Numbers) -> pa.Array:
    end = trails.starts[-1]
    positions = np.arange(1, end + 1, dtype=np.int32) - trails.starts[:-1].repeat(
        np.diff(trails.starts)
    )
    steps = pa.StructArray.from_arrays(
        [positions, item_keys[trails.items[:end]], trails.crowds[:end]],
        ["position", "item_key", "crowd"],
    )
    trail = pa.ListArray.from_arrays(trails.starts, steps)
    return pa.StructArray.from_arrays([trail, trails.verdicts], ["trail", "verdict"])
