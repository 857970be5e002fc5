"""Who covers whom: one user covers another if they hold all of that one's items."""

import numpy as np
import pyarrow as pa

from tastedb.arrays import containment
from tastedb.arrays.containment import Index, fans_of, keep_fans
from tastedb.arrays.dtypes import Ints
from tastedb.arrays.kernels import kernel
from tastedb.pipeline.job import Job
from tastedb.warehouse import scripts

MOST_TESTED = 100_000
TASKS = 16


def measure(job: Job) -> None:
    users, index = job.arrays(scripts.text("studies/users")), containment.of_scope(job)
    edges = job.arrays("SELECT min_items FROM tastedb_core.size_bands ORDER BY 1")["min_items"]
    band_bits = (1 << (edges.searchsorted(users["items"], side="right") - 1)).astype(np.int32)
    is_tested = np.zeros(len(users["seed"]), np.bool_)
    is_tested[users["seed"].argsort()[:MOST_TESTED]] = True
    hidden = np.flatnonzero(is_tested & (users["crowd"] > 1)).astype(np.int32)
    covering_bands = np.zeros(len(is_tested), np.int32)

    def work(task: int, _: int) -> Ints:
        return _cover(index, hidden[task::TASKS].copy(), band_bits, covering_bands)

    found = {"covered": sum(job.map(work, TASKS, 1))}
    found["covering_bands"] = pa.array(covering_bands, mask=~is_tested)
    job.write("power_covers", {"user_key": users["user_key"], "items": users["items"]} | found)


@kernel
def _cover(index: Index, users: Ints, band_bits: Ints, covering_bands: Ints) -> Ints:
    """For every user, how many of `users` they cover.

    For each of `users`, `covering_bands` gains the `band_bits` of all who cover them.
    """
    starts = index.user_starts
    covered, scratch = np.zeros_like(band_bits), np.empty_like(band_bits)
    for user in users:
        crowd = fans_of(index, index.user_items[starts[user]])
        for item in index.user_items[starts[user] + 1 : starts[user + 1]]:
            crowd = keep_fans(index, item, crowd, scratch)
        for holder in crowd:
            if holder != user:
                covered[holder] += 1
                covering_bands[user] |= band_bits[holder]
    return covered
