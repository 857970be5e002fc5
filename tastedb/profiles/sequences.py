"""Mines each user's days for closed frequent sequences."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa

from tastedb.arrays.dtypes import Array, Offsets
from tastedb.domain.features import MUSIC
from tastedb.pipeline.job import Job
from tastedb.profiles.contiguous import mine_contiguous
from tastedb.profiles.days import Days, Patterns
from tastedb.profiles.gapped import mine_gapped

# The values that a gapped search may read, for one user and feature.
BUDGET, BUDGET_PER_LISTEN = 5_000_000, 100


def write_sequences(job: Job, listens: dict[str, Array], day_starts: Offsets) -> None:
    user_keys, first_days = np.unique(listens["user_key"][day_starts[:-1]], return_index=True)
    user_starts = np.append(first_days, len(day_starts) - 1)

    minsup = job.settings["minsup"]
    kernel: Callable[..., Patterns] = mine_contiguous
    if job.settings["sequence_mode"] == "gapped":
        kernel = partial(mine_gapped, budget=BUDGET, budget_per_listen=BUDGET_PER_LISTEN)
    chunk = 1 + len(user_keys) // (8 * job.threads)
    sequences, thresholds = [], []
    for feature in MUSIC:
        known = np.flatnonzero((listens[feature] >= 0) & (listens["time_slot"] >= 0))
        days = Days(listens[feature][known], np.searchsorted(known, day_starts), user_starts)
        found = job.map(partial(kernel, days, minsup=minsup), len(user_keys), chunk)
        sequences += [_rows(part, feature, user_keys) for part in found]

        minsups = np.concatenate([part.minsups for part in found])
        used = {"user_key": user_keys, "minsup": minsups, "is_raised": minsups > minsup}
        used["feature"] = pa.repeat(feature, len(user_keys))
        thresholds.append(pa.table(used).filter(np.diff(days.day_starts[user_starts]) > 0))
    job.write("sequences", pa.concat_tables(sequences).combine_chunks())
    job.write("minsups", pa.concat_tables(thresholds))


def _rows(patterns: Patterns, feature: str, user_keys: Array) -> pa.Table:
    columns = {
        "user_key": user_keys[patterns.users],
        "feature": pa.repeat(feature, len(patterns.users)),
        "value_keys": pa.LargeListArray.from_arrays(patterns.starts, patterns.values),
        "support": patterns.supports,
    }
    return pa.table(columns)
