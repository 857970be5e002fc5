"""The steps of this family. Each reads its arrays, works on them, and writes the result."""

from functools import partial

import numpy as np
import pyarrow as pa
from scipy import sparse
from threadpoolctl import ThreadpoolController

from tastedb.arrays import containment, matrix
from tastedb.arrays.dtypes import Ints, Offsets, Words
from tastedb.domain.methods import REPRESENTATIVE_METHODS
from tastedb.pipeline.executors import Threads
from tastedb.pipeline.job import Job
from tastedb.representative import tables
from tastedb.representative.neighbors import nearest
from tastedb.representative.picking import pick_all
from tastedb.representative.scoring import scores
from tastedb.representative.svd import embed, fans_in
from tastedb.representative.tastes import Inputs, Tastes

# BLAS is held to one thread inside the job's own, so that no result depends on their number.
single_threaded_blas = ThreadpoolController().wrap(limits=1, user_api="blas")


def space_of(job: Job, held: sparse.csr_array) -> tables.Space:
    columns = tables.columns_by_id(job)
    columns = columns[fans_in(held)[columns] >= job.settings["min_fans"]]
    options = (job.settings[key] for key in ("dimensions", "normalize", "seed"))
    kept, points = embed(held, *options, columns, job.map, Threads(job.threads))
    return tables.Space(columns[kept], points)


def fitted_inputs(
    job: Job,
    training: sparse.csr_array,
    held: sparse.csr_array,
    seeds: Words,
    greedy: tuple[Ints, Ints],
) -> Inputs:
    """For a study: the users of `held`, in a space that is built from `training` alone."""
    columns, points = space_of(job, training)
    found = nearest(points, job.settings["neighbors"], job.settings["seed"], job.map)
    return Inputs(job, Tastes.of(held, seeds, columns, found.lists), points, greedy, training)


@single_threaded_blas
def embed_items(job: Job) -> None:
    tables.write_space(job, space_of(job, matrix.to_sparse(matrix.of_scope(job))))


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
def pick_fingerprints(job: Job) -> None:
    tastes = tables.tastes(job)
    inputs = Inputs(job, tastes, tables.space(job).points, tables.greedy(job))
    tables.write_picks(job, pick_all(inputs))
    if not len(tastes.fingerprinted):
        job.note(
            "There are too few users for representative fingerprints: nobody holds two items "
            "with an embedding, which takes `min_fans` fans. Load more users."
        )


def score_fingerprints(job: Job) -> None:
    genres, keys = tables.genres(job), tables.users(job)["user_key"]
    for method, rows in scores(tables.tastes(job), tables.picks(job), genres, keys, job.map):
        tables.write_for(job, "fingerprint_scores", method, rows)


def count_crowds(job: Job) -> None:
    index, keys = containment.of_scope(job), tables.users(job)["user_key"]
    for method in (method.name for method in REPRESENTATIVE_METHODS if method.has_crowds):
        users, columns, weights = tables.picks(job)[method]
        # Columns ascend with their fans, so these rows have the rarest item first.
        sets = sparse.csr_array((weights, (users, columns)), (len(keys), len(index.item_starts)))
        starts, items = sets.indptr.astype(np.int64), sets.indices.astype(np.int32)
        crowds = np.concatenate(job.map(partial(_crowds, index, starts, items), len(keys), 4096))
        holders = np.flatnonzero(np.diff(starts))
        rows = pa.table({"user_key": keys[holders], "crowd": crowds[holders]})
        tables.write_for(job, "fingerprint_crowds", method, rows)


def _crowds(index: containment.Index, starts: Offsets, items: Ints, first: int, stop: int) -> Ints:
    return containment.crowds_of(index, starts[first : stop + 1], items)
