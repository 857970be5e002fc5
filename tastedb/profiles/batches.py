"""Most of a profile needs the listens in order, so one step reads them, a batch at a time."""

import numpy as np

from tastedb.arrays.dtypes import Array, Ints, Offsets
from tastedb.arrays.runs import starts_of
from tastedb.pipeline.job import Job
from tastedb.profiles.days import NONE, UNDATED
from tastedb.profiles.drift import write_drifts
from tastedb.profiles.indicators import id_orders_of, write_indicators
from tastedb.profiles.sequences import write_sequences
from tastedb.warehouse import scripts

# In listens. Gapped patterns can take a hundred times the room of the listens that hold them.
BATCH = {"contiguous": 2_000_000, "gapped": 100_000}


def build_profiles(job: Job) -> None:
    id_orders = id_orders_of(job)
    batches = scripts.text("profiles/batches", size=BATCH[job.settings["sequence_mode"]])
    for first, last in job.query(batches).fetchall():
        users = {"first": first, "last": last}
        listens = job.arrays(scripts.text("profiles/listens_in_order", undated=UNDATED, **users))
        day_starts = starts_of(listens["user_key"], listens["day"])
        write_indicators(job, listens, day_starts, id_orders)
        if not (is_dated := listens["day"] != UNDATED).all():
            listens = {name: column[is_dated] for name, column in listens.items()}
            day_starts = starts_of(listens["user_key"], listens["day"])
        if is_dated.any():
            _order_ties(listens, id_orders["song"])
            _write_habits(job, listens, day_starts, users)
    if job.query("FROM tastedb_core.minsups WHERE is_raised LIMIT 1").fetchall():
        job.note(
            "Some listeners have too many gapped sequences, so only their more frequent ones are "
            "kept. `sequence_thresholds` has the minsup used for each."
        )


def _order_ties(listens: dict[str, Array], id_orders: Ints) -> None:
    """Puts simultaneous listens in order of id. They are too few to join every listen for."""
    sizes = np.diff(starts_of(listens["user_key"], listens["day"], listens["moment"]))
    tied, sizes = np.flatnonzero((sizes > 1).repeat(sizes)), sizes[sizes > 1]
    song, album, artist = (listens[level][tied] for level in ("song", "album", "artist"))
    played = np.select([song != NONE, album != NONE], [song, album], artist)
    order = tied[np.lexsort([id_orders[played], np.arange(len(sizes)).repeat(sizes)])]
    for column in listens.values():
        column[tied] = column[order]


def _write_habits(
    job: Job, dated: dict[str, Array], day_starts: Offsets, users: dict[str, int]
) -> None:
    write_sequences(job, dated, day_starts)
    pairs = job.arrays(scripts.text("profiles/month_pairs", seed=job.settings["seed"], **users))
    if len(pairs["month"]):
        write_drifts(job, dated, day_starts, pairs)
