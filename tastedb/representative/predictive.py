"""The fingerprint whose own recommendations are the best by the whole collection's scores.

An item's score tells how likely the user is to like it. So the scores of the 20 items that a
fingerprint recommends estimate its recall, and items are added greedily to raise that sum.
"""

import numpy as np

from tastedb.arrays.bits import prefetch, prefetch_row
from tastedb.arrays.dtypes import Array, Floats, Ints, Offsets
from tastedb.arrays.kernels import borrowed, kernel
from tastedb.arrays.lanes import LANES, aligned, load, store
from tastedb.arrays.selection import count_from, largest_places, threshold
from tastedb.representative import tables
from tastedb.representative.item_model import ItemModel, fit
from tastedb.representative.item_model_scores import (
    TOP,
    Scratch,
    new_scratch,
    prefetch_weights,
    row_of,
    score,
)
from tastedb.representative.item_model_table import stored_model
from tastedb.representative.tastes import ABSENT, Inputs, Tastes

TARGETS = 256
"""Recommendations are compared among this many: the whole collection's best."""
CANDIDATES = 48
"""A larger collection picks among this many of its items: those that agree most with the whole."""


def prepare(inputs: Inputs) -> tuple[ItemModel, Floats]:
    return model_of(inputs), inputs.points


def model_of(inputs: Inputs) -> ItemModel:
    """The stored model, or in a study one that is fitted to its training likes."""
    job, training = inputs.job, inputs.training
    if training is None:
        return stored_model(job)

    def fitted() -> ItemModel:
        # The columns are in order of all their fans, which the training likes must not tell.
        id_ranks = tables.columns_by_id(job).argsort()
        return fit(training, job.map, job.settings["min_fans"], id_ranks)

    return job.shared((ItemModel, job.step.name), fitted)


def pick(shard: Tastes, medoids: Ints, extra: tuple[ItemModel, Floats]) -> Ints:
    (model, points), weights = extra, shard.no_fingerprints()
    ranks = model.ranks[shard.columns[shard.items]]
    _pick_users(shard.fingerprinted, shard, ranks, medoids, model, points, weights)
    return weights


@kernel
def _pick_users(
    users: Offsets,
    tastes: Tastes,
    ranks: Ints,
    medoids: Ints,
    model: ItemModel,
    points: Floats,
    weights: Ints,
) -> None:
    """Writes these users' picks into `weights`. It and `ranks` run beside `tastes.items`."""
    tastes, ranks, model, points, weights = borrowed((tastes, ranks, model, points, weights))
    scratch, slots = new_scratch(model), np.full(len(model.ranks), TARGETS, np.uint16)
    worths, places = np.zeros(len(model.ranks), np.int32), np.empty(CANDIDATES, np.int32)
    targets, values = np.empty(TARGETS, np.int32), aligned(1, TARGETS, np.int32)[0]
    # The weights for all other items go to the slot after the last.
    rows = aligned(CANDIDATES, TARGETS + LANES, np.int32)
    for user in users:
        start, count = tastes.starts[user], tastes.embedded[user]
        own, k = ranks[start : tastes.starts[user + 1]], 0
        for place in range(count):
            k += medoids[start + place] != ABSENT
        found = _best_targets(model, own, scratch, targets, values)
        for slot in range(found):
            slots[targets[slot]], worths[targets[slot]] = slot, values[slot]
        listed = _list_candidates(model, own[:count], worths, places)
        _fill_rows(model, own, places[:listed], slots, rows)
        for slot in range(found):
            slots[targets[slot]], worths[targets[slot]] = TARGETS, 0
        picks = _greedy(rows[:listed], values, k)
        for slot in range(k):
            picks[slot] = places[picks[slot]]
        _weigh(tastes.items[start : start + count], picks, points, weights[start : start + count])


@kernel
def _best_targets(
    model: ItemModel, own: Ints, scratch: Scratch, targets: Ints, values: Ints
) -> int:
    """Lists the collection's best new items in `targets`, and their scores in `values`."""
    scored = score(model, own, own[:0], TARGETS, scratch)
    found = largest_places(scratch.scores[:scored], TARGETS, targets)
    for slot in range(found):
        at = targets[slot]
        targets[slot], values[slot] = scratch.items[at], scratch.scores[at]
    return found


@kernel
def _list_candidates(model: ItemModel, own: Ints, worths: Ints, places: Ints) -> int:
    """Overwrites `places` with the places in `own` to pick from, and gives their number.

    `worths` has each target's score, and 0 for other items.
    """
    agreements, targets, weights = np.ones(len(own), np.int32), model.targets, model.weights
    for place in range(len(own) if len(own) > CANDIDATES else 0):
        prefetch_weights(model, own[min(place + 1, len(own) - 1)])
        first, stop = row_of(model, own[place])
        product = 0
        for at in range(first, stop):
            prefetch(weights, np.int64(at))  # or LLVM would use gathers, which some CPUs run slowly
            product += weights[at] * worths[np.uint32(targets[at])]
        agreements[place] += np.sqrt(max(product, 0))  # the root fits 32 bits
    return largest_places(agreements, CANDIDATES, places)


@kernel
def _fill_rows(model: ItemModel, own: Ints, places: Ints, slots: Array, rows: Ints) -> None:
    """Overwrites a row for each of `places` in `own` with that item's weights, by their slots."""
    targets, weights = model.targets, model.weights
    for candidate in range(len(places)):
        for slot in range(TARGETS):
            rows[candidate, slot] = 0
        first, stop = row_of(model, own[places[candidate]])
        for at in range(first, stop):
            rows[candidate, slots[np.uint32(targets[at])]] = weights[at]


@kernel
def _greedy(rows: Ints, values: Ints, k: int) -> Ints:
    """The k rows to pick, the earlier among equals. Rows and `values` are by slot."""
    picks, is_picked = np.empty(k, np.int32), np.zeros(len(rows), np.bool_)
    sums = aligned(2, TARGETS, np.int32)
    picked, trial = sums[0], sums[1]
    picked[:] = 0
    for step in range(k):
        best = -1.0
        for candidate in range(len(rows)):
            if is_picked[candidate]:
                continue
            for slot in range(0, TARGETS, LANES):
                store(
                    trial, slot, load(picked, slot) + load(rows, candidate * rows.shape[1] + slot)
                )
            bound, total = threshold(trial, TARGETS, TOP), 0
            for slot in range(TARGETS):
                total += values[slot] if trial[slot] >= bound else 0
            reached = max(count_from(trial, TARGETS, bound), TOP)
            if total / reached > best:
                best, picks[step] = total / reached, candidate
        is_picked[picks[step]] = True
        for slot in range(TARGETS):
            picked[slot] += rows[picks[step], slot]
    return picks


@kernel(fastmath={"reassoc", "contract"})
def _weigh(items: Ints, picks: Ints, points: Floats, weights: Ints) -> None:
    """Sets each pick's weight to the number of other items whose nearest pick it is.

    `picks` are places in `items`. `weights` runs beside `items`, and comes as all ABSENT.
    """
    for pick in picks:
        weights[pick] = 0
    if len(picks) == 1:
        weights[picks[0]] = len(items) - 1
        return
    width = points.shape[1]
    for place in range(len(items)):
        prefetch_row(points, items[min(place + 4, len(items) - 1)])
        if weights[place] != ABSENT:
            continue
        item, nearest, least = np.uint32(items[place]), picks[0], np.float32(np.inf)
        for slot in range(len(picks)):
            other, distance = np.uint32(items[picks[slot]]), np.float32(0)
            for axis in range(width):
                gap = points[item, axis] - points[other, axis]
                distance += gap * gap
            if distance < least:
                nearest, least = picks[slot], distance
        weights[nearest] += 1
