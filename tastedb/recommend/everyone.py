"""The step that stores everyone's recommendations. They equal what `items` gives for one user."""

import numpy as np
import pyarrow as pa
from scipy import sparse

from tastedb.arrays import matrix
from tastedb.pipeline.job import Job
from tastedb.representative import tables
from tastedb.representative.item_model_scores import NONE, top_items
from tastedb.representative.item_model_table import stored_model
from tastedb.warehouse import scripts

USERS_PER_WRITE = 100_000


def recommend_to_everyone(job: Job) -> None:
    if not job.query("SELECT 1 FROM tastedb_core.item_weights LIMIT 1").fetchone():
        return  # this scope has no item model, or no item with enough fans
    model, held = stored_model(job), matrix.to_sparse(matrix.of_scope(job))
    users, items = job.arrays(scripts.text("recommend/held_elsewhere", scope=job.scope)).values()
    known = sparse.csr_array((np.ones(len(users), bool), (users, items)), held.shape)
    user_keys, item_keys = tables.users(job)["user_key"], matrix.item_keys(job)
    # In order of key, one user's rows are quick to find.
    for part in np.array_split(user_keys.argsort(), len(user_keys) // USERS_PER_WRITE + 1):
        found = top_items(model, held[part], job.map, known=known[part])
        rows, places = np.nonzero(found.items != NONE)
        best, scores, reasons = (column[rows, places] for column in found)
        columns = {
            "user_key": user_keys[part][rows],
            "rank": (places + 1).astype(np.uint8),
            "item_key": item_keys[best],
            "score": pa.array(scores, mask=reasons == NONE),
            "near_key": pa.array(item_keys[reasons], mask=reasons == NONE),
        }
        job.write("recommended_items", columns)
