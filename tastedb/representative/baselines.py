"""Fingerprints with equal weights: of random items, and of the greedy unique fingerprint's."""

import numpy as np

from tastedb.arrays.containment import seek
from tastedb.arrays.draws import draw_below
from tastedb.arrays.dtypes import Array, Ints, Offsets
from tastedb.arrays.kernels import borrowed, kernel
from tastedb.representative.tastes import (
    ABSENT,
    HELD,
    LARGEST_K,
    Inputs,
    Picks,
    Tastes,
    largest_k,
    mark,
    predict,
)

# Past the part of a user's stream that random unique fingerprints read.
FIRST_DRAW = 2**40


def pick_at_random(shard: Tastes, medoids: Ints, extra: None, is_best: bool = False) -> Ints:
    weights = shard.no_fingerprints()
    _draw(shard.fingerprinted, shard.no_marks(), shard, medoids, is_best, weights)
    return weights


def pick_best_draw(shard: Tastes, medoids: Ints, extra: None) -> Ints:
    return pick_at_random(shard, medoids, extra, is_best=True)


@kernel
def _draw(
    users: Offsets, marks: Array, tastes: Tastes, medoids: Ints, is_best: bool, weights: Ints
) -> None:
    """Draw once for each k. Overwrite `weights` with the best draw, or that of the medoids' k."""
    marks, tastes = borrowed((marks, tastes))
    scratch = np.empty((3, LARGEST_K), np.int32)
    places, picked, shares = scratch[0], scratch[1], scratch[2]
    for user in users:
        start, count = tastes.starts[user], tastes.embedded[user]
        items, predicted = tastes.items[start : start + count], np.empty(count, np.int32)
        size, position, best_hits, best_k = 0, FIRST_DRAW, -1, 0
        for place in range(count):
            size += medoids[start + place] != ABSENT
        mark(marks, items, HELD)
        for k in range(1, (largest_k(count) if is_best else size) + 1):
            drawn = 0
            while drawn < k:
                drawn = _insert(places, drawn, int(draw_below(tastes.seeds[user], position, count)))
                position += 1
            for slot in range(k):
                picked[slot], shares[slot] = items[places[slot]], (count - slot - 1) // k
            if is_best:
                hits = predict(picked[:k], shares, tastes.neighbors, marks, predicted)[1]
                if hits * (count - best_k) <= best_hits * (count - k):
                    continue
                best_hits, best_k = hits, k
            elif k < size:
                continue
            weights[start : start + count] = ABSENT
            for slot in range(k):
                weights[start + places[slot]] = shares[slot]
        mark(marks, items, 0)


@kernel
def _insert(ascending: Ints, size: int, value: int) -> int:
    """Add `value` to the first `size` of `ascending` unless it is there. Gives the new size."""
    at = seek(ascending, 0, size, value)
    if at < size and ascending[at] == value:
        return size
    for place in range(size, at, -1):
        ascending[place] = ascending[place - 1]
    ascending[at] = value
    return size + 1


def weigh_greedy(inputs: Inputs) -> Picks:
    """Among a user's items, those with the smaller ids take the remainder of the weight."""
    embedded = inputs.tastes.embedded
    users, columns = (column[embedded[inputs.greedy[0]] >= 2] for column in inputs.greedy)
    sizes = np.bincount(users)
    k, later = sizes[users], sizes.cumsum()[users] - np.arange(len(users)) - 1
    return Picks(users, columns, (np.maximum(embedded[users] - k, 0) + later) // k)


def pick_unique(shard: Tastes, medoids: Ints, greedy: Picks) -> Ints:
    users, columns, shares = greedy.between(shard.first_user, shard.first_user + len(shard.seeds))
    weights = shard.no_fingerprints()
    weights[_places(shard, users - shard.first_user, shard.numbers[columns])] = shares
    return weights


@kernel
def _places(tastes: Tastes, users: Ints, items: Ints) -> Offsets:
    """Where each pair of a user and an item that they hold lies in `tastes.items`."""
    places = np.empty(len(users), np.int64)
    for at, user in enumerate(users):
        places[at] = seek(tastes.items, tastes.starts[user], tastes.starts[user + 1], items[at])
    return places
