"""The nearest items to some queries, among the items of the cells that each of them probes.

A query keeps a shortlist, and a bound that turns nearly every candidate away with one comparison.
A candidate's key is its rounded distance and then its number, so that keys sort as lists must.
"""

from typing import NamedTuple

import numpy as np

from tastedb.arrays.bits import ONE, first_bit
from tastedb.arrays.dtypes import Flags, Floats, Ints, Offsets, Words
from tastedb.arrays.kernels import borrowed, kernel
from tastedb.arrays.lanes import LANES, add_product, aligned, load, splat, store

GROUP, PANEL = 4, 2 * LANES
"""The queries and the items that are compared at once. Fewer sums would wait for each other."""
EMPTY = np.iinfo(np.int64).max
MILLION = 1_000_000


class Cells(NamedTuple):
    """The items in panels of PANEL. Cell c has the panels from `starts[c]` to `starts[c + 1]`."""

    points: Floats
    halves: Floats
    """Half of each point's squared length."""
    starts: Offsets
    items: Ints
    """The item in each lane of each panel, or -1."""
    panels: Floats
    """A column for each item: its coordinates, then its half. An empty one is NaN: never near."""

    @classmethod
    def of(cls, points: Floats, homes: Offsets, count: int) -> Cells:
        order, sizes = np.argsort(homes, kind="stable"), np.bincount(homes, minlength=count)
        starts, halves = np.append(0, (-(-sizes // PANEL)).cumsum()), halves_of(points)
        items = np.full((starts[-1], PANEL), -1, np.int32)
        gaps = PANEL * starts[1:] - sizes.cumsum()
        items.ravel()[np.arange(len(order)) + np.append(0, gaps[:-1]).repeat(sizes)] = order
        shape = len(items), points.shape[1] + 1, PANEL
        panels = aligned(shape[0] * shape[1], PANEL, np.float32).reshape(shape)
        _fill_panels(points, halves, items, panels)
        return cls(points, halves, starts, items, panels)


def halves_of(points: Floats) -> Floats:
    return np.einsum("ij,ij->i", points, points) / np.float32(2)


@kernel
def _fill_panels(points: Floats, halves: Floats, items: Ints, panels: Floats) -> None:
    for panel in range(len(items)):
        for lane, item in enumerate(items[panel]):
            for axis in range(points.shape[1]):
                panels[panel, axis, lane] = points[item, axis]
            panels[panel, -1, lane] = halves[item] if item >= 0 else np.nan


def search(cells: Cells, queries: Ints, probed: Flags, most: int) -> tuple[Ints, Ints]:
    """For each item of `queries`, the nearest other items, and their cosines in millionths.

    `probed` has a row for each cell and a column for each query. Where a query's cells have too
    few items, its list ends in -1.
    """
    shortest, longest = float(cells.halves.min()), float(cells.halves.max())
    shift = len(cells.points).bit_length()
    scale = min(float(MILLION), 2.0 ** (59 - shift) / longest)
    keys = np.empty((len(queries), 2 * most + PANEL), np.int64)
    # The most probed cells are the nearest, and starting there tightens the bounds soonest.
    _shortlist(cells, queries, probed, np.argsort(-probed.sum(axis=1)), scale, shift, most, keys)
    keys.sort(axis=1)
    keys = keys[:, :most]
    lists = np.where(keys == EMPTY, -1, keys & ((1 << shift) - 1)).astype(np.int32)
    if np.allclose([shortest, longest], 0.5, atol=1e-6, rtol=0):
        # At unit length, the cosine is 1 less half the squared distance.
        return lists, (MILLION - (keys >> shift)).clip(-MILLION, MILLION).astype(np.int32)
    return lists, _cosines(cells, queries, lists)


@kernel(fastmath={"reassoc", "contract"})
def _cosines(cells: Cells, queries: Ints, lists: Ints) -> Ints:
    """In millionths, in the shape of `lists`: between each query and the items in its list."""
    cosines = np.empty_like(lists)
    for row, query in enumerate(queries):
        for rank, other in enumerate(lists[row]):
            product = np.float32(0)
            for axis in range(cells.points.shape[1]):
                product += cells.points[query, axis] * cells.points[other, axis]
            lengths = 2 * np.sqrt(np.float64(cells.halves[query]) * cells.halves[other])
            cosines[row, rank] = round(MILLION * max(-1.0, min(product / lengths, 1.0)))
    return cosines


@kernel
def _shortlist(
    cells: Cells,
    queries: Ints,
    probed: Flags,
    visits: Offsets,
    scale: float,
    shift: int,
    most: int,
    keys: Offsets,
) -> None:
    """Fill each query's row of `keys` with at least its `most` least keys, and then EMPTY.

    Cells are taken in the order of `visits`. A key is `distance * scale << shift | item`.
    """
    cells, keys = borrowed((cells, keys))
    sizes = np.zeros(len(queries), np.int64)
    # For the queries that probe one cell: their rows of `keys`, and their items.
    rows, items = np.empty(len(queries), np.int64), np.empty(len(queries) + GROUP, np.uint64)
    bounds = np.full(len(queries), np.inf, np.float32)
    distances = np.empty(GROUP * PANEL, np.float32)
    for cell in visits:
        count = 0
        for query in range(len(queries)):
            rows[count] = query
            count += probed[cell, query]
        if not count:
            continue
        # The last query is repeated to fill its group.
        for place in range(count + GROUP):
            items[place] = queries[rows[min(place, count - 1)]]
        # A panel stays in the nearest cache while every query is compared with it.
        for panel in range(cells.starts[cell], cells.starts[cell + 1]):
            for first in range(0, count, GROUP):
                _compare(cells, items, first, panel, distances)
                for member in range(min(GROUP, count - first)):
                    row, own = np.uint64(rows[first + member]), member * PANEL
                    bound = splat(bounds[row])
                    near = load(distances, own) <= bound
                    near |= (load(distances, own + LANES) <= bound) << np.uint64(LANES)
                    if not near:
                        continue
                    size = sizes[row]
                    while near:
                        at, near = first_bit(near), near & (near - ONE)
                        item = cells.items[panel, at]
                        keys[row, size] = int(distances[own + at] * scale + 0.5) << shift | item
                        size += item != queries[row]
                    if size >= 2 * most:
                        bounds[row] = ((_keep_least(keys, row, size, most) >> shift) + 1) / scale
                        size = most
                    sizes[row] = size
    for query in range(len(queries)):
        keys[query, sizes[query] :] = EMPTY


@kernel(inline="always")
def _compare(cells: Cells, queries: Words, first: int, panel: int, distances: Floats) -> None:
    """Overwrites `distances`, GROUP by PANEL, with half of each pair's squared distance.

    The group is that of the items in `queries` from `first` on.
    """
    points, panels, last = cells.points, cells.panels, cells.points.shape[1]
    group = queries[first], queries[first + 1], queries[first + 2], queries[first + 3]
    start = panel * (last + 1) * PANEL
    a0 = a1 = b0 = b1 = c0 = c1 = d0 = d1 = splat(0.0)
    for axis in range(last):
        low, high = load(panels, start + axis * PANEL), load(panels, start + axis * PANEL + LANES)
        a, b = splat(points[group[0], axis]), splat(points[group[1], axis])
        c, d = splat(points[group[2], axis]), splat(points[group[3], axis])
        a0, a1 = add_product(a0, a, low), add_product(a1, a, high)
        b0, b1 = add_product(b0, b, low), add_product(b1, b, high)
        c0, c1 = add_product(c0, c, low), add_product(c1, c, high)
        d0, d1 = add_product(d0, d, low), add_product(d1, d, high)
    for at, products in enumerate((a0, a1, b0, b1, c0, c1, d0, d1)):
        theirs = load(panels, start + last * PANEL + at % 2 * LANES)
        store(distances, at * LANES, splat(cells.halves[group[at // 2]]) + theirs - products)


@kernel
def _keep_least(keys: Offsets, row: np.uint64, size: int, most: int) -> int:
    """Quickselect: move the `most` least keys to the row's start, and give their greatest."""
    low, high = 0, size - 1
    while low < high:
        middle = (low + high) // 2
        pivot = keys[row, middle]
        keys[row, middle] = keys[row, high]
        # Unsigned indices spare numba its check for negative ones.
        end = np.uint64(low)
        for place in range(np.uint64(low), np.uint64(high)):
            key = keys[row, place]
            keys[row, place] = keys[row, end]
            keys[row, end] = key
            end += np.uint64(key < pivot)
        split = int(np.int64(end))
        keys[row, high] = keys[row, split]
        keys[row, split] = pivot
        if split < most:
            low = split + 1
        if split >= most - 1:
            high = split - 1
    return keys[row, most - 1]
