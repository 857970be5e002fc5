"""Mines each user's days for closed frequent sequences, a batch of users at a time."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa

from tastedb.arrays.dtypes import Array
from tastedb.domain.features import MUSIC
from tastedb.pipeline.job import Job
from tastedb.profiles.contiguous import mine_contiguous
from tastedb.profiles.days import Days, Patterns, day_starts_of
from tastedb.profiles.gapped import mine_gapped
from tastedb.warehouse import scripts

# In listens. Gapped patterns can take a hundred times the room of the listens that hold them.
BATCH = {"contiguous": 2_000_000, "gapped": 100_000}
# The values that a gapped search may read, for one user and feature.
BUDGET, BUDGET_PER_LISTEN = 5_000_000, 100


def mine(job: Job) -> None:
    batches = scripts.text("profiles/batches", size=BATCH[job.settings["sequence_mode"]])
    for first, last in job.query(batches).fetchall():
        listens = job.arrays(scripts.text("profiles/listens_in_order", first=first, last=last))
        if len(listens["user_key"]):
            _mine_batch(job, listens)
    if job.query("FROM tastedb_core.minsups WHERE is_raised LIMIT 1").fetchall():
        job.note(
            "Some listeners have too many gapped sequences, so only their more frequent ones are "
            "kept. `sequence_thresholds` has the minsup used for each."
        )


def _mine_batch(job: Job, listens: dict[str, Array]) -> None:
    day_starts = day_starts_of(listens["user_key"], listens["day"])
    user_keys, first_days = np.unique(listens["user_key"][day_starts[:-1]], return_index=True)
    user_starts = np.append(first_days, len(day_starts) - 1)

    minsup = job.settings["minsup"]
    kernel: Callable[..., Patterns] = mine_contiguous
    if job.settings["sequence_mode"] == "gapped":
        kernel = partial(mine_gapped, budget=BUDGET, budget_per_listen=BUDGET_PER_LISTEN)
    chunk = 1 + len(user_keys) // (8 * job.threads)
    for feature in MUSIC:
        known = np.flatnonzero(listens[feature] >= 0)
        days = Days(listens[feature][known], np.searchsorted(known, day_starts), user_starts)
        found = job.map(partial(kernel, days, minsup=minsup), len(user_keys), chunk)
        job.write("sequences", pa.concat_tables(_rows(part, feature, user_keys) for part in found))

        minsups = np.concatenate([part.minsups for part in found])
        used = {"user_key": user_keys, "minsup": minsups, "is_raised": minsups > minsup}
        used["feature"] = pa.repeat(feature, len(user_keys))
        has_feature = np.diff(days.day_starts[user_starts]) > 0
        job.write("minsups", pa.table(used).filter(has_feature))


def _rows(patterns: Patterns, feature: str, user_keys: Array) -> pa.Table:
    columns = {
        "user_key": user_keys[patterns.users],
        "feature": pa.repeat(feature, len(patterns.users)),
        "value_keys": pa.LargeListArray.from_arrays(patterns.starts, patterns.values),
        "support": patterns.supports,
    }
    return pa.table(columns)
