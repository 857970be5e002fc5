"""Each item's nearest items: among all of them, or in a large space among the nearest cells."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tastedb.arrays.dtypes import Floats, Ints, Offsets, Stream
from tastedb.pipeline.executors import Threads, call_each
from tastedb.representative.shortlists import Cells, halves_of, search

EXACT_UP_TO = 100_000
LEAST_RECALL = 0.95
AIMED_RECALL = 0.965
SAMPLE = 1000
CELL = 256
QUERIES = 1024


class Neighbors(NamedTuple):
    lists: Ints
    """A row per item, nearest first."""
    similarities: Ints
    """Beside each neighbour, its cosine with the item, in millionths."""
    recall: float = 1
    """The share of the true neighbours that were found, over `sampled` items."""
    sampled: int = 0
    """0 if the search was exact."""


def nearest(points: Floats, most: int, seed: int, spread: Stream, threads: int = 1) -> Neighbors:
    """Searches go to `spread`. The short rounds of k-means are one task, on so many `threads`."""
    count = len(points)
    most = max(min(most, count - 1), 0)
    if not most:
        return Neighbors(*np.empty((2, count, 0), np.int32))
    everything = np.arange(count, dtype=np.int32)

    def exact(items: Ints) -> tuple[Ints, Ints]:
        parts = spread(partial(_search_all, cells, items, most), len(items), QUERIES // 2)
        return _joined(parts, np.arange(len(items)), most)

    if count <= EXACT_UP_TO:
        cells = Cells.of(points, np.zeros(count, np.int64), 1)
        return Neighbors(*exact(everything))

    random = np.random.default_rng(seed)
    sample = random.choice(points, count // 5 + 1, replace=False)
    [centres] = call_each(spread, partial(_centres, sample, count // CELL + 1, threads))
    homes = _homes(points, centres, spread)
    cells = Cells.of(points, homes, len(centres))
    # One sample decides how far to look, and another measures the outcome.
    tuning, testing = random.choice(everything, (2, min(SAMPLE, count // 2)), replace=False)
    known, truth = np.split(exact(np.append(tuning, testing))[0], 2)
    needed = np.take_along_axis(_excess(points[tuning], centres), homes[known], axis=1)
    by_cell = cells.items[cells.items >= 0]
    # A second try aims for a quarter of the misses, and a third looks into every cell.
    aims = AIMED_RECALL, 1 - (1 - AIMED_RECALL) / 4
    for slack in *np.quantile(needed, aims).clip(0), np.inf:
        parts = spread(partial(_search_near, cells, by_cell, centres, slack, most), count, QUERIES)
        lists, similarities = _joined(parts, by_cell, most)
        if len(short := everything[lists[:, -1] < 0]):
            lists[short], similarities[short] = exact(short)
        recall = (lists[testing, :, None] == truth[:, None, :]).sum() / truth.size
        if recall >= LEAST_RECALL:
            break
    return Neighbors(lists, similarities, float(recall), len(testing))


def _search_all(cells: Cells, items: Ints, most: int, first: int, stop: int) -> tuple[Ints, Ints]:
    probed = np.ones((len(cells.starts) - 1, stop - first), np.bool_)
    return search(cells, items[first:stop], probed, most)


def _search_near(
    cells: Cells, items: Ints, centres: Floats, slack: float, most: int, first: int, stop: int
) -> tuple[Ints, Ints]:
    probed = np.ascontiguousarray((_excess(cells.points[items[first:stop]], centres) <= slack).T)
    return search(cells, items[first:stop], probed, most)


def _joined(
    parts: Iterable[tuple[Ints, Ints]], rows: Ints | Offsets, most: int
) -> tuple[Ints, Ints]:
    """The rows of `parts`, put at `rows`."""
    lists, similarities = (np.empty((len(rows), most), np.int32) for _ in range(2))
    first = 0
    for part in parts:
        own = rows[first : first + len(part[0])]
        lists[own], similarities[own] = part
        first += len(own)
    return lists, similarities


def _remoteness(points: Floats, centres: Floats) -> Floats:
    """A row per point that orders the centres as their distances do."""
    products = points @ centres.T
    return np.subtract(halves_of(centres), products, out=products)


def _excess(points: Floats, centres: Floats) -> Floats:
    """As `_remoteness`, less that of each point's fourth nearest centre.

    One limit on it gives many cells to a point that lies between them, and few to the others.
    """
    remoteness, place = _remoteness(points, centres), min(3, len(centres) - 1)
    remoteness -= np.partition(remoteness, place, axis=1)[:, place, None]
    return remoteness


def _homes(points: Floats, centres: Floats, spread: Stream) -> Offsets:
    parts = spread(partial(_nearest_centres, points, centres), len(points), QUERIES)
    return np.concatenate(list(parts))


def _nearest_centres(points: Floats, centres: Floats, first: int, stop: int) -> Offsets:
    return _remoteness(points[first:stop], centres).argmin(axis=1)


def _centres(sample: Floats, count: int, threads: int) -> Floats:
    """A few rounds of k-means, with each centre as long as its points are on average.

    The mean of scattered points is short, and would draw far too many into its cell.
    """
    centres, lengths = sample[: min(count, 4096)], np.linalg.norm(sample, axis=1)
    for _ in range(5):
        homes = np.unique(_homes(sample, centres, Threads(threads).map), return_inverse=True)[1]
        shares = (1 / np.bincount(homes)[homes]).astype(np.float32)
        means = sparse.csr_array((shares, (homes, np.arange(len(sample)))))
        centres = means @ sample
        centres *= (means @ lengths / np.linalg.norm(centres, axis=1).clip(1e-20))[:, None]
    return centres
