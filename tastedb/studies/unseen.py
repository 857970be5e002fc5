"""The scores of representative fingerprints, for users whom the embeddings have never seen."""

import numpy as np

from tastedb.arrays import matrix
from tastedb.pipeline.job import Job
from tastedb.representative import tables
from tastedb.representative.jobs import fitted_inputs, single_threaded_blas
from tastedb.representative.picking import pick_all
from tastedb.representative.scoring import scores

MOST_USERS = 100_000


@single_threaded_blas
def score_unseen_users(job: Job) -> None:
    """Holds out the fifth with the lowest seeds, of a sample if the crowd is large."""
    if not job.query("FROM tastedb_core.neighbor_searches").fetchone():
        return  # representative fingerprints were not asked for in this scope
    held, users = matrix.to_sparse(matrix.of_scope(job)), tables.users(job)
    sample = users["seed"].argsort()[:MOST_USERS]
    unseen, seen = map(np.sort, np.split(sample, [len(sample) // 5]))
    if len(sample) < len(users["seed"]):
        job.write("unseen_samples", {"sampled_users": [len(sample)]})
    holders, columns = tables.greedy(job)
    is_unseen = np.isin(holders, unseen)
    greedy = unseen.searchsorted(holders[is_unseen]).astype(np.int32), columns[is_unseen]
    inputs = fitted_inputs(job, held[seen], held[unseen], users["seed"][unseen], greedy)
    if not len(inputs.tastes.fingerprinted):
        job.note("There are too few users to hold a fifth of them out.")
        return
    genres, keys = tables.genres(job), users["user_key"][unseen]
    for method, rows in scores(inputs.tastes, pick_all(inputs), genres, keys, job.map):
        tables.write_for(job, "unseen_scores", method, rows)
