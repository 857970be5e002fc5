"""Compares each month with the one before, a batch of users at a time."""

from functools import partial

import numpy as np
import pyarrow as pa

from tastedb.arrays.dtypes import Array
from tastedb.domain.features import FEATURES
from tastedb.pipeline.job import Job
from tastedb.profiles.days import day_starts_of
from tastedb.profiles.shuffles import compare_months
from tastedb.warehouse import scripts

BATCH = 2_000_000  # listens
PAIRS_PER_CHUNK = 64


def measure(job: Job) -> None:
    for first, last in job.query(scripts.text("profiles/batches", size=BATCH)).fetchall():
        users = {"first": first, "last": last}
        pairs = job.arrays(scripts.text("profiles/month_pairs", seed=job.settings["seed"], **users))
        if len(pairs["month"]):
            _measure_batch(job, job.arrays(scripts.text("profiles/listens_by_day", **users)), pairs)


def _measure_batch(job: Job, listens: dict[str, Array], pairs: dict[str, Array]) -> None:
    compare = partial(
        compare_months,
        np.stack([listens[feature] for feature in FEATURES]),
        listens["weight"],
        day_starts_of(listens["user_key"], listens["day"]),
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
