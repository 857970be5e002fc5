"""The test of a fingerprint on likes that did not choose it.

A fifth of each user's likes is hidden, and everything is built from the rest. Each method is
scored by the hidden likes among the 20 items that the item model recommends from its picks alone.
"""

import numpy as np
import pyarrow as pa
from scipy import sparse

from tastedb.arrays import containment, matrix
from tastedb.arrays.draws import draw_below
from tastedb.arrays.dtypes import Array, Flags, Ints, Offsets, Words
from tastedb.arrays.kernels import kernel
from tastedb.domain.methods import GREEDY, KMEDOIDS, REPRESENTATIVE_METHODS
from tastedb.pipeline.job import Job
from tastedb.representative import tables
from tastedb.representative.item_model_scores import NONE, recalls, top_items
from tastedb.representative.jobs import fitted_inputs, single_threaded_blas
from tastedb.representative.picking import pick_all
from tastedb.representative.predictive import model_of
from tastedb.studies.unseen import MOST_USERS
from tastedb.unique import batches
from tastedb.warehouse import scripts

MOST_SCORED = 20_000
# Past the parts of a user's stream that the random fingerprints read.
FIRST_DRAW = 2**41


@single_threaded_blas
def score_on_hidden_likes(job: Job) -> None:
    if not job.query("FROM tastedb_core.neighbor_searches").fetchone():
        return  # representative fingerprints were not asked for in this scope
    users, id_ranks = tables.users(job), tables.columns_by_id(job).argsort()
    sample = np.sort(users["seed"].argsort()[:MOST_USERS])
    keys, seeds = users["user_key"][sample], users["seed"][sample]
    training, hidden = split(matrix.to_sparse(matrix.of_scope(job))[sample], seeds)
    scored = np.flatnonzero(np.diff(hidden.indptr))
    scored = np.sort(scored[seeds[scored].argsort()[:MOST_SCORED]])
    told, hidden, keys = training[scored], hidden[scored], keys[scored]

    if len(scored):
        greedy = _greedy_items(job, training, scored, id_ranks)
        inputs = fitted_inputs(job, training, told, seeds[scored], greedy)
    if not len(scored) or not len(inputs.tastes.fingerprinted):
        job.note("No likes can be held out: that takes users with five, and some that they share.")
        return
    picks = pick_all(inputs)
    k = np.bincount(picks[KMEDOIDS.name].users, minlength=len(scored))
    fans = training.sum(axis=0)
    pairs = {m.name: picks[m.name][:2] for m in REPRESENTATIVE_METHODS if not m.is_control} | {
        "most_popular": _first(told.multiply(fans), k, id_ranks),
        "most_played": _first(told.multiply(_plays(job, keys, told.shape[1])), k, id_ranks),
        "all_items": told.nonzero(),
        "no_items": (k[:0], k[:0]),
    }
    sampled = len(sample) if len(sample) < len(users["seed"]) else None
    for method, (holders, columns) in pairs.items():
        given = sparse.csr_array((np.ones(len(holders), bool), (holders, columns)), told.shape)
        found = top_items(model_of(inputs), given, job.map, known=told)
        # The popular items that fill up a short list are no merit of the fingerprint.
        items = found.items if method == "no_items" else np.where(found.scores, found.items, NONE)
        sizes = np.diff(given.indptr)
        rows = {
            "user_key": keys,
            "method": pa.repeat(method, len(keys)),
            "k": sizes,
            "recall": recalls(items, hidden),
            "sampled_users": pa.repeat(pa.scalar(sampled, pa.int32()), len(keys)),
        }
        has_fingerprint = (k > 0) & ((sizes > 0) | (method == "no_items"))
        job.write("held_out_recalls", pa.table(rows).filter(has_fingerprint))


def split(held: sparse.csr_array, seeds: Words) -> tuple[sparse.csr_array, sparse.csr_array]:
    """The likes to build from, and a random fifth of each user's, rounded down, to hide."""
    hidden = held.copy()
    hidden.data *= _draw_fifths(held.indptr.astype(np.int64), seeds)
    hidden.eliminate_zeros()
    return held - hidden, hidden


@kernel
def _draw_fifths(starts: Offsets, seeds: Words) -> Flags:
    """For each like of rows that begin at `starts`, whether it is drawn."""
    is_drawn = np.zeros(starts[-1], np.bool_)
    for user in range(len(seeds)):
        size = starts[user + 1] - starts[user]
        wanted = size // 5
        for place in range(size):
            if draw_below(seeds[user], FIRST_DRAW + place, size - place) < wanted:
                is_drawn[starts[user] + place], wanted = True, wanted - 1
    return is_drawn


def _greedy_items(
    job: Job, training: sparse.csr_array, users: Offsets, id_ranks: Offsets
) -> tuple[Ints, Ints]:
    """As `Inputs.greedy` for `users`, with fingerprints that are found among `training` alone."""
    fans = training.sum(axis=0)
    columns = np.lexsort((id_ranks, fans))[np.count_nonzero(fans == 0) :]
    held = matrix.from_sparse(training[:, columns])
    order = held.user_items[held.user_starts[users]].argsort(kind="stable")
    unused = np.zeros(len(users), np.int32)
    queue = batches.Queue(users[order].astype(np.int32), unused.astype(np.uint64), unused)
    batch = batches.search(GREEDY.kernel, containment.index_of(held), queue, job.map)
    holders, items = order.repeat(np.diff(batch.starts)), columns[batch.items]
    order = np.lexsort((id_ranks[items], holders))
    return holders[order].astype(np.int32), items[order].astype(np.int32)


def _plays(job: Job, user_keys: Ints, items: int) -> sparse.csr_array:
    """These users by the scope's items."""
    job.db.register("scored_users", pa.table({"user_key": user_keys, "row": range(len(user_keys))}))
    rows, columns, plays = job.arrays(scripts.text("studies/held_out_plays")).values()
    job.db.unregister("scored_users")
    return sparse.csr_array((plays, (rows, columns)), (len(user_keys), items))


def _first(values: sparse.sparray, k: Offsets, id_ranks: Offsets) -> tuple[Array, Array]:
    """The user and column of each user's k largest values, or as many as they have."""
    users, columns, sizes = sparse.find(values)
    order = np.lexsort((id_ranks[columns], -sizes, users))
    users, columns = users[order], columns[order]
    is_kept = np.arange(len(users)) - users.searchsorted(users) < k[users]
    return users[is_kept], columns[is_kept]
