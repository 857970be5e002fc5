"""What the item model recommends: a collection's scores are the sum of its items' rows."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tastedb.arrays.bits import ONE, first_bit, prefetch
from tastedb.arrays.dtypes import Doubles, Ints, Spread
from tastedb.arrays.kernels import kernel
from tastedb.arrays.lanes import LANES, aligned, load, splat, store
from tastedb.arrays.matrix import Rows
from tastedb.arrays.selection import at_least, threshold
from tastedb.representative.item_model import ItemModel

NONE = -1
TOP = 20
SCANNED = 16_384
"""Nearly all weights are for these most popular items, so their sums are scanned, not listed."""
GROUPS = 1024


class Recommended(NamedTuple):
    """Each is users by places, best first. Items are columns of the user-item matrix."""

    items: Ints
    """NONE past the end of a short list."""
    scores: Ints
    """In 1 / UNIT. It is 0 for the popular items that fill up a list."""
    reasons: Ints
    """The held item with the largest weight for it; NONE for those that fill up."""


class Scratch(NamedTuple):
    sums: Ints
    """One for each item, all zero before `add_rows`."""
    items: Ints
    scores: Ints
    maxima: Ints


@kernel
def new_scratch(model: ItemModel) -> Scratch:
    # An item may be listed for each weight. Memory that is never written costs nothing.
    items = np.empty(len(model.targets) + 1, np.int32)
    sums = aligned(1, max(len(model.ranks), SCANNED), np.int32)[0]
    sums[:] = 0
    maxima = aligned(1, GROUPS, np.int32)[0]
    return Scratch(sums, items, np.empty(len(model.starts), np.int32), maxima)


def top_items(
    model: ItemModel,
    given: sparse.csr_array,
    spread: Spread,
    count: int = TOP,
    known: sparse.csr_array | None = None,
) -> Recommended:
    """For each row of `given`, the best items that neither it nor that row of `known` has.

    Equal scores go by the model's ranks.
    """
    given_rows, known_rows = [
        Rows(matrix.indptr.astype(np.int64), model.ranks[matrix.indices])
        for matrix in (given, given[:, :0] if known is None else known)
    ]
    shape = given.shape[0], count
    found = Recommended(*(np.full(shape, empty, np.int32) for empty in (NONE, 0, NONE)))
    spread(partial(_fill_top_items, model, given_rows, known_rows, found), shape[0], 512)
    return found


def recalls(items: Ints, hidden: sparse.csr_array) -> Doubles:
    """For each user, the share of their `hidden` items that are in their row of `items`."""
    users, places = np.nonzero(items != NONE)
    offered = sparse.csr_array((np.ones(len(users)), (users, items[users, places])), hidden.shape)
    return offered.multiply(hidden != 0).sum(axis=1) / np.maximum(np.diff(hidden.indptr), 1)


@kernel
def add_rows(model: ItemModel, given: Ints, scratch: Scratch) -> int:
    """Adds the rows of `given`, which are ranks, to `scratch.sums`.

    Lists their targets from SCANNED on in `scratch.items`, with repeats, and gives their number.
    """
    sums, items, targets, weights = scratch.sums, scratch.items, model.targets, model.weights
    rare = np.uint64(0)
    for place in range(len(given)):
        start, stop = row_of(model, given[place])
        coming = np.int64(row_of(model, given[min(place + 1, len(given) - 1)])[0] - start)
        # The next row is fetched a line at a time, as asking for all of it would stall.
        for line in range(start, stop, np.uint64(LANES)):
            prefetch(targets, np.int64(line) + coming)
            prefetch(weights, np.int64(line) + coming)
            for at in range(line, min(line + np.uint64(LANES), stop)):
                target = np.uint32(targets[at])
                sums[target] += weights[at]
                items[rare] = target
                rare += np.uint64(target >= SCANNED)
    return np.int64(rare)  # type: ignore[return-value]


@kernel
def clear_sums(scratch: Scratch, rare: int) -> None:
    """Leaves every sum zero. `rare` is from `add_rows`."""
    for item in scratch.items[:rare]:
        scratch.sums[np.uint32(item)] = 0
    for item in range(0, SCANNED, LANES):
        store(scratch.sums, item, splat(0))


@kernel
def take_best(scratch: Scratch, rare: int, count: int) -> int:
    """As `clear_sums`, but first lists the `count` best positive sums, and some more.

    The list overwrites `scratch.items` and `scratch.scores`. Gives its length.
    """
    sums, items, scores, maxima = scratch
    # At least `count` sums reach the bound that as many of the groups' maxima reach.
    for group in range(0, GROUPS, LANES):
        greatest = splat(0)
        for first in range(0, SCANNED, GROUPS):
            greatest = max(greatest, load(sums, first + group))
        store(maxima, group, greatest)
    bound, found = threshold(maxima, GROUPS, count), 0
    for at in range(rare):
        item = items[at]
        if sums[item] >= bound:
            items[found], scores[found] = item, sums[item]
            found += 1
        sums[item] = 0
    for first in range(0, SCANNED, 64):
        reaching = at_least(sums, first, bound)
        while reaching:
            item, reaching = first + first_bit(reaching), reaching & (reaching - ONE)
            items[found], scores[found] = item, sums[np.uint64(item)]
            found += 1
        for at in range(first, first + 64, LANES):
            store(sums, at, splat(0))
    return found


@kernel(inline="always")
def row_of(model: ItemModel, item: int) -> tuple[np.uint64, np.uint64]:
    """Where an item's weights start and stop: unsigned, which spares numba a check on each use."""
    last = len(model.starts) - 1
    return np.uint64(model.starts[min(item, last)]), np.uint64(model.starts[min(item + 1, last)])


@kernel
def _fill_top_items(
    model: ItemModel, given: Rows, known: Rows, found: Recommended, first: int, stop: int
) -> None:
    """Overwrites these users' rows of `found`. `given` and `known` hold ranks, in any order."""
    scratch, count = new_scratch(model), found.items.shape[1]
    marks, strongest = scratch.sums, np.empty(count + 1, np.int32)
    for user in range(first, stop):
        own = given.values[given.starts[user] : given.starts[user + 1]]
        skipped = known.values[known.starts[user] : known.starts[user + 1]]
        rare = add_rows(model, own, scratch)
        _mark(scratch.sums, own, skipped, 0)
        best = _sort_best(scratch, take_best(scratch, rare, count), count)
        for place in range(best):
            item = scratch.items[place]
            found.items[user, place] = model.columns[item]
            found.scores[user, place], marks[item] = scratch.scores[place], place + 1
        _find_reasons(model, own, marks, strongest, found.reasons[user, :best])

        if best < count:
            _mark(marks, own, skipped, 1)
            place, item = best, 0
            while place < count and item < len(model.starts) - 1:
                if not marks[item]:
                    found.items[user, place] = model.columns[item]
                    place += 1
                item += 1
            _mark(marks, own, skipped, 0)
        for place in range(best):
            marks[scratch.items[place]] = 0


@kernel
def _mark(marks: Ints, some: Ints, more: Ints, mark: int) -> None:
    for item in some:
        marks[item] = mark
    for item in more:
        marks[item] = mark


@kernel
def _sort_best(scratch: Scratch, scored: int, count: int) -> int:
    """Moves the best `count` of those listed to the front, in order, and gives their number."""
    items, scores = scratch.items, scratch.scores
    bound, best = threshold(scores, scored, count), 0
    for at in range(scored):
        item, value = items[at], scores[at]
        if value < bound:
            continue
        place = best
        while place and (value, items[place - 1]) > (scores[place - 1], item):
            items[place], scores[place] = items[place - 1], scores[place - 1]
            place -= 1
        items[place], scores[place], best = item, value, min(best + 1, count)
    return best


@kernel
def _find_reasons(
    model: ItemModel, own: Ints, places: Ints, strongest: Ints, reasons: Ints
) -> None:
    """Overwrites `reasons` with the column of the item in `own` that weighs most for each place.

    `places` has each recommended item's place from 1, and else 0. `strongest` is scratch space.
    """
    strongest[:] = 0
    for item in own:
        start, stop = row_of(model, item)
        for at in range(start, stop):
            place = places[np.uint32(model.targets[at])] - 1
            if place < 0:
                continue
            weight = model.weights[at]
            is_tie = weight > 0 and weight == strongest[place]
            if weight > strongest[place] or (is_tie and item < model.ranks[reasons[place]]):
                strongest[place], reasons[place] = weight, model.columns[item]
