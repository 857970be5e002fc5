"""The baseline: a user's items in random order, until they single the user out."""

import numpy as np
from numpy.typing import NDArray

from tastedb.arrays.containment import Index, prefix_crowds
from tastedb.arrays.draws import draw_below
from tastedb.arrays.dtypes import Ints
from tastedb.arrays.kernels import kernel
from tastedb.unique.trails import Trails


@kernel
def search(index: Index, users: Ints, seeds: NDArray[np.uint64], trails: Trails) -> None:
    """For identifiable users."""
    scratch = np.empty(len(index.user_starts), np.int32)
    for at, user in enumerate(users):
        start, first = trails.starts[at], index.user_starts[user]
        order = trails.items[start : start + index.user_starts[user + 1] - first]
        for place in range(len(order)):  # Fisher and Yates's shuffle, inside out
            other = draw_below(seeds[at], place, place + 1)
            order[place] = order[other]
            order[other] = index.user_items[first + place]
        trails.starts[at + 1] = start + prefix_crowds(index, order, trails.crowds[start:], scratch)
