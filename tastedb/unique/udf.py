"""A search kernel as a vectorised Arrow UDF, for use in ibis expressions."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import ibis
import ibis.expr.datatypes as dt
import numpy as np
import pyarrow as pa
from ibis.backends.sql.datatypes import DuckDBType

from tastedb.pipeline.job import Job
from tastedb.unique.trails import Search

FOUND = 'STRUCT(trail STRUCT("position" INT, item_key INT, crowd INT)[], verdict INT)'


@ibis.udf.scalar.builtin(signature=((dt.int32, dt.uint64), DuckDBType.from_string(FOUND)))
def search_trail(user: int, value: int) -> Any:
    """What the search under way finds for a user."""


@contextmanager
def search_udf(job: Job, search: Search, total: int) -> Iterator[Callable[..., Any]]:
    """`udf(user, value)`, for `total` users."""
    done = 0

    def batch(user: Any, value: Any) -> pa.Array:
        nonlocal done
        task, count = search.tasks(np.array(user, np.int32), np.array(value))
        found = pa.concat_arrays(list(pool.map(task, range(count), range(1, count + 1))))
        done += len(found)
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
