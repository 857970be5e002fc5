"""The fingerprint whose own recommendations are the best by the whole collection's scores.

An item's score tells how likely the user is to like it. So the scores of the 20 items that a
fingerprint recommends estimate its recall, and items are added greedily to raise that sum.
"""

import numpy as np

from tastedb.arrays.dtypes import Array, Floats, Ints, Offsets
from tastedb.arrays.kernels import kernel
from tastedb.arrays.selection import largest_places, threshold
from tastedb.representative import tables
from tastedb.representative.item_model import ItemModel, fit
from tastedb.representative.item_model_scores import TOP, Scratch, new_scratch, row_of, score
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
    scratch, slots = new_scratch(model), np.zeros(len(model.ranks), np.uint16)
    targets, places = np.empty(TARGETS, np.int32), np.empty(CANDIDATES, np.int32)
    values, rows = np.zeros(TARGETS + 1, np.int32), np.empty((CANDIDATES, TARGETS + 1), np.int32)
    for user in users:
        start, count = tastes.starts[user], tastes.embedded[user]
        own, k = ranks[start : tastes.starts[user + 1]], 0
        for place in range(count):
            k += medoids[start + place] != ABSENT
        found = _best_targets(model, own, scratch, targets, slots, values)
        listed = _list_candidates(model, own[:count], slots, values, places)
        for candidate in range(listed):
            row = rows[candidate]
            row[:] = 0
            first, stop = row_of(model, own[places[candidate]])
            for at in range(first, stop):
                row[slots[np.uint32(model.targets[at])]] = model.weights[at]
        for slot in range(found):
            slots[targets[slot]] = 0
        picks = _greedy(rows[:listed], values[: found + 1], k)
        for slot in range(k):
            picks[slot] = places[picks[slot]]
        _weigh(tastes.items[start : start + count], picks, points, weights[start : start + count])


@kernel
def _best_targets(
    model: ItemModel, own: Ints, scratch: Scratch, targets: Ints, slots: Array, values: Ints
) -> int:
    """Lists the collection's best new items in `targets`, and gives their number.

    Each gets a slot from 1 in `slots`, which is 0 for all other items, and its score in `values`.
    """
    scored = score(model, own, own[:0], scratch)
    found = largest_places(scratch.scores[:scored], TARGETS, targets)
    for slot in range(found):
        at = targets[slot]
        targets[slot], values[slot + 1] = scratch.items[at], scratch.scores[at]
        slots[targets[slot]] = slot + 1
    return found


@kernel
def _list_candidates(model: ItemModel, own: Ints, slots: Array, values: Ints, places: Ints) -> int:
    """Overwrites `places` with the places in `own` to pick from, and gives their number."""
    agreements = np.ones(len(own), np.int32)
    for place in range(len(own) if len(own) > CANDIDATES else 0):
        first, stop = row_of(model, own[place])
        product = 0
        for at in range(first, stop):
            product += model.weights[at] * values[slots[np.uint32(model.targets[at])]]
        agreements[place] += np.sqrt(max(product, 0))  # the root fits 32 bits
    return largest_places(agreements, CANDIDATES, places)


@kernel
def _greedy(rows: Ints, values: Ints, k: int) -> Ints:
    """The k rows to pick, the earlier among equals. Rows and `values` are by slot; 0 is unused."""
    picks, is_picked = np.empty(k, np.int32), np.zeros(len(rows), np.bool_)
    picked, trial = np.zeros(len(values), np.int32), np.zeros(len(values), np.int32)
    for step in range(k):
        best = -1.0
        for candidate in range(len(rows)):
            if is_picked[candidate]:
                continue
            for slot in range(len(values)):
                trial[slot] = picked[slot] + rows[candidate, slot]
            trial[0] = 0
            bound, total, reached = np.int32(threshold(trial, TOP)), 0, 0
            for slot in range(len(values)):
                total += values[slot] if trial[slot] >= bound else 0
                reached += trial[slot] >= bound
            if total / max(reached, TOP) > best:
                best, picks[step] = total / max(reached, TOP), candidate
        is_picked[picks[step]] = True
        for slot in range(len(values)):
            picked[slot] += rows[picks[step], slot]
    return picks


@kernel(fastmath={"reassoc", "contract"})
def _weigh(items: Ints, picks: Ints, points: Floats, weights: Ints) -> None:
    """Sets each pick's weight to the number of other items whose nearest pick it is.

    `picks` are places in `items`. `weights` runs beside `items`, and comes as all ABSENT.
    """
    for pick in picks:
        weights[pick] = 0
    for place in range(len(items)):
        if weights[place] != ABSENT:
            continue
        nearest, least = picks[0], np.float32(np.inf)
        for pick in picks[: len(picks) if len(picks) > 1 else 0]:
            one, other, distance = points[items[place]], points[items[pick]], np.float32(0)
            for axis in range(len(one)):
                distance += (one[axis] - other[axis]) ** 2
            if distance < least:
                nearest, least = pick, distance
        weights[nearest] += 1
