"""The paper's fingerprint: the medoids of a user's items, at the k that predicts best."""

import numpy as np

from tastedb.arrays.bits import popcount, prefetch_row
from tastedb.arrays.dtypes import Array, Floats, Ints, Offsets
from tastedb.arrays.kernels import borrowed, kernel
from tastedb.arrays.lanes import LANES, load, padded, splat, store, where
from tastedb.representative.engines import Engine, engine_named
from tastedb.representative.medoids import TOTAL, distances_between, medoid_ladder
from tastedb.representative.tastes import ABSENT, HELD, Inputs, Tastes, largest_k, mark, predict

SAMPLE = 5000


def prepare(inputs: Inputs) -> tuple[Floats, str]:
    return inputs.points, inputs.job.settings["kmedoids_engine"]


def pick(shard: Tastes, medoids: None, extra: tuple[Floats, str]) -> Ints:
    points, engine = extra[0], engine_named(extra[1])
    weights, users, marks = shard.no_fingerprints(), shard.fingerprinted, shard.no_marks()
    is_batched = (shard.embedded[users] <= SAMPLE) & (engine is medoid_ladder)
    if not is_batched.all():
        _singly(users[~is_batched], marks, shard, points, engine, weights)
    _batched(users[is_batched], marks, shard, points, weights)
    return weights


def _singly(
    users: Offsets, marks: Array, tastes: Tastes, points: Floats, engine: Engine, weights: Ints
) -> None:
    """For another engine, and for the few collections that must be sampled."""
    from scipy.spatial.distance import cdist

    for user in users:
        count = tastes.embedded[user]
        own = slice(tastes.starts[user], tastes.starts[user] + count)
        held = points[tastes.items[own]]
        sample = np.sort(np.random.default_rng(tastes.seeds[user]).permutation(count)[:SAMPLE])
        ladder = engine(distances_between(held[sample]), largest_k(count))
        used, rows = np.unique(ladder, return_inverse=True)
        distances = cdist(held[sample[used]], held)
        distances *= TOTAL / (distances.max() or 1)
        _keep_best(
            tastes.items[own],
            sample[ladder].astype(np.int32),
            rows.reshape(ladder.shape).astype(np.int32),
            np.pad(distances.astype(np.int32), ((0, 0), (0, padded(count) - count))),
            tastes.neighbors,
            marks,
            weights[own],
        )


@kernel
def _batched(users: Offsets, marks: Array, tastes: Tastes, points: Floats, weights: Ints) -> None:
    """Overwrite `weights` for `users`. `points` has a row for each item with an embedding."""
    marks, tastes, weights = borrowed((marks, tastes, weights))
    for user in users:
        start, count = tastes.starts[user], tastes.embedded[user]
        items, own = tastes.items[start : start + count], weights[start : start + count]
        held = np.empty((count, points.shape[1]), np.float32)
        for place in range(count):
            item = items[place]
            prefetch_row(points, tastes.items[min(start + place + 4, len(tastes.items) - 1)])
            for axis in range(points.shape[1]):
                held[place, axis] = points[item, axis]
        distances = distances_between(held)
        ladder = medoid_ladder(distances, largest_k(count))
        _keep_best(items, ladder, ladder, distances, tastes.neighbors, marks, own)


@kernel
def _keep_best(
    items: Ints,
    ladder: Ints,
    rows: Ints,
    distances: Ints,
    neighbors: Ints,
    marks: Array,
    best: Ints,
) -> None:
    """Weigh the medoids of each k, and leave in `best` those with the most hits per weight.

    `ladder` is as from `medoid_ladder`. `rows` has its shape, and says where in `distances` each
    medoid's distances to `items` are, padded to whole vectors. `best` runs beside `items`.
    """
    count, best_hits, best_k = len(items), -1, 0
    width = distances.shape[1]
    homes = np.empty(width, np.int32)
    picked, weights = np.empty(len(ladder), np.int32), np.empty(len(ladder), np.int32)
    predicted = np.empty(count, np.int32)
    mark(marks, items, HELD)
    for k in range(1, len(ladder) + 1):
        for at in range(0, width, LANES):
            home, nearest = splat(0), splat(TOTAL + 1)
            for slot in range(k):
                distance = load(distances, rows[k - 1, slot] * width + at)
                home, nearest = where(distance < nearest, splat(slot), home), min(distance, nearest)
            store(homes, at, home)
        for place in range(count, width):
            homes[place] = -1
        for slot in range(k):
            homes[ladder[k - 1, slot]] = slot
            picked[slot] = items[ladder[k - 1, slot]]
        for slot in range(k):
            members = 0
            for at in range(0, count, LANES):
                members += popcount(load(homes, at) == splat(slot))
            weights[slot] = members - 1
        hits = predict(picked[:k], weights, neighbors, marks, predicted)[1]
        if hits * (count - best_k) > best_hits * (count - k):
            best_hits, best_k = hits, k
            best[:] = ABSENT
            for slot in range(k):
                best[ladder[k - 1, slot]] = weights[slot]
    mark(marks, items, 0)
