"""The steps of this family. Each reads its arrays, works on them, and writes the result."""

from functools import partial

import numpy as np
import pyarrow as pa
from scipy import sparse
from threadpoolctl import ThreadpoolController

from tastedb.arrays import containment, matrix
from tastedb.arrays.dtypes import Floats, Ints, Offsets, Words
from tastedb.arrays.runs import starts_of
from tastedb.domain.methods import REPRESENTATIVE_METHODS
from tastedb.pipeline.executors import Threads
from tastedb.pipeline.job import Job
from tastedb.representative import tables
from tastedb.representative.breadth import breadths
from tastedb.representative.neighbors import Neighbors, nearest
from tastedb.representative.picking import pick_all
from tastedb.representative.scoring import scores
from tastedb.representative.shortlists import halves_of
from tastedb.representative.svd import embed
from tastedb.representative.tastes import Inputs, Picks, Tastes
from tastedb.unique.set_crowds import set_crowds

USERS_PER_TASK = 8192

# BLAS is held to one thread inside the job's own, so that no result depends on their number.
single_threaded_blas = ThreadpoolController().wrap(limits=1, user_api="blas")


def space_of(job: Job, held: sparse.csr_array) -> tables.Space:
    columns = tables.columns_by_id(job)
    columns = columns[matrix.fans_in(held)[columns] >= job.settings["min_fans"]]
    options = {key: job.settings[key] for key in ("dimensions", "normalize", "seed")}
    threads = Threads(job.threads)
    kept, points = embed(held, **options, columns=columns, spread=job.map, threads=threads)
    return tables.Space(columns[kept], points)


def _neighbors_of(job: Job, points: Floats) -> Neighbors:
    return nearest(points, job.settings["neighbors"], job.settings["seed"], job.stream, job.threads)


def fitted_inputs(
    job: Job,
    training: sparse.csr_array,
    held: sparse.csr_array,
    seeds: Words,
    greedy: tuple[Ints, Ints],
) -> Inputs:
    """For a study: the users of `held`, in a space that is built from `training` alone."""
    columns, points = space_of(job, training)
    found = _neighbors_of(job, points)
    return Inputs(job, Tastes.of(held, seeds, columns, found.lists), points, greedy, training)


@single_threaded_blas
def embed_items(job: Job) -> None:
    tables.write_space(job, space_of(job, matrix.to_sparse(matrix.of_scope(job))))


@single_threaded_blas
def find_neighbors(job: Job) -> None:
    points = tables.space(job).points
    found = _neighbors_of(job, points)
    tables.write_neighbors(job, found)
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
    methods = [method.name for method in REPRESENTATIVE_METHODS if method.has_crowds]
    users, sizes, items = zip(*(_as_sets(tables.picks(job)[name]) for name in methods), strict=True)
    sets = matrix.Rows(np.append(0, np.concatenate(sizes).cumsum()), np.concatenate(items))
    crowds = set_crowds(containment.of_scope(job), sets, job.map)
    parts = np.split(crowds, np.cumsum([len(holders) for holders in users])[:-1])
    for method, holders, found in zip(methods, users, parts, strict=True):
        rows = pa.table({"user_key": tables.users(job)["user_key"][holders], "crowd": found})
        tables.write_for(job, "fingerprint_crowds", method, rows)


def _as_sets(picks: Picks) -> tuple[Ints, Offsets, Ints]:
    """The users who have a fingerprint, its size, and its columns, which ascend with their fans."""
    starts = starts_of(picks.users)
    columns = np.sort(picks.users.astype(np.int64) << 32 | picks.columns).astype(np.int32)
    return picks.users[starts[:-1]], np.diff(starts), columns


def measure_breadth(job: Job) -> None:
    held, (columns, points) = matrix.of_scope(job), tables.space(job)
    keys, rows = tables.users(job)["user_key"], np.full(len(held.item_starts) - 1, -1, np.int32)
    rows[columns] = np.arange(len(columns))
    users = matrix.Rows(held.user_starts, held.user_items)
    task = partial(breadths, users, rows, points, np.sqrt(2 * halves_of(points)))
    found = np.concatenate(job.map(task, len(keys), USERS_PER_TASK))
    job.write("breadths", {"user_key": keys[found >= 0], "breadth": found[found >= 0].round(6)})
