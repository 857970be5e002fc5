"""Can a user's likes be matched to their streams, and one month of streams to the next?"""

import hashlib
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from tastedb.pipeline.job import Job
from tastedb.privacy.matching import match, sample
from tastedb.privacy.sets import Array, Sets, from_pairs, sizes
from tastedb.warehouse.records import Record

# The profiles of one period are looked for among the sets of the next.
PERIODS = {
    "likes to streams": """
        SELECT 0 AS period, user_key, item_key FROM tastedb_core.likes
        WHERE level = '{level}' AND EXISTS (FROM tastedb_core.listens)
        UNION ALL
        SELECT DISTINCT 1, user_key, {level}_key FROM tastedb_core.listens
        WHERE EXISTS (FROM tastedb_core.likes WHERE level = '{level}')
    """,
    "month to month": """
        SELECT DISTINCT
            12 * year(local_time) + month(local_time) AS period, user_key, {level}_key AS item_key
        FROM tastedb_core.listens WHERE local_time IS NOT NULL
    """,
}
NUMBERED = """
    SELECT period::INTEGER AS period, users.id_order AS holder, items.id_order AS item
    FROM ({periods})
    JOIN tastedb_core.users AS users USING (user_key)
    JOIN tastedb_core.items AS items USING (item_key)
    ORDER BY period
"""


def link(job: Job) -> None:
    for test, periods in PERIODS.items():
        for level in ("artist", "song"):
            rows = job.arrays(NUMBERED.format(periods=periods.format(level=level)))
            if found := _matches(job, list(_successive_sets(**rows))):
                job.write("linkage", pa.Table.from_pylist([{"test": test, "level": level} | found]))


def _successive_sets(period: Array, holder: Array, item: Array) -> Iterator[tuple[Sets, Sets]]:
    """For each period that another follows, both periods' sets, with the same rows and columns."""
    periods = np.flatnonzero(np.bincount(period))
    for first in periods[:-1][np.diff(periods) == 1]:
        rows = slice(*np.searchsorted(period, np.array([first, first + 2], period.dtype)))
        users, items = _without_gaps(holder[rows]), _without_gaps(item[rows])
        shape, is_later = (users.max() + 1, items.max() + 1), period[rows] > first
        yield (
            from_pairs(users[~is_later], items[~is_later], shape),
            from_pairs(users[is_later], items[is_later], shape),
        )


def _without_gaps(numbers: Array) -> Array:
    return (np.bincount(numbers) > 0).cumsum(dtype=np.int32)[numbers] - 1


def _matches(job: Job, successive: list[tuple[Sets, Sets]]) -> Record | None:
    """One sample is drawn from the profiles of all periods."""
    owners = [np.flatnonzero(sizes(before) * sizes(after)) for before, after in successive]
    starts = np.cumsum([0, *map(len, owners)])
    if not starts[-1]:
        return None
    drawn = sample(np.arange(starts[-1]), job.settings["seed"])
    right, wrong, by_chance, digest = 0, 0, 0.0, hashlib.sha256()
    for (before, after), users, start in zip(successive, owners, starts, strict=False):
        tried = users[drawn[(start <= drawn) & (drawn < start + len(users))] - start]
        matches = match(before, after, tried)
        right, wrong = right + matches.right, wrong + matches.wrong
        by_chance += len(tried) / np.count_nonzero(sizes(after))
        for numbers in (before.indptr, before.indices, after.indptr, after.indices):
            digest.update(numbers.astype("<i8").tobytes())
    return {
        "profiles": starts[-1],
        "tried": len(drawn),
        "right_matches": right,
        "wrong_matches": wrong,
        "chance": by_chance / len(drawn),
        "data_hash": digest.hexdigest(),
    }
