"""Moves the item model between its arrays and the table `item_weights`."""

import numpy as np
import pyarrow as pa

from tastedb.arrays import matrix
from tastedb.arrays.matrix import places_of
from tastedb.pipeline.job import Job
from tastedb.representative.item_model import ItemModel, fit

BY_RANK = "SELECT item FROM tastedb_core.scope_items ORDER BY fans DESC, item"
ROWS = "SELECT item_key, target_keys, weights FROM tastedb_core.item_weights"


def fit_and_write(job: Job) -> None:
    held = matrix.to_sparse(matrix.of_scope(job))
    model = job.shared(ItemModel, lambda: fit(held, job.map, job.settings["min_fans"]))
    keys = matrix.item_keys(job)[model.columns[: len(model.starts) - 1]]
    lists = {"target_keys": keys[model.targets], "weights": model.weights}
    rows = {name: pa.LargeListArray.from_arrays(model.starts, v) for name, v in lists.items()}
    job.write("item_weights", {"item_key": keys, **rows})


def stored_model(job: Job) -> ItemModel:
    """The step must read `item_weights` and `scope_items`."""

    def read() -> ItemModel:
        columns, stored = job.arrays(BY_RANK)["item"], job.query(ROWS).to_arrow_table()
        keys = matrix.item_keys(job)[columns]
        stored = stored.take(places_of(keys, stored["item_key"]).argsort())
        targets, weights = (stored[name].combine_chunks() for name in ("target_keys", "weights"))
        return ItemModel(
            np.append(0, np.cumsum(targets.value_lengths(), dtype=np.int64)),
            places_of(keys, targets.flatten().to_numpy()),
            np.array(weights.flatten()),
            columns,
            columns.argsort().astype(np.int32),
        )

    return job.shared(ItemModel, read)
