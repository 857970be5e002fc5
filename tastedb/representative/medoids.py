"""k-medoids of one user's items, for every k at once.

This is PAM, the best swap each time, with two changes that make it quick. The medoids for k start
from those for k - 1. And the cost of every possible swap stays in a table, which a move corrects
only for the items that it concerns. Distances are whole numbers, so those corrections are exact.
"""

import numpy as np

from tastedb.arrays.dtypes import Floats, Ints
from tastedb.arrays.kernels import kernel

TOTAL = 2**30


@kernel
def distances_between(points: Floats) -> Ints:
    """Pairwise Euclidean distances, in a unit that keeps the sum of any row under TOTAL."""
    count = len(points)
    products = np.dot(points, points.T)
    squares = np.empty(count, np.float32)
    longest = np.float32(0)
    for a in range(count):
        squares[a] = products[a, a]
        longest = max(longest, squares[a])
    scale = np.float32(0.499 * (TOTAL // count) / np.sqrt(longest))
    distances = np.empty((count, count), np.int32)
    _fill(distances, products, squares, scale)
    return distances


# numba only takes square roots side by side when it may assume that none is NaN.
@kernel(fastmath={"nnan", "nsz"})
def _fill(distances: Ints, products: Floats, squares: Floats, scale: np.float32) -> None:
    for a in range(len(squares)):
        own = squares[a]
        for b in range(len(squares)):
            square = (own + squares[b]) - (products[a, b] + products[a, b])
            distances[a, b] = np.int32(np.sqrt(max(square, np.float32(0))) * scale)


@kernel
def medoid_ladder(distances: Ints, most: int) -> Ints:
    """Row k - 1 starts with k medoids that no swap improves, ascending, for k up to `most`."""
    count = len(distances)
    far = TOTAL // count
    ladder = np.zeros((most, most), np.int32)
    medoids = np.empty(most, np.int32)
    is_medoid = np.zeros(count, np.int32)
    # Per item: the slot of its nearest medoid, and the distances to its nearest two.
    state = np.zeros((3, count), np.int32)
    # with_added[c] is the summed distance if c joins; penalty[s, c] comes on top if slot s leaves.
    with_added = np.zeros(count, np.int32)
    penalty = np.zeros((most, count), np.int32)
    for item in range(count):
        state[1, item] = state[2, item] = far
        for other in range(count):
            with_added[other] += distances[item, other]

    for slot in range(most):
        chosen = -1
        for item in range(count):
            if not is_medoid[item] and (chosen < 0 or with_added[item] < with_added[chosen]):
                chosen = item
        moved = slot
        while chosen >= 0:
            medoids[moved] = chosen
            is_medoid[chosen] = True
            if most == 1:
                break
            _reassign(distances, medoids[: slot + 1], far, state, with_added, penalty)
            moved, chosen = _best_swap(with_added, penalty[: slot + 1], with_added[chosen])
            if chosen >= 0:
                is_medoid[medoids[moved]] = False
        place = 0
        for item in range(count):
            if is_medoid[item]:
                ladder[slot, place] = item
                place += 1
    return ladder


@kernel
def _best_swap(with_added: Ints, penalty: Ints, total: int) -> tuple[int, int]:
    """The slot and newcomer that lower the total most, or -1 and -1."""
    best = -1
    for slot in range(len(penalty)):
        lowest = np.int32(total)
        for item in range(len(with_added)):
            lowest = min(lowest, np.int32(with_added[item] + penalty[slot, item]))
        if lowest < total:
            best, total = slot, int(lowest)
    if best >= 0:
        for item in range(len(with_added)):
            if with_added[item] + penalty[best, item] == total:
                return best, item
    return -1, -1


@kernel
def _reassign(
    distances: Ints, medoids: Ints, far: int, state: Ints, with_added: Ints, penalty: Ints
) -> None:
    """Find each item's nearest two medoids, and correct the tables where those changed."""
    count = len(distances)
    home = np.zeros(count, np.int32)
    first = np.empty(count, np.int32)
    second = np.empty(count, np.int32)
    for item in range(count):
        first[item] = second[item] = far
    for slot in range(len(medoids)):
        medoid = medoids[slot]
        for item in range(count):
            distance, nearest = distances[medoid, item], first[item]
            home[item] = np.int32(slot) if distance < nearest else home[item]
            second[item] = min(second[item], max(distance, nearest))
            first[item] = min(distance, nearest)

    for item in range(count):
        old_home, old_first, old_second = state[0, item], state[1, item], state[2, item]
        new_home, new_first, new_second = home[item], first[item], second[item]
        if old_home == new_home and old_first == new_first:
            if old_second != new_second:
                for other in range(count):
                    distance = distances[item, other]
                    penalty[new_home, other] += min(distance, new_second) - min(
                        distance, old_second
                    )
        else:
            for other in range(count):
                distance = distances[item, other]
                with_added[other] -= min(distance, old_first)
                penalty[old_home, other] -= min(distance, old_second) - min(distance, old_first)
            for other in range(count):
                distance = distances[item, other]
                with_added[other] += min(distance, new_first)
                penalty[new_home, other] += min(distance, new_second) - min(distance, new_first)
        state[0, item], state[1, item], state[2, item] = new_home, new_first, new_second
