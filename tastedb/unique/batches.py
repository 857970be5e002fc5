"""What a unique method's kernel takes and fills, and how it is run over many users.

The kernel is `search(index, queue, batch)`. For each user of the queue in turn, it appends their
fingerprint to the batch and sets the next of `batch.starts`.
"""

import pkgutil
from functools import partial
from typing import NamedTuple

import numpy as np

from tastedb.arrays.containment import Index
from tastedb.arrays.dtypes import Flags, Ints, Offsets, Spread, Words
from tastedb.domain.methods import UniqueMethod

TASKS = 128
FEWEST_USERS_PER_TASK = 256


class Queue(NamedTuple):
    """Users to search for, as `order_of` has them. Except for greedy, all are identifiable."""

    users: Ints
    seeds: Words
    greedy_sizes: Ints


class FingerprintBatch(NamedTuple):
    """The fingerprint of the queue's user i is `items[starts[i] : starts[i + 1]]`."""

    starts: Offsets
    items: Ints
    prefix_crowds: Ints
    """Beside each item, the crowd of the fingerprint's items up to that one."""
    crowd: Ints
    """For each user, the crowd of their whole collection. It starts as 1."""
    is_proven: Flags
    """For each user, whether no fingerprint is smaller. It starts as false."""


def order_of(method: UniqueMethod, index: Index, queue: Queue) -> Offsets:
    """The order that brings together the users whose searches start from the same item's fans."""
    if method.first_items:
        items = pkgutil.resolve_name(method.first_items)(index, queue)
    else:
        items = index.user_items[index.user_starts[queue.users]]
    return (items.astype(np.int64) << 32 | queue.users).argsort()


def search(kernel: str, index: Index, queue: Queue, spread: Spread) -> FingerprintBatch:
    """Run the kernel `module:function` over the whole queue."""
    count, task = len(queue.users), partial(_search_part, kernel, index, queue)
    parts = spread(task, count, max(FEWEST_USERS_PER_TASK, -(-count // TASKS))) or [task(0, 0)]
    sizes, items, prefix_crowds, crowd, is_proven = map(np.concatenate, zip(*parts, strict=True))
    return FingerprintBatch(np.append(0, sizes.cumsum()), items, prefix_crowds, crowd, is_proven)


def _search_part(
    kernel: str, index: Index, queue: Queue, first: int, stop: int
) -> tuple[Offsets, Ints, Ints, Ints, Flags]:
    part = Queue._make(column[first:stop] for column in queue)
    room = (index.user_starts[part.users + 1] - index.user_starts[part.users]).sum()
    batch = FingerprintBatch(
        np.zeros(stop - first + 1, np.int64),
        np.empty(room, np.int32),
        np.empty(room, np.int32),
        np.ones(stop - first, np.int32),
        np.zeros(stop - first, np.bool_),
    )
    pkgutil.resolve_name(kernel)(index, part, batch)
    items, crowds = (filled[: batch.starts[-1]].copy() for filled in batch[1:3])
    return np.diff(batch.starts), items, crowds, batch.crowd, batch.is_proven
