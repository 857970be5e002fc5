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
    is_tested = np.zeros(len(users["seed"]), np.bool_)
    is_tested[users["seed"].argsort()[:MOST_TESTED]] = True
    hidden = np.flatnonzero(is_tested & (users["crowd"] > 1)).astype(np.int32)
    cover_items = np.zeros(len(is_tested), np.int32)

    def work(task: int, _: int) -> Ints:
        covered, scratch = np.zeros_like(cover_items), np.empty_like(cover_items)
        _cover(index, hidden[task::TASKS].copy(), covered, cover_items, scratch)
        return covered

    covered = sum(job.map(work, TASKS, 1))
    job.write(
        "power_covers",
        {
            "user_key": users["user_key"],
            "items": users["items"],
            "covered": covered,
            "cover_items": pa.array(cover_items, mask=~is_tested),
        },
    )


@kernel
def _cover(index: Index, users: Ints, covered: Ints, cover_items: Ints, scratch: Ints) -> None:
    """Add 1 in `covered` for everyone who covers one of `users`.

    `cover_items` gets the size of the largest collection that covers each of `users`.
    """
    starts = index.user_starts
    for user in users:
        crowd = fans_of(index, index.user_items[starts[user]])
        for item in index.user_items[starts[user] + 1 : starts[user + 1]]:
            crowd = keep_fans(index, item, crowd, scratch)
        for holder in crowd:
            covered[holder] += holder != user
        largest = crowd[1] if crowd[0] == user else crowd[0]  # users are numbered by size
        cover_items[user] = starts[largest + 1] - starts[largest]
