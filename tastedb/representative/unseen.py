"""The same comparison for users whom the embeddings have never seen."""

import numpy as np

from tastedb.pipeline.job import Job
from tastedb.representative import tables
from tastedb.representative.chance import by_chance
from tastedb.representative.coverage import coverage
from tastedb.representative.jobs import single_threaded_blas, space_of, write_for
from tastedb.representative.kmedoids import kmedoids
from tastedb.representative.neighbors import nearest
from tastedb.representative.scoring import score
from tastedb.representative.tastes import Tastes

MOST_USERS = 100_000


@single_threaded_blas
def score_unseen_users(job: Job) -> None:
    """Holds out the fifth with the lowest seeds, of a sample if the crowd is large."""
    if not job.query("FROM tastedb_core.neighbor_searches").fetchone():
        return  # representative fingerprints were not asked for in this scope
    matrix, users = tables.matrix(job), tables.users(job)
    sample = users["seed"].argsort()[:MOST_USERS]
    unseen, seen = map(np.sort, np.split(sample, [len(sample) // 5]))
    if len(sample) < len(users["seed"]):
        job.write("unseen_samples", {"sampled_users": [len(sample)]})
    space = space_of(job, matrix[seen])
    found = nearest(space.points, job.settings["neighbors"], job.settings["seed"], job.map)
    tastes = Tastes.of(matrix[unseen], users["seed"][unseen], space.columns, found.lists)
    if not len(tastes.fingerprinted):
        job.note("There are too few users to hold a fifth of them out.")
        return

    engine = job.settings["kmedoids_engine"]
    methods = {"kmedoids": (medoids := kmedoids(tastes, space.points, engine, job.map))}
    methods["random"], methods["random_best_k"] = by_chance(tastes, medoids, job.map)
    methods["coverage"] = coverage(tastes, medoids, job.map)
    holders, columns = tables.greedy(job)
    is_unseen = np.isin(holders, unseen)
    holders = np.searchsorted(unseen, holders[is_unseen]).astype(np.int32)
    methods["unique"] = tastes.equally_weighted(holders, columns[is_unseen])

    genres, keys = tables.genres(job), users["user_key"][unseen]
    for method, weights in methods.items():
        write_for(job, "unseen_scores", method, score(tastes, weights, genres, keys, job.map))
