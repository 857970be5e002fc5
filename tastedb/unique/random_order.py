"""The baseline: a user's items in random order, until they single the user out."""

import numpy as np

from tastedb.arrays.containment import Index, prefix_crowds
from tastedb.arrays.draws import draw_below
from tastedb.arrays.kernels import kernel
from tastedb.unique.batches import FingerprintBatch, Queue


@kernel
def search(index: Index, queue: Queue, batch: FingerprintBatch) -> None:
    """Fills `batch`. Each user's items are shuffled in its unused end, and a prefix is kept."""
    scratch = np.empty(len(index.user_starts), np.int32)
    for at, user in enumerate(queue.users):
        start, first = batch.starts[at], index.user_starts[user]
        order = batch.items[start : start + index.user_starts[user + 1] - first]
        for place in range(len(order)):  # Fisher and Yates's shuffle, inside out
            other = draw_below(queue.seeds[at], place, place + 1)
            order[place] = order[other]
            order[other] = index.user_items[first + place]
        size = prefix_crowds(index, order, batch.prefix_crowds[start:], scratch)
        batch.starts[at + 1] = start + size
