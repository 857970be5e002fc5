"""Fingerprints found anew among a random part of the users, to show what a crowd's size does."""

import numpy as np
import pyarrow as pa

from tastedb.arrays import containment, matrix
from tastedb.arrays.dtypes import Ints, Offsets, Words
from tastedb.arrays.matrix import Matrix
from tastedb.domain.methods import UNIQUE_METHODS
from tastedb.pipeline.executors import Threads
from tastedb.pipeline.job import Job
from tastedb.unique.batches import Queue, search
from tastedb.warehouse import scripts

USERS_PER_SIZE = 200_000
FEWEST_DRAWS, MOST_DRAWS = 2, 30


def measure(job: Job) -> None:
    held = matrix.of_scope(job)
    seeds = job.arrays('SELECT seed FROM tastedb_core.scope_users ORDER BY "user"')["seed"]
    id_order = job.arrays(scripts.text("studies/id_order"))["id_order"]
    draws = plan(len(seeds))

    def work(at: int, _: int) -> pa.Table:
        size, draw = draws[at]
        users = members(len(seeds), size, draw, job.settings["seed"])
        sizes = fingerprint_sizes(among(held, users, id_order), seeds[users] + np.uint64(draw))
        columns = {name: pa.array(found, mask=found == 0) for name, found in sizes.items()}
        return pa.table({"users": np.full(size, size), "draw": np.full(size, draw), **columns})

    if draws:
        job.write("subsample_sizes", pa.concat_tables(job.map(work, len(draws), 1)))


def plan(users: int) -> list[tuple[int, int]]:
    """The size and number of each draw, the largest first. Large ones vary little, so are few."""
    sizes = [10**power for power in range(9, 0, -1) if 10**power < users]
    return [
        (size, draw + 1)
        for size in sizes
        for draw in range(min(max(USERS_PER_SIZE // size, FEWEST_DRAWS), MOST_DRAWS))
    ]


def members(users: int, size: int, draw: int, seed: int) -> Offsets:
    return np.sort(np.random.default_rng([seed, size, draw]).choice(users, size, replace=False))


def among(held: Matrix, users: Offsets, id_order: Ints) -> Matrix:
    """The collections of `users` alone, numbered as if the scope had nobody else."""
    sizes = held.user_starts[users + 1] - held.user_starts[users]
    shifts = held.user_starts[users] - (sizes.cumsum() - sizes)
    items = held.user_items[np.arange(sizes.sum()) + shifts.repeat(sizes)]
    present, item, fans = np.unique(items, return_inverse=True, return_counts=True)
    number = np.lexsort((id_order[present], fans)).argsort()
    holders = np.arange(len(users)).repeat(sizes)
    return matrix.from_pairs(holders, number[item], len(users), len(present))


def fingerprint_sizes(held: Matrix, seeds: Words) -> dict[str, Ints]:
    """For each user, by the two methods of the paper's table; 0 where there is no fingerprint."""
    index, kernels = containment.index_of(held), {m.name: m.kernel for m in UNIQUE_METHODS}
    greedy, random = np.zeros((2, len(seeds)), np.int32)
    users = matrix.rarest_items(held).argsort().astype(np.int32)
    for method, sizes in {"greedy": greedy, "random": random}.items():
        queue = Queue(users, seeds[users], greedy[users])
        sizes[users] = np.diff(search(kernels[method], index, queue, Threads(1).map).starts)
        users = users[greedy[users] > 0]
    return {"greedy_size": greedy, "random_size": random}
