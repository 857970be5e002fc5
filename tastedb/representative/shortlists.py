"""The nearest items to some queries, among the items of the cells that each of them probes.

A query keeps a shortlist, and a bound that turns nearly every candidate away with one comparison.
A candidate's key is its rounded distance and then its number, so that keys sort as lists must.
"""

from typing import NamedTuple

import numpy as np

from tastedb.arrays.bits import ONE, first_bit
from tastedb.arrays.dtypes import Flags, Floats, Ints, Offsets
from tastedb.arrays.kernels import kernel
from tastedb.representative.simd import GROUP, LANES, aligned_zeros, compare

TILE = 32
"""Panels that stay in the cache while every query is compared with them."""
EMPTY = np.iinfo(np.int64).max
MILLION = 1_000_000


class Cells(NamedTuple):
    """The items in panels of LANES. Cell c has the panels from `starts[c]` to `starts[c + 1]`."""

    points: Floats
    halves: Floats
    """Half of each point's squared length."""
    starts: Offsets
    items: Ints
    """The item in each lane of each panel, or -1."""
    panels: Floats
    """As `simd.compare` takes them. An empty lane is NaN, which is never near."""

    @classmethod
    def of(cls, points: Floats, homes: Offsets, count: int) -> Cells:
        order, sizes = np.argsort(homes, kind="stable"), np.bincount(homes, minlength=count)
        starts, halves = np.append(0, (-(-sizes // LANES)).cumsum()), halves_of(points)
        items = np.full((starts[-1], LANES), -1, np.int32)
        gaps = LANES * starts[1:] - sizes.cumsum()
        items.ravel()[np.arange(len(order)) + np.append(0, gaps[:-1]).repeat(sizes)] = order
        panels = aligned_zeros(len(items) * (points.shape[1] + 1)).reshape(len(items), -1, LANES)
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
    keys = np.empty((len(queries), 2 * most), np.int64)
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
    points, halves, items, panels = cells.points, cells.halves, cells.items, cells.panels
    askers, sizes = np.empty(len(queries) + 1, np.int64), np.zeros(len(queries), np.int64)
    bounds = np.full(len(queries), np.inf, np.float32)
    group, limits = np.zeros((GROUP, panels.shape[1]), np.float32), np.empty(GROUP, np.float32)
    distances = np.empty(GROUP * LANES, np.float32)
    for cell in visits:
        count = 0
        for row in range(len(queries)):
            askers[count] = row
            count += probed[cell, row]
        for tile in range(cells.starts[cell], cells.starts[cell + 1], TILE):
            for first in range(0, count, GROUP):
                limits[:] = np.nan
                for member in range(min(GROUP, count - first)):
                    query = queries[askers[first + member]]
                    for axis in range(points.shape[1]):
                        group[member, axis] = points[query, axis]
                    group[member, -1] = halves[query]
                    limits[member] = bounds[askers[first + member]]
                for panel in range(tile, min(tile + TILE, cells.starts[cell + 1])):
                    near = compare(group, limits, panels, panel, distances)
                    while near:
                        at = first_bit(near)
                        near &= near - ONE
                        row, item = askers[first + at // LANES], items[panel, at % LANES]
                        keys[row, sizes[row]] = int(distances[at] * scale + 0.5) << shift | item
                        sizes[row] += item != queries[row]
                        if sizes[row] == 2 * most:
                            bound = ((_keep_least(keys, row, 2 * most, most) >> shift) + 1) / scale
                            sizes[row], bounds[row], limits[at // LANES] = most, bound, bound
    for row in range(len(queries)):
        keys[row, sizes[row] :] = EMPTY


@kernel
def _keep_least(keys: Offsets, row: int, size: int, most: int) -> int:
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
