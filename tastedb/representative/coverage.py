"""The coverage search: k of one user's items, and their weights, chosen for the most hits.

Only the user's own items matter in a neighbour list, so the search works on `Hits`. A plan is an
array with a row per slot: an item (-1 while the slot is empty) and its weight.
"""

from typing import NamedTuple

import numpy as np

from tastedb.arrays.bits import NONE, ONE, bit, first_bit, members_among, prefetch_span
from tastedb.arrays.dtypes import Array, Ints, Offsets
from tastedb.arrays.kernels import borrowed, kernel
from tastedb.representative.tastes import ABSENT, Tastes

PASSES = 3
GAIN = 1 << 32
MEMBER = 1


class Hits(NamedTuple):
    """For each of a user's items, the user's other items among its neighbours, nearest first."""

    counts: Ints
    items: Array
    ranks: Array


def pick(shard: Tastes, medoids: Ints, extra: None) -> Ints:
    """Fingerprints of the size of `medoids`, with at least as many hits."""
    weights, marks = shard.no_fingerprints(), np.empty(len(shard.columns), np.int32)
    _cover_users(shard.fingerprinted, marks, shard, medoids, weights)
    return weights


@kernel
def _cover_users(users: Offsets, marks: Ints, tastes: Tastes, medoids: Ints, weights: Ints) -> None:
    """Overwrite `weights` for `users`. `marks` is scratch space, with a place for each item."""
    items, neighbors = borrowed((tastes.items, tastes.neighbors))
    is_held = np.zeros(len(marks) // 64 + 1, np.uint64)  # unlike `marks`, it stays in the cache
    for user in users:
        start, count = tastes.starts[user], np.int64(tastes.embedded[user])
        fallback, size = np.empty((count, 2), np.int32), 0
        for place in range(count):
            marks[items[start + place]] = place
            is_held[items[start + place] >> 6] |= bit(items[start + place])
            if medoids[start + place] != ABSENT:
                fallback[size, 0], fallback[size, 1] = place, medoids[start + place]
                size += 1

        depth = min(neighbors.shape[1], count - 1)
        counts = np.empty(count, np.int32)
        others, ranks = np.empty((count, depth), np.uint32), np.empty((count, depth), np.uint16)
        for place in range(count):
            item, found = np.uint32(items[start + place]), np.uint64(0)
            coming = neighbors.shape[1] * np.int64(items[start + min(place + 2, count - 1)])
            prefetch_span(neighbors, coming, coming + depth)
            nearest = neighbors[item]
            for first in range(0, depth, 64):
                held = members_among(is_held, nearest, first, min(first + 64, depth))
                while held:
                    rank, held = first + first_bit(held), held & (held - ONE)
                    others[place, found] = marks[np.uint32(nearest[np.uint64(rank)])]
                    ranks[place, found], found = rank + 1, found + ONE
            counts[place] = found
        for place in range(count):
            is_held[items[start + place] >> 6] = NONE

        plan = _best_plan(Hits(counts, others, ranks), fallback[:size])
        for slot in range(size):
            weights[start + plan[slot, 0]] = plan[slot, 1]


@kernel
def _count_hits(hits: Hits, plan: Ints, covers: Ints) -> int:
    """Count a plan's hits. `covers` gets how many slots predict each item, or -1 for a member."""
    for item in range(len(covers)):
        covers[item] = 0
    for slot in range(len(plan)):
        if plan[slot, 0] >= 0:
            covers[plan[slot, 0]] = -1
    found = 0
    for slot in range(len(plan)):
        item, reach = plan[slot, 0], plan[slot, 1]
        for place in range(hits.counts[item] if item >= 0 else 0):
            if hits.ranks[item, place] > reach:
                break
            other = hits.items[item, place]
            if covers[other] < 0:
                reach += 1
            else:
                found += covers[other] == 0
                covers[other] += 1
    return found


@kernel
def _best_additions(hits: Hits, covers: Ints, budget: int, best: Ints) -> None:
    """Overwrite row w of `best`: the item adding most hits within weight w, those, its weight."""
    # A key is the gain, and then the earlier item. Taking the greatest needs no branch.
    keys = np.full(budget + 1, -2 * GAIN, np.int64)
    # What passing an item adds to a key. A member uses up no weight.
    steps = np.empty(len(covers), np.int64)
    for item in range(len(covers)):
        steps[item] = GAIN * (covers[item] == 0) + MEMBER * (covers[item] < 0)
    others, ranks = hits.items, hits.ranks
    for item in range(len(covers)):
        if covers[item] < 0:
            continue
        key = GAIN - 1 - item - GAIN * min(covers[item], 1)
        keys[0] = max(keys[0], key)
        skipped = np.uint64(0)
        for place in range(hits.counts[item]):
            step = steps[others[item, place]]
            spent = np.uint64(ranks[item, place]) - skipped
            if spent > np.uint64(budget):
                break
            if step == MEMBER:
                skipped += ONE
                continue
            key += step
            keys[spent] = max(keys[spent], key)
    for weight in range(budget + 1):
        best[weight, 0], best[weight, 1] = GAIN - 1 - keys[weight] % GAIN, keys[weight] // GAIN
    for weight in range(budget + 1):
        before = max(weight - 1, 0)
        best[weight, 2] = weight
        if weight and best[before, 1] >= best[weight, 1]:
            for column in range(3):
                best[weight, column] = best[before, column]


@kernel
def _replace(hits: Hits, plan: Ints, slot: int, spare: int, covers: Ints, best: Ints) -> None:
    """Refill a slot of `plan` with the most promising item, trading weight with one other slot.

    `spare` is the weight that no slot has. Overwrites `covers` and `best`.
    """
    free, heaviest = spare + plan[slot, 1], 0
    plan[slot, 0], plan[slot, 1] = -1, 0
    for other in range(len(plan)):
        heaviest = max(heaviest, plan[other, 1])
    _count_hits(hits, plan, covers)
    top = min(free + heaviest, len(best) - 1)
    _best_additions(hits, covers, top, best)

    own = min(free, top)
    most, left, partner, kept = best[own, 1], free - best[own, 2], slot, 0
    for other in range(len(plan)):
        item, old = plan[other, 0], plan[other, 1]
        if item < 0:
            continue
        # Hits are counted from weight 0 up, so `alone` is known only once `old` is passed.
        gain, alone, skipped = 0, 0, 0
        row = min(free + old, top)
        pair, pair_left, pair_row, pair_kept = best[row, 1], free + old - best[row, 2], row, 0
        for place in range(hits.counts[item]):
            weight = hits.ranks[item, place] - skipped
            if weight > free + old:
                break
            cover = covers[hits.items[item, place]]
            skipped += cover < 0
            if cover == (weight <= old):
                gain += 1
                alone += weight <= old
                row = min(free + old - weight, top)
                rest = free + old - weight - best[row, 2]
                if (gain + best[row, 1], rest) > (pair, pair_left):
                    pair, pair_left, pair_row, pair_kept = gain + best[row, 1], rest, row, weight
        if (pair - alone, pair_left) > (most, left):
            most, left, own, partner, kept = pair - alone, pair_left, pair_row, other, pair_kept
    plan[partner, 1] = kept
    plan[slot, 0], plan[slot, 1] = best[own, 0], best[own, 2]


@kernel
def _best_plan(hits: Hits, fallback: Ints) -> Ints:
    """A plan of the size of `fallback`, with at least as many hits."""
    count, size = len(hits.counts), len(fallback)
    covers = np.empty(count, np.int32)
    best = np.empty((hits.ranks.shape[1] + 1, 3), np.int32)
    plan = np.empty((size, 2), np.int32)
    trial = np.empty((size, 2), np.int32)
    for slot in range(size):
        plan[slot, 0], plan[slot, 1] = -1, 0

    spare = count - size
    for slot in range(size):
        _count_hits(hits, plan, covers)
        top = min(spare, len(best) - 1)
        _best_additions(hits, covers, top, best)
        # Choose by hits per cost, where using up a slot costs its share of the spare weight.
        price, chosen = (spare + 1) / (size - slot), top
        for weight in range(top if slot < size - 1 else 0):
            if best[weight, 1] * (chosen + price) > best[chosen, 1] * (weight + price):
                chosen = weight
        plan[slot, 0], plan[slot, 1] = best[chosen, 0], best[chosen, 2]
        spare -= plan[slot, 1]

    found, to_beat = _count_hits(hits, plan, covers), _count_hits(hits, fallback, covers)
    if found < to_beat:
        plan, found, spare = fallback, to_beat, 0
    failures = 0
    for turn in range(PASSES * size if size > 1 else 0):
        for slot in range(size):
            trial[slot, 0], trial[slot, 1] = plan[slot, 0], plan[slot, 1]
        _replace(hits, trial, turn % size, spare, covers, best)
        tried, left = _count_hits(hits, trial, covers), count - size
        for slot in range(size):
            left -= trial[slot, 1]
        failures += 1
        if (tried, left) > (found, spare):
            plan, trial, found, spare, failures = trial, plan, tried, left, 0
        if failures == size:
            break
    for slot in range(size):
        plan[slot, 1] += (spare + slot) // size
    return plan
