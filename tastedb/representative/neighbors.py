"""Each item's nearest items: among all of them, or in a large space among the nearest cells.

Distances come from matrix products, a tile at a time. An item keeps a shortlist, and a bound that
turns nearly every candidate away with one comparison.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from tastedb.arrays.dtypes import Floats, Ints, Offsets, Spread
from tastedb.arrays.kernels import kernel

EXACT_UP_TO = 100_000
LEAST_RECALL = 0.95
AIMED_RECALL = 0.965
SAMPLE = 1000
CELL = 192
TILE = 256
QUERIES = 1024
EMPTY = np.iinfo(np.int64).max


class Neighbors(NamedTuple):
    lists: Ints
    """A row per item, nearest first."""
    recall: float
    """The share of the true neighbours that were found, over `sampled` items."""
    sampled: int
    """0 if the search was exact."""


class Cells(NamedTuple):
    """The items, cell after cell."""

    starts: Offsets
    items: Ints
    points: Floats
    halves: Floats
    """Half of each point's squared length."""

    @classmethod
    def of(cls, points: Floats, homes: NDArray[np.intp], count: int) -> "Cells":
        order = np.argsort(homes, kind="stable")
        starts = np.searchsorted(homes[order], np.arange(count + 1))
        return cls(starts, order.astype(np.int32), points[order], _halves(points)[order])


def nearest(points: Floats, most: int, seed: int, spread: Spread) -> Neighbors:
    count = len(points)
    most = min(most, count - 1)
    if most < 1:
        return Neighbors(np.empty((count, 0), np.int32), 1, 0)
    whole = Cells.of(points, np.zeros(count, np.intp), 1)

    def exact(items: Ints) -> Ints:
        def part(start: int, stop: int) -> Ints:
            probed = np.ones((1, stop - start), np.bool_)
            return _search(points, items[start:stop], whole, probed, most)

        return np.concatenate(spread(part, len(items), QUERIES // 2))

    if count <= EXACT_UP_TO:
        return Neighbors(exact(whole.items), 1, 0)

    random = np.random.default_rng(seed)
    centres = _centres(points, random, spread)
    homes = _homes(points, centres, spread)
    cells = Cells.of(points, homes, len(centres))
    # One sample decides how many cells to look into, and another measures the outcome.
    tuning, testing = random.choice(whole.items, (2, min(SAMPLE, count // 2)), replace=False)
    places = _remoteness(points[tuning], centres).argsort(axis=1).argsort(axis=1)
    needed = np.take_along_axis(places, homes[exact(tuning)], axis=1)
    probes, truth = int(np.quantile(needed, AIMED_RECALL)) + 1, exact(testing)
    lists = np.empty((count, most), np.int32)

    def probe(start: int, stop: int) -> None:
        items = cells.items[start:stop]
        remoteness = _remoteness(points[items], centres)
        limit = np.partition(remoteness, probes - 1, axis=1)[:, probes - 1]
        probed = np.ascontiguousarray((remoteness <= limit[:, None]).T)
        lists[items] = _search(points, items, cells, probed, most)

    while True:
        spread(probe, count, QUERIES)
        if len(short := whole.items[lists[:, -1] < 0]):
            lists[short] = exact(short)
        recall = (lists[testing, :, None] == truth[:, None, :]).sum() / truth.size
        if recall >= LEAST_RECALL or probes == len(centres):
            return Neighbors(lists, float(recall), len(testing))
        probes = min(2 * probes, len(centres))


def _halves(points: Floats) -> Floats:
    return np.einsum("ij,ij->i", points, points) / np.float32(2)


def _remoteness(points: Floats, centres: Floats) -> Floats:
    """A row per point that orders the centres as their distances do."""
    return _halves(centres) - points @ centres.T


def _homes(points: Floats, centres: Floats, spread: Spread) -> NDArray[np.intp]:
    def part(start: int, stop: int) -> NDArray[np.intp]:
        return _remoteness(points[start:stop], centres).argmin(axis=1)

    return np.concatenate(spread(part, len(points), QUERIES))


def _centres(points: Floats, random: np.random.Generator, spread: Spread) -> Floats:
    """A few rounds of k-means on a sample."""
    sample = random.choice(points, len(points) // 5 + 1, replace=False)
    centres = sample[: min(len(points) // CELL + 1, 4096)]
    for _ in range(5):
        homes = np.unique(_homes(sample, centres, spread), return_inverse=True)[1]
        shares = (1 / np.bincount(homes)[homes]).astype(np.float32)
        centres = sparse.csr_array((shares, (homes, np.arange(len(sample))))) @ sample
    return centres


def _search(
    points: Floats, items: Ints, cells: Cells, probed: NDArray[np.bool_], most: int
) -> Ints:
    """The nearest to each of `items` in the cells that it probes, then -1 if those were too few.

    A candidate's key is its rounded distance and then its number, so that keys sort as lists must.
    """
    count, queries = len(points), points[items]
    scale = min(1e6, 2.0**59 / count / float(cells.halves.max()))
    keys = np.full((len(items), 2 * most + TILE), EMPTY)
    # The most probed cells are the nearest, and starting there tightens the bounds soonest.
    visits = np.argsort(-probed.sum(axis=1))
    _shortlist(queries, _halves(queries), items, cells, probed, visits, scale, most, keys)
    keys.sort(axis=1)
    return np.where(keys[:, :most] == EMPTY, -1, keys[:, :most] % count).astype(np.int32)


@kernel
def _shortlist(
    queries: Floats,
    halves: Floats,
    items: Ints,
    cells: Cells,
    probed: NDArray[np.bool_],
    visits: Offsets,
    scale: float,
    most: int,
    keys: Offsets,
) -> None:
    count = len(cells.items)
    asking = np.empty(queries.shape, np.float32)
    rows = np.empty(len(queries), np.int32)
    sizes = np.empty(len(queries), np.int32)
    bounds = np.empty(len(queries), np.float32)
    passed = np.empty(TILE, np.int32)
    for row in range(len(queries)):
        sizes[row], bounds[row] = 0, np.inf
    for cell in visits:
        askers = 0
        for row in range(len(queries)):
            if probed[cell, row]:
                rows[askers] = row
                for axis in range(queries.shape[1]):
                    asking[askers, axis] = queries[row, axis]
                askers += 1
        end = cells.starts[cell + 1] if askers else 0
        for start in range(cells.starts[cell], end, TILE):
            stop = min(start + TILE, end)
            products = np.dot(asking[:askers], cells.points[start:stop].T)
            others, lengths = cells.items[start:stop], cells.halves[start:stop]
            for asker in range(askers):
                row, found = rows[asker], 0
                own, bound, size = halves[row], bounds[row], sizes[row]
                for other in range(len(others)):
                    found += own + lengths[other] - products[asker, other] <= bound
                if not found:
                    continue
                found = 0
                for other in range(len(others)):
                    passed[found] = other
                    found += own + lengths[other] - products[asker, other] <= bound
                for place in range(found):
                    other = passed[place]
                    half_square = own + lengths[other] - products[asker, other]
                    keys[row, size] = int(half_square * scale + 0.5) * count + others[other]
                    size += others[other] != items[row]
                keys[row, size] = EMPTY
                if size >= 2 * most:
                    bounds[row] = (_keep_least(keys, row, size, most) // count + 1) / scale
                    size = most
                sizes[row] = size


@kernel
def _keep_least(keys: Offsets, row: int, size: int, most: int) -> int:
    """Quickselect: keep the `most` least keys of a row, and return the greatest of those."""
    low, high = 0, size - 1
    while low < high:
        middle = (low + high) // 2
        pivot = keys[row, middle]
        keys[row, middle] = keys[row, high]
        split = low
        for place in range(low, high):
            key = keys[row, place]
            keys[row, place] = keys[row, split]
            keys[row, split] = key
            split += key < pivot
        keys[row, high] = keys[row, split]
        keys[row, split] = pivot
        if split < most:
            low = split + 1
        if split >= most - 1:
            high = split - 1
    for place in range(most, size):
        keys[row, place] = EMPTY
    return keys[row, most - 1]
