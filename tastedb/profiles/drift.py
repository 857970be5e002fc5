"""Compares each month with the one before."""

from functools import partial

import numpy as np
import pyarrow as pa

from tastedb.arrays.dtypes import Array, Offsets
from tastedb.domain.features import FEATURES
from tastedb.pipeline.job import Job
from tastedb.profiles.shuffles import compare_months

PAIRS_PER_CHUNK = 64


def write_drifts(
    job: Job, listens: dict[str, Array], day_starts: Offsets, pairs: dict[str, Array]
) -> None:
    compare = partial(
        compare_months,
        np.stack([listens[feature] for feature in FEATURES]),
        listens["weight"],
        day_starts,
        np.column_stack([pairs["start"], pairs["middle"], pairs["stop"]]),
        pairs["seed"],
    )
    found = np.concatenate(job.map(compare, len(pairs["seed"]), PAIRS_PER_CHUNK), axis=2)
    drift, chance, p_value = (dict(zip(FEATURES, part, strict=True)) for part in found)
    columns = {
        "user_key": pairs["user_key"],
        "month": pairs["month"],
        **{f"{feature}_drift": drift[feature] for feature in FEATURES},
        **{f"{feature}_chance_drift": chance[feature] for feature in FEATURES},
        "drift_p_value": np.where(np.isnan(drift["artist"]), p_value["song"], p_value["artist"]),
    }
    job.write("drifts", {name: pa.array(rows, from_pandas=True) for name, rows in columns.items()})
