"""Add likes to a release for as long as any two, or any three, of them stay in k sets.

Adding a like never lowers a crowd, so only the new combinations need care. An item can go to
those of its fans whose other released items are, among these fans, in k sets: singly for two
known items, and in pairs as well for three. Whoever fails is removed, until none does.
"""

from typing import NamedTuple

import numpy as np

from tastedb.arrays.dtypes import Array
from tastedb.arrays.kernels import borrowed, kernel
from tastedb.arrays.matrix import Rows
from tastedb.privacy.sets import Sets, from_pairs, most_popular_first, rows_of, sizes

MOST_KNOWN = 3


class Growing(NamedTuple):
    """User u releases `values[starts[u] : stops[u]]`, with room for all their likes."""

    starts: Array
    stops: Array
    values: Array

    @classmethod
    def within(cls, sets: Sets, release: Sets) -> Growing:
        starts = sets.indptr.astype(np.int64)
        growing = cls(starts, starts[:-1] + sizes(release), np.zeros(sets.nnz, np.uint32))
        growing.values[growing.is_used()] = release.indices
        return growing

    def is_used(self) -> Array:
        return np.arange(len(self.values)) < np.repeat(self.stops, np.diff(self.starts))

    def as_sets(self, shape: tuple[int, int]) -> Sets:
        owners = np.repeat(np.arange(shape[0]), self.stops - self.starts[:-1])
        return from_pairs(owners, self.values[self.is_used()], shape)


class Scratch(NamedTuple):
    takers: Array  # the fans who may still get the item
    has_failed: Array  # per user
    counts: Array  # per item
    last_link: Array  # per item: the end of a chain of the takers who release it, or -1
    link_user: Array
    link_before: Array
    chain: Array


def grow(sets: Sets, release: Sets, k: int, known: int) -> Sets:
    """`release`, which must keep the guarantee, with more of the likes in `sets`."""
    users, items = sets.shape
    growing = Growing.within(sets, release)
    scratch = Scratch(
        takers=np.zeros(users, np.uint32),
        has_failed=np.zeros(users, np.bool_),
        counts=np.zeros(items, np.int32),
        last_link=np.full(items, -1, np.int64),
        link_user=np.zeros(sets.nnz, np.uint32),
        link_before=np.zeros(sets.nnz, np.int64),
        chain=np.zeros(users, np.uint32),
    )
    fans_of = rows_of(sets.T)
    for batch in most_popular_first(sets):
        _offer(growing, scratch, fans_of, batch, k, known)
    return growing.as_sets(sets.shape)


@kernel
def _offer(
    release: Growing, scratch: Scratch, fans: Rows, items: Array, k: int, known: int
) -> None:
    """Add each of `items`, in order, to the `release` of as many of its `fans` as is safe."""
    for item in items:
        count = fans.starts[item + 1] - fans.starts[item]
        for at in range(count):
            scratch.takers[at] = fans.values[fans.starts[item] + at]
        while count >= k:
            takers = scratch.takers[:count]
            if not (
                _fail_rare(release, scratch, takers, k)
                or (known == 3 and _fail_rare_pairs(release, scratch, takers, k))
            ):
                _give(release, takers, item)
                break
            count = 0
            for user in takers:
                scratch.takers[count] = user
                count += not scratch.has_failed[user]
                scratch.has_failed[user] = False


@kernel
def _fail_rare(release: Growing, scratch: Scratch, users: Array, k: int) -> bool:
    """Mark those of `users` who release an item that fewer than k of them release."""
    (starts, stops, values), counts = borrowed((release, scratch.counts))
    any_failed = False
    for user in users:
        for item in values[starts[user] : stops[user]]:
            counts[item] += 1
    for user in users:
        for item in values[starts[user] : stops[user]]:
            if counts[item] < k:
                scratch.has_failed[user] = any_failed = True
                break
    for user in users:
        for item in values[starts[user] : stops[user]]:
            counts[item] = 0
    return any_failed


@kernel
def _fail_rare_pairs(release: Growing, scratch: Scratch, users: Array, k: int) -> bool:
    """The same for pairs: `_fail_rare` among the users of each item in turn."""
    starts, stops, values = release
    chain, links, any_failed = scratch.chain, 0, False
    for user in users:
        for item in values[starts[user] : stops[user]]:
            scratch.link_user[links], scratch.link_before[links] = user, scratch.last_link[item]
            scratch.last_link[item] = links
            links += 1
    for user in users:
        for item in values[starts[user] : stops[user]]:
            link, scratch.last_link[item], count = scratch.last_link[item], -1, 0
            while link >= 0:
                chain[count] = scratch.link_user[link]
                count += not scratch.has_failed[chain[count]]
                link = scratch.link_before[link]
            any_failed |= _fail_rare(release, scratch, chain[:count], k)
    return any_failed


@kernel
def _give(release: Growing, users: Array, item: int) -> None:
    """Append `item` to the row of each of `users` who lacks it."""
    starts, stops, values = release
    for user in users:
        at = starts[user]
        while at < stops[user] and values[at] != item:
            at += 1
        values[at] = item
        stops[user] = max(stops[user], at + 1)
