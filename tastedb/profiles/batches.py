"""Sequences and drifts both need listens in order, so one step reads them, a batch at a time."""

import numpy as np

from tastedb.pipeline.job import Job
from tastedb.profiles.drift import write_drifts
from tastedb.profiles.sequences import write_sequences
from tastedb.warehouse import scripts

# In listens. Gapped patterns can take a hundred times the room of the listens that hold them.
BATCH = {"contiguous": 2_000_000, "gapped": 100_000}


def sequences_and_drifts(job: Job) -> None:
    batches = scripts.text("profiles/batches", size=BATCH[job.settings["sequence_mode"]])
    for first, last in job.query(batches).fetchall():
        users = {"first": first, "last": last}
        listens = job.arrays(scripts.text("profiles/listens_in_order", **users))
        is_new_user = np.diff(listens["user_key"], prepend=-1) != 0
        is_new_day = is_new_user | (np.diff(listens["day"], prepend=-1) != 0)
        day_starts = np.append(np.flatnonzero(is_new_day), len(is_new_day))
        write_sequences(job, listens, day_starts)
        pairs = job.arrays(scripts.text("profiles/month_pairs", seed=job.settings["seed"], **users))
        if len(pairs["month"]):
            write_drifts(job, listens, day_starts, pairs)
    if job.query("FROM tastedb_core.minsups WHERE is_raised LIMIT 1").fetchall():
        job.note(
            "Some listeners have too many gapped sequences, so only their more frequent ones are "
            "kept. `sequence_thresholds` has the minsup used for each."
        )
