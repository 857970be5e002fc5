"""Can a user's likes be matched to their streams, and one month of streams to the next?"""

import hashlib
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from tastedb.arrays.dtypes import Array
from tastedb.pipeline.job import Job
from tastedb.privacy.intervals import wilson
from tastedb.privacy.matching import by_cosine, sample
from tastedb.privacy.sets import Sets, from_pairs, sizes
from tastedb.warehouse import scripts
from tastedb.warehouse.records import Record

# The profiles of one period are looked for among the sets of the next.
PERIODS = {
    "likes to streams": "privacy/likes_then_streams",
    "month to month": "privacy/monthly_streams",
}


def link(job: Job) -> None:
    for test, script in PERIODS.items():
        for level in ("artist", "song"):
            periods = scripts.Sql(scripts.text(script, level=level))
            rows = job.arrays(scripts.text("privacy/numbered_periods", periods=periods))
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
        matches = by_cosine(before[tried], after, tried)
        is_right = matches.is_among[matches.winners == 1]
        right, wrong = right + int(is_right.sum()), wrong + int((~is_right).sum())
        by_chance += len(tried) / np.count_nonzero(sizes(after))
        for numbers in (before.indptr, before.indices, after.indptr, after.indices):
            digest.update(numbers.astype("<i8").tobytes())
    share = right / len(drawn)
    low, high = wilson(share, len(drawn)) if len(drawn) < starts[-1] else (share, share)
    return {
        "right_low": low,
        "right_high": high,
        "profiles": starts[-1],
        "tried": len(drawn),
        "right_matches": right,
        "wrong_matches": wrong,
        "chance": by_chance / len(drawn),
        "data_hash": digest.hexdigest(),
    }
