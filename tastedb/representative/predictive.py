"""The fingerprint whose own recommendations are the best by the whole collection's scores.

An item's score tells how likely the user is to like it. So the scores of the 20 items that a
fingerprint recommends estimate its recall, and items are added greedily to raise that sum.
"""

import numpy as np

from tastedb.arrays.bits import ONE, prefetch_row
from tastedb.arrays.containment import seek
from tastedb.arrays.dtypes import Array, Floats, Ints, Offsets
from tastedb.arrays.kernels import borrowed, kernel
from tastedb.arrays.lanes import LANES, add_product, aligned, lane_sum, load, splat, store
from tastedb.arrays.selection import count_from, largest_places, threshold
from tastedb.representative import tables
from tastedb.representative.item_model import ItemModel, fit
from tastedb.representative.item_model_scores import (
    TOP,
    Scratch,
    add_rows,
    clear_sums,
    new_scratch,
    row_of,
    take_best,
)
from tastedb.representative.item_model_table import stored_model
from tastedb.representative.tastes import ABSENT, Inputs, Tastes

TARGETS = 256
"""Sets of picks are compared on this many recommendations: the whole collection's best."""
CANDIDATES = 48
"""The most items that the later picks come from."""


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
    _pick_users(
        shard.fingerprinted, shard, ranks, medoids, model, points, new_scratch(model), weights
    )
    return weights


@kernel
def _pick_users(
    users: Offsets,
    tastes: Tastes,
    ranks: Ints,
    medoids: Ints,
    model: ItemModel,
    points: Floats,
    scratch: Scratch,
    weights: Ints,
) -> None:
    """Writes these users' picks into `weights`. It and `ranks` run beside `tastes.items`."""
    tastes, ranks, model, points = borrowed((tastes, ranks, model, points))
    scratch, weights = borrowed((scratch, weights))
    slots = np.full(len(model.ranks), TARGETS, np.uint16)
    worths, places = np.empty(len(model.ranks), np.int32), np.empty(CANDIDATES, np.int32)
    targets, values = np.empty(TARGETS, np.int32), aligned(1, TARGETS, np.int32)[0]
    # The weights for all other items go to the slot after the last.
    rows = aligned(CANDIDATES, TARGETS + LANES, np.int32)
    for user in users:
        start, count = tastes.starts[user], tastes.embedded[user]
        own, k = ranks[start : tastes.starts[user + 1]], 0
        for place in range(count):
            k += medoids[start + place] != ABSENT
        rare = add_rows(model, own, scratch)
        for item in own:
            scratch.sums[item] = 0
        first = _rate_alone(model, own[:count], scratch.sums, worths)
        if k == 1:
            clear_sums(scratch, rare)
            weights[start + first] = count - 1
            continue
        found = _best_targets(scratch, rare, targets, values)
        for slot in range(found):
            slots[targets[slot]] = slot
        wanted = min(8 + 4 * k, CANDIDATES)  # more candidates than that add little recall
        listed = largest_places(worths[:count], wanted, places)
        _fill_rows(model, own, places[:listed], slots, rows)
        for slot in range(found):
            slots[targets[slot]] = TARGETS
        picks = _greedy(rows[:listed], values, seek(places, 0, listed, first), k)
        for slot in range(k):
            picks[slot] = places[picks[slot]]
        _weigh(tastes.items[start : start + count], picks, points, weights[start : start + count])


@kernel
def _rate_alone(model: ItemModel, own: Ints, scores: Ints, worths: Ints) -> int:
    """Overwrites `worths` with 1 plus the mean score of what each of `own` recommends by itself.

    Only items with a positive score are recommended. Gives the place of the first best.
    """
    best, targets, weights = 0, model.targets, model.weights
    for place in range(len(own)):
        (at, stop), left, total = row_of(model, own[place]), TOP, 0
        while left and at < stop and weights[at] > 0:
            score = scores[np.uint32(targets[at])]
            at, left, total = at + ONE, left - (score > 0), total + max(score, 0)
        worths[place] = 1 + total // TOP
        if worths[place] > worths[best]:
            best = place
    return best


@kernel
def _best_targets(scratch: Scratch, rare: int, targets: Ints, values: Ints) -> int:
    """As `take_best`, but lists exactly the best in `targets`, and their scores in `values`."""
    found = largest_places(scratch.scores[: take_best(scratch, rare, TARGETS)], TARGETS, targets)
    for slot in range(found):
        at = targets[slot]
        targets[slot], values[slot] = scratch.items[at], scratch.scores[at]
    return found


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
def _greedy(rows: Ints, values: Ints, first: int, k: int) -> Ints:
    """Row `first` and k - 1 more, the earlier among equals. Rows and `values` are by slot."""
    picks, is_picked = np.full(k, first, np.int32), np.zeros(len(rows), np.bool_)
    sums = aligned(2, TARGETS, np.int32)
    picked, trial = sums[0], sums[1]
    picked[:] = 0
    for step in range(1, k):
        is_picked[picks[step - 1]] = True
        for slot in range(TARGETS):
            picked[slot] += rows[picks[step - 1], slot]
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
    return picks


@kernel
def _weigh(items: Ints, picks: Ints, points: Floats, weights: Ints) -> None:
    """Sets each pick's weight to the number of other items whose nearest pick it is.

    `picks` are places in `items`. `weights` runs beside `items`, and comes as all ABSENT.
    """
    for pick in picks:
        weights[pick] = 0
    for place in range(len(items)):
        prefetch_row(points, items[min(place + 4, len(items) - 1)])
        if weights[place] != ABSENT:
            continue
        nearest, least = picks[0], np.float32(np.inf)
        for slot in range(len(picks)):
            distance = _squared_distance(points, items[place], items[picks[slot]])
            nearest, least = picks[slot] if distance < least else nearest, min(distance, least)
        weights[nearest] += 1


@kernel(inline="always")
def _squared_distance(points: Floats, one: int, other: int) -> np.float32:
    width, squares = points.shape[1], splat(0.0)
    ours, theirs = one * width, other * width
    for block in range(width // LANES):
        gaps = load(points, ours + LANES * block) - load(points, theirs + LANES * block)
        squares = add_product(squares, gaps, gaps)
    total = lane_sum(squares)
    for axis in range(width // LANES * LANES, width):
        total += (points[one, axis] - points[other, axis]) ** 2
    return total
