"""The paper's fingerprint: the medoids of a user's items, at the k that predicts best."""

import numpy as np

from tastedb.arrays.dtypes import Floats, Ints, Offsets, Spread
from tastedb.arrays.kernels import kernel
from tastedb.representative.engines import Engine, engine_named
from tastedb.representative.medoids import TOTAL, distances_between, medoid_ladder
from tastedb.representative.tastes import ABSENT, Tastes, largest_k, predict

SAMPLE = 5000


def kmedoids(tastes: Tastes, points: Floats, engine_name: str, spread: Spread) -> Ints:
    return tastes.over_shards(spread, _shard_medoids, points, engine_name)


def _shard_medoids(tastes: Tastes, points: Floats, engine_name: str, first: int, stop: int) -> Ints:
    shard, engine = tastes.shard(first, stop)[0], engine_named(engine_name)
    weights, users, marks = shard.no_fingerprints(), shard.fingerprinted, shard.no_marks()
    is_batched = (shard.embedded[users] <= SAMPLE) & (engine is medoid_ladder)
    if not is_batched.all():
        _singly(users[~is_batched], marks, shard, points, engine, weights)
    _batched(users[is_batched], marks, shard, points, weights)
    return weights


def _singly(
    users: Offsets, marks: Ints, tastes: Tastes, points: Floats, engine: Engine, weights: Ints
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
            distances.astype(np.int32),
            tastes.neighbors,
            marks,
            weights[own],
        )


@kernel
def _batched(users: Offsets, marks: Ints, tastes: Tastes, points: Floats, weights: Ints) -> None:
    for user in users:
        start, count = tastes.starts[user], tastes.embedded[user]
        items, own = tastes.items[start : start + count], weights[start : start + count]
        held = np.empty((count, points.shape[1]), np.float32)
        for place in range(count):
            item = items[place]
            for axis in range(points.shape[1]):
                held[place, axis] = points[item, axis]
        distances = distances_between(held)
        ladder = medoid_ladder(distances, largest_k(count))
        _keep_best(items, ladder, ladder, distances, tastes.neighbors, marks, own)


@kernel
def _keep_best(
    items: Ints, ladder: Ints, rows: Ints, distances: Ints, neighbors: Ints, marks: Ints, best: Ints
) -> None:
    """Weigh the medoids of each k, and leave in `best` those with the most hits per weight.

    `rows` is shaped like `ladder`, and says where in `distances` each medoid's row is.
    """
    count, best_hits, best_k = len(items), -1, 0
    weights, predicted = np.empty(count, np.int32), np.empty(count, np.int32)
    homes, nearest = np.empty(count, np.int32), np.empty(count, np.int32)
    for k in range(1, len(ladder) + 1):
        for place in range(count):
            weights[place], nearest[place] = ABSENT, TOTAL + 1
        for slot in range(k):
            medoid, row = ladder[k - 1, slot], rows[k - 1, slot]
            for place in range(count):
                distance = distances[row, place]
                homes[place] = medoid if distance < nearest[place] else homes[place]
                nearest[place] = min(distance, nearest[place])
            homes[medoid], nearest[medoid] = medoid, -1
        for place in range(count):
            weights[homes[place]] += 1
        hits = predict(items, weights, neighbors, marks, predicted)[1]
        if hits * (count - best_k) > best_hits * (count - k):
            best_hits, best_k = hits, k
            for place in range(count):
                best[place] = weights[place]
