"""Fingerprints found anew among a random part of the users, to show what a crowd's size does."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tastedb.arrays import containment
from tastedb.arrays import matrix as collections
from tastedb.arrays.dtypes import Ints
from tastedb.arrays.matrix import Matrix
from tastedb.pipeline.job import Job
from tastedb.unique import greedy, random_order
from tastedb.unique.trails import Trails, room_for

USERS_PER_SIZE = 200_000
FEWEST_DRAWS, MOST_DRAWS = 2, 30
ID_ORDER = """
    SELECT id_order FROM tastedb_core.scope_items JOIN tastedb_core.catalogue USING (item_key)
    ORDER BY item
"""


def measure(job: Job) -> None:
    held = collections.of_scope(job)
    seeds = job.arrays('SELECT seed FROM tastedb_core.scope_users ORDER BY "user"')["seed"]
    id_order = job.arrays(ID_ORDER)["id_order"]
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


def members(users: int, size: int, draw: int, seed: int) -> NDArray[np.int64]:
    return np.sort(np.random.default_rng([seed, size, draw]).choice(users, size, replace=False))


def among(held: Matrix, users: NDArray[np.int64], id_order: Ints) -> Matrix:
    """The collections of `users` alone, numbered as if the scope had nobody else."""
    sizes = held.user_starts[users + 1] - held.user_starts[users]
    shifts = held.user_starts[users] - (sizes.cumsum() - sizes)
    items = held.user_items[np.arange(sizes.sum()) + shifts.repeat(sizes)]
    present, item, fans = np.unique(items, return_inverse=True, return_counts=True)
    number = np.lexsort((id_order[present], fans)).argsort()
    holders = np.arange(len(users)).repeat(sizes)
    return collections.from_pairs(holders, number[item], len(users), len(present))


def fingerprint_sizes(held: Matrix, seeds: NDArray[np.uint64]) -> dict[str, Ints]:
    """For each user and method; 0 where there is no fingerprint."""

    def sizes_of(users: Ints, trails: Trails) -> Any:
        sizes = np.zeros(len(seeds), np.int32)
        sizes[users] = np.diff(trails.starts)
        return sizes

    everyone = held.user_items[held.user_starts[:-1]].argsort().astype(np.int32)
    greedy.search(held, everyone, greedy.workspace(held), by_greed := room_for(held, everyone))
    unique = everyone[by_greed.verdicts == 1]
    by_chance = room_for(held, unique)
    random_order.search(containment.index_of(held), unique, seeds[unique], by_chance)
    return {"greedy_size": sizes_of(everyone, by_greed), "random_size": sizes_of(unique, by_chance)}
