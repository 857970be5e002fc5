"""Who holds all of these items?

The answer starts as the fans of one item, and each further item filters it. Popular items have a
bitmap over all users, so that filtering by them costs one probe a user.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from tastedb.arrays import matrix
from tastedb.arrays.bits import ONE, bit, keep_members
from tastedb.arrays.dtypes import Ints, Offsets, Words
from tastedb.arrays.kernels import kernel
from tastedb.arrays.matrix import Matrix
from tastedb.pipeline.executors import ONE_THREAD, Threads
from tastedb.pipeline.job import Job

BITMAP_BYTES = 400_000_000
SPARSEST_BITMAP = 1024
"""An item that fewer than one in this many users hold is quicker to search in its list."""
SEARCHES_AT_ONCE = 32


class Index(NamedTuple):
    """`Matrix`, and a bitmap of fans for each item from `first_mapped` on."""

    user_starts: Offsets
    user_items: Ints
    item_starts: Offsets
    item_users: Ints
    bitmaps: Words
    first_mapped: int


def of_scope(job: Job) -> Index:
    room = int(job.memory / 10) if job.memory else BITMAP_BYTES
    return job.shared(Index, lambda: index_of(matrix.of_scope(job), room, Threads(job.threads)))


def index_of(
    held: Matrix, bitmap_bytes: int = BITMAP_BYTES, threads: Threads = ONE_THREAD
) -> Index:
    """Quickest when items are numbered by their fans, ascending."""
    users, fans = len(held.user_starts) - 1, np.diff(held.item_starts)
    words = users // 64 + 1
    mapped = min(int((fans * SPARSEST_BITMAP >= users).sum()), bitmap_bytes // (8 * words))
    index = Index(*held, np.zeros((mapped, words), np.uint64), len(fans) - mapped)
    threads.map(partial(_fill_bitmaps, index), mapped, max(256, mapped // 16))
    return index


@kernel
def _fill_bitmaps(index: Index, first: int, stop: int) -> None:
    for row in range(first, stop):
        for user in fans_of(index, index.first_mapped + row):
            index.bitmaps[row, user >> 6] |= bit(user)


@register_jitable
def fans_of(index: Index, item: int) -> Ints:
    return index.item_users[index.item_starts[item] : index.item_starts[item + 1]]


@register_jitable
def items_of(index: Index, user: int) -> Ints:
    return index.user_items[index.user_starts[user] : index.user_starts[user + 1]]


@register_jitable
def seek(ascending: Ints, start: int, stop: int, value: int) -> int:
    """The first place from `start` to `stop` that is not below `value`."""
    while start < stop:
        middle = (start + stop) >> 1
        is_below = ascending[np.uint64(middle)] < value
        start = middle + 1 if is_below else start
        stop = stop if is_below else middle
    return start


@register_jitable
def holds(index: Index, user: int, item: int) -> bool:
    if item >= index.first_mapped:
        return index.bitmaps[item - index.first_mapped, user >> 6] & bit(user) != 0
    stop = index.item_starts[item + 1]
    at = seek(index.item_users, index.item_starts[item], stop, user)
    return at < stop and index.item_users[at] == user


@register_jitable
def keep_fans(index: Index, item: int, users: Ints, kept: Ints) -> Ints:
    """Those of the ascending `users` who hold `item`, written to `kept`, which may be `users`."""
    if item >= index.first_mapped:
        return kept[: keep_members(index.bitmaps[item - index.first_mapped], users, kept)]
    start, stop = index.item_starts[item], index.item_starts[item + 1]
    return kept[: keep_listed(index.item_users, start, stop, users, kept)]


@register_jitable
def keep_listed(listed: Ints, at: int, stop: int, values: Ints, kept: Ints) -> np.uint64:
    """As `keep_fans`, for those in the ascending `listed[at:stop]`. Gives their number."""
    count = np.uint64(0)
    if len(values) > 2:
        at = seek(listed, at, stop, values[0])
        stop = seek(listed, at, stop, values[-1] + 1)
    if stop - at < 4 * len(values):
        # A merge that steps by arithmetic, as its branches could not be predicted.
        ours, theirs, end = np.uint64(0), np.uint64(at), np.uint64(stop)
        while ours < np.uint64(len(values)) and theirs < end:
            value, other = values[ours], listed[theirs]
            if value == other:
                kept[count] = value
                count += ONE
            ours += np.uint64(value <= other)
            theirs += np.uint64(other <= value)
        return count
    # Several binary searches advance together, so that their reads of memory overlap.
    places = np.empty(min(len(values), SEARCHES_AT_ONCE), np.uint64)
    for first in range(0, len(values), SEARCHES_AT_ONCE):
        sought = values[first : first + SEARCHES_AT_ONCE]
        places[:] = at
        size = np.uint64(seek(listed, at, stop, sought[-1] + 1) - at)
        after = at + int(np.int64(size))
        while size > ONE:
            half = size >> ONE
            for lane in range(len(sought)):
                is_later = listed[places[lane] + half] <= sought[lane]
                places[lane] += half * np.uint64(is_later)
            size -= half
        for lane in range(len(sought) if size else 0):
            value = kept[count] = sought[lane]
            count += np.uint64(listed[places[lane]] == value)
        at = after
    return count


@register_jitable
def prefix_crowds(index: Index, items: Ints, crowds: Ints, scratch: Ints) -> int:
    """Write the crowd of each prefix of `items`, up to the first that is 1, and count those.

    `scratch` has room for every user.
    """
    crowd = fans_of(index, items[0])
    for at in range(len(items)):
        if at == 1 and items[1] < items[0]:
            crowd = keep_fans(index, items[0], fans_of(index, items[1]), scratch)
        elif at:
            crowd = keep_fans(index, items[at], crowd, scratch)
        crowds[at] = len(crowd)
        if len(crowd) <= 1:
            return at + 1
    return len(items)


@kernel
def crowds_of(index: Index, starts: Offsets, items: Ints) -> Ints:
    """The crowd of each set `items[starts[i]:starts[i + 1]]`. Rarest first is quickest."""
    user_count = len(index.user_starts) - 1
    crowds, scratch = np.empty(len(starts) - 1, np.int32), np.empty(user_count, np.int32)
    for row in range(len(crowds)):
        crowds[row] = user_count
        if starts[row] < starts[row + 1]:
            crowd = fans_of(index, items[starts[row]])
            for item in items[starts[row] + 1 : starts[row + 1]]:
                crowd = keep_fans(index, item, crowd, scratch)
            crowds[row] = len(crowd)
    return crowds
