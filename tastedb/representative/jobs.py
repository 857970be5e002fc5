"""The steps of this family. Each reads its arrays, calls one method, and writes the result."""

from functools import partial

import numpy as np
import pyarrow as pa
from scipy import sparse
from threadpoolctl import ThreadpoolController

from tastedb.arrays import containment
from tastedb.arrays.dtypes import Ints, Offsets
from tastedb.pipeline.job import Job
from tastedb.representative import tables
from tastedb.representative.chance import by_chance
from tastedb.representative.coverage import coverage
from tastedb.representative.kmedoids import kmedoids
from tastedb.representative.neighbors import nearest
from tastedb.representative.scoring import score
from tastedb.representative.svd import embed

# BLAS is held to one thread inside the job's own, so that no result depends on their number.
single_threaded_blas = ThreadpoolController().wrap(limits=1, user_api="blas")


def space_of(job: Job, matrix: sparse.csr_array) -> tables.Space:
    fans = np.bincount(matrix.indices, minlength=matrix.shape[1])
    columns = tables.columns_by_id(job)
    columns = columns[fans[columns] >= job.settings["min_fans"]]
    options = {key: job.settings[key] for key in ("dimensions", "normalize", "seed")}
    kept, points = embed(matrix[:, columns], **options)
    return tables.Space(columns[kept], points)


@single_threaded_blas
def embed_items(job: Job) -> None:
    tables.write_space(job, space_of(job, tables.matrix(job)))


@single_threaded_blas
def find_neighbors(job: Job) -> None:
    points = tables.space(job).points
    found = nearest(points, job.settings["neighbors"], job.settings["seed"], job.map)
    tables.write_neighbors(job, found.lists)
    search = {"items": [len(points)], "sampled": [found.sampled], "recall": [found.recall]}
    job.write("neighbor_searches", search)
    if found.sampled:
        job.note(f"Neighbours are approximate: a sample has {found.recall:.1%} of the true ones.")


@single_threaded_blas
def pick_medoids(job: Job) -> None:
    tastes, engine = tables.tastes(job), job.settings["kmedoids_engine"]
    tables.write_picks(job, "kmedoids", kmedoids(tastes, tables.space(job).points, engine, job.map))
    if not len(tastes.fingerprinted):
        job.note(
            "There are too few users for representative fingerprints: nobody holds two items "
            "with an embedding, which takes `min_fans` fans. Load more users."
        )


def pick_at_random(job: Job) -> None:
    matched, best = by_chance(tables.tastes(job), tables.weights(job, "kmedoids"), job.map)
    tables.write_picks(job, "random", matched)
    tables.write_picks(job, "random_best_k", best)


def pick_for_coverage(job: Job) -> None:
    weights = coverage(tables.tastes(job), tables.weights(job, "kmedoids"), job.map)
    tables.write_picks(job, "coverage", weights)


def weigh_unique(job: Job) -> None:
    tables.write_picks(job, "unique", tables.tastes(job).equally_weighted(*tables.greedy(job)))


def score_fingerprints(job: Job) -> None:
    tastes, genres, keys = tables.tastes(job), tables.genres(job), tables.users(job)["user_key"]
    for method in ("kmedoids", "random", "random_best_k", "coverage", "unique"):
        scores = score(tastes, tables.weights(job, method), genres, keys, job.map)
        write_for(job, "fingerprint_scores", method, scores)


def count_crowds(job: Job) -> None:
    for method in ("kmedoids", "random", "coverage"):
        write_for(job, "fingerprint_crowds", method, _crowds(job, method))


def _crowds(job: Job, method: str) -> pa.Table:
    index, keys = containment.of_scope(job), tables.users(job)["user_key"]
    users, columns, weights = tables.picks(job, method)
    # Columns ascend with their fans, so these rows have the rarest item first.
    sets = sparse.csr_array((weights, (users, columns)), (len(keys), len(tables.item_keys(job))))
    starts, items = sets.indptr.astype(np.int64), sets.indices.astype(np.int32)
    parts = job.map(partial(_crowds_of_users, index, starts, items), len(keys), 4096)
    holders = np.flatnonzero(np.diff(starts))
    return pa.table({"user_key": keys[holders], "crowd": np.concatenate(parts)[holders]})


def _crowds_of_users(
    index: containment.Index, starts: Offsets, items: Ints, first: int, stop: int
) -> Ints:
    return containment.crowds_of(index, starts[first : stop + 1], items)


def write_for(job: Job, table: str, method: str, rows: pa.Table) -> None:
    job.write(table, rows.append_column("method", pa.repeat(method, len(rows))))
