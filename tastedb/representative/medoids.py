"""k-medoids of one user's items, for every k at once.

This is PAM, the best swap each time, with two changes that make it quick. The medoids for k start
from those for k - 1. And the cost of every possible swap stays in a table, which a move corrects
only for the items that it concerns. Distances are whole numbers, so those corrections are exact.

Every row is padded to whole vectors. The padding is further away than any item.
"""

import numpy as np
from numba.extending import register_jitable

from tastedb.arrays.bits import ONE, first_bit
from tastedb.arrays.dtypes import Floats, Ints
from tastedb.arrays.kernels import kernel
from tastedb.arrays.lanes import (
    LANES,
    add_to,
    aligned,
    least_lane,
    load,
    padded,
    scaled_root,
    splat,
    store,
    where,
)
from tastedb.arrays.sorting import sort_into

TOTAL = 2**30
# The rows of the table. Per item: its nearest medoid's slot, and the distances to the nearest two.
HOME, FIRST, SECOND = 0, 1, 2
NEW = 3
"""Added to those three, the rows that have the same after a move."""
WITH_ADDED = 6
"""The summed distance if an item joins the medoids."""
PENALTY = 7
"""Added to a slot, the row of what comes on top of that if the slot's medoid leaves."""


@kernel
def distances_between(points: Floats) -> Ints:
    """Pairwise Euclidean distances, in a unit that keeps the sum of any row under TOTAL."""
    count, width = len(points), padded(len(points))
    distances, squares = aligned(count, width, np.int32), np.zeros(width, np.float32)
    # The products lie at the start of the distances' memory, so the last row is converted first.
    products = distances.view(np.float32).ravel()
    np.dot(points, points.T, products[: count * count].reshape(count, count))
    longest = np.float32(0)
    for item in range(count):
        squares[item] = products[item * count + item]
        longest = max(longest, squares[item])
    scale, zero = splat(0.499 * (TOTAL // count) / np.sqrt(longest)), splat(0.0)
    far, is_padding = splat(TOTAL // count), np.uint64(-1 << (count + LANES - width))
    for item in range(count - 1, -1, -1):
        own, row = splat(squares[item]), item * width
        for at in range(width - LANES, -1, -LANES):
            product = load(products, item * count + at)
            square = max((own + load(squares, at)) - (product + product), zero)
            found = scaled_root(square, scale)
            store(
                distances, row + at, where(is_padding, far, found) if at + LANES > count else found
            )
    return distances


@kernel
def medoid_ladder(distances: Ints, most: int) -> Ints:
    """Row k - 1 starts with k medoids that no swap improves, ascending, for k up to `most`."""
    count, width = distances.shape
    ladder, medoids = np.zeros((most, most), np.int32), np.empty(most, np.int32)
    table = aligned(PENALTY + most, width, np.int32)
    for row in range(len(table)):
        for at in range(0, width, LANES):
            store(table, row * width + at, splat(TOTAL // count if row in (FIRST, SECOND) else 0))
    for item in range(count):
        for at in range(0, width, LANES):
            add_to(table, WITH_ADDED * width + at, load(distances, item * width + at))

    for slot in range(most):
        moved, chosen = slot, _best_addition(table[WITH_ADDED], medoids[:slot])
        while chosen >= 0:
            medoids[moved] = chosen
            if most == 1:
                break
            _reassign(distances, medoids, slot + 1, table)
            moved, chosen = _best_swap(table, slot + 1, table[WITH_ADDED, chosen])
        sort_into(ladder[slot], medoids[: slot + 1])
    return ladder


@register_jitable
def _best_addition(with_added: Ints, medoids: Ints) -> int:
    """The first of the items outside `medoids` that lower the total most."""
    best, lowest = -1, TOTAL + 1
    for item, total in enumerate(with_added):
        if total < lowest and item not in medoids:
            best, lowest = item, total
    return best


@register_jitable
def _best_swap(table: Ints, k: int, total: int) -> tuple[int, int]:
    """The slot and newcomer that lower the total most, or -1 and -1."""
    best, width = -1, table.shape[1]
    with_added = WITH_ADDED * width
    for slot in range(k):
        lowest, penalty = splat(total), (PENALTY + slot) * width
        for at in range(0, width, LANES):
            lowest = min(lowest, load(table, with_added + at) + load(table, penalty + at))
        if lowest < splat(total):
            best, total = slot, least_lane(lowest)
    penalty = (PENALTY + best) * width
    for at in range(0, width if best >= 0 else 0, LANES):
        found = load(table, with_added + at) + load(table, penalty + at) == splat(total)
        if found:
            return best, at + first_bit(found)
    return -1, -1


@register_jitable
def _reassign(distances: Ints, medoids: Ints, k: int, table: Ints) -> None:
    """Find each item's nearest two of the first k `medoids`, and correct the table for changes."""
    count, width = distances.shape
    for at in range(0, width, LANES):
        home = splat(0)
        first = second = splat(TOTAL // count)
        for slot in range(k):
            distance = load(distances, medoids[slot] * width + at)
            home = where(distance < first, splat(slot), home)
            second, first = min(second, max(distance, first)), min(distance, first)
        moves = (home != load(table, HOME * width + at)) | (
            first != load(table, FIRST * width + at)
        )
        stays = (second != load(table, SECOND * width + at)) & ~moves
        store(table, (NEW + HOME) * width + at, home)
        store(table, (NEW + FIRST) * width + at, first)
        store(table, (NEW + SECOND) * width + at, second)
        while moves:
            _correct_for_nearest(distances, at + first_bit(moves), table)
            moves &= moves - ONE
        while stays:
            _correct_for_second(distances, at + first_bit(stays), table)
            stays &= stays - ONE
        store(table, HOME * width + at, home)
        store(table, FIRST * width + at, first)
        store(table, SECOND * width + at, second)


@register_jitable
def _correct_for_nearest(distances: Ints, item: int, table: Ints) -> None:
    width = table.shape[1]
    old_row, row = (
        (PENALTY + table[HOME, item]) * width,
        (PENALTY + table[NEW + HOME, item]) * width,
    )
    old_first, first = splat(table[FIRST, item]), splat(table[NEW + FIRST, item])
    old_second, second = splat(table[SECOND, item]), splat(table[NEW + SECOND, item])
    for at in range(0, width, LANES):
        distance = load(distances, item * width + at)
        before, after = min(distance, old_first), min(distance, first)
        add_to(table, WITH_ADDED * width + at, after - before)
        add_to(table, old_row + at, before - min(distance, old_second))
        add_to(table, row + at, min(distance, second) - after)


@register_jitable
def _correct_for_second(distances: Ints, item: int, table: Ints) -> None:
    width = table.shape[1]
    row = (PENALTY + table[HOME, item]) * width
    old_second, second = splat(table[SECOND, item]), splat(table[NEW + SECOND, item])
    for at in range(0, width, LANES):
        distance = load(distances, item * width + at)
        add_to(table, row + at, min(distance, second) - min(distance, old_second))
