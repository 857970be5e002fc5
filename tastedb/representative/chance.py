"""The baseline: fingerprints of random items, with equal weights."""

import numpy as np

from tastedb.arrays.draws import draw_below
from tastedb.arrays.dtypes import Ints, Offsets, Spread
from tastedb.arrays.kernels import kernel
from tastedb.representative.tastes import ABSENT, Tastes, largest_k, predict

# Past the part of a user's stream that random unique fingerprints read.
FIRST_DRAW = 2**40


def by_chance(tastes: Tastes, medoids: Ints, spread: Spread) -> tuple[Ints, Ints]:
    """One draw for each k. Gives those of the size of `medoids`, and those that predict best."""
    matched, best = tastes.over_shards(spread, _draw_shard, medoids)
    return matched, best


def _draw_shard(tastes: Tastes, medoids: Ints, first: int, stop: int) -> tuple[Ints, Ints]:
    shard, places = tastes.shard(first, stop)
    matched, best = shard.no_fingerprints(), shard.no_fingerprints()
    _draw_users(shard.fingerprinted, shard.no_marks(), shard, medoids[places], matched, best)
    return matched, best


@kernel
def _draw_users(
    users: Offsets, marks: Ints, tastes: Tastes, medoids: Ints, matched: Ints, best: Ints
) -> None:
    for user in users:
        start, count = tastes.starts[user], tastes.embedded[user]
        items = tastes.items[start : start + count]
        weights, predicted = np.empty(count, np.int32), np.empty(count, np.int32)
        size, position, best_hits, best_k = 0, FIRST_DRAW, -1, 0
        for place in range(count):
            size += medoids[start + place] != ABSENT
        for k in range(1, largest_k(count) + 1):
            for place in range(count):
                weights[place] = ABSENT
            drawn = 0
            while drawn < k:
                pick = draw_below(tastes.seeds[user], position, count)
                drawn += weights[pick] == ABSENT
                weights[pick] = 0
                position += 1
            for place in range(count):
                if weights[place] != ABSENT:
                    drawn -= 1
                    weights[place] = (count - k + drawn) // k
            hits = predict(items, weights, tastes.neighbors, marks, predicted)[1]
            if k == size:
                for place in range(count):
                    matched[start + place] = weights[place]
            if hits * (count - best_k) > best_hits * (count - k):
                best_hits, best_k = hits, k
                for place in range(count):
                    best[start + place] = weights[place]
