"""Keep users who would be left out because the other fans of their items chose better ones.

Such a user and k - 1 fans of one of their items are cut down to that item, which they can then
release under any guarantee. The others relied on what those fans gave up, so the method runs anew.
"""

from collections.abc import Callable

import numpy as np

from tastedb.arrays.dtypes import Array
from tastedb.arrays.matrix import fans_in
from tastedb.privacy.sets import Sets, sizes, where

LEAST_USERS, AIMED_USERS = 0.95, 0.96
LEAST_LIKES = 0.75
"""The share of the first run's likes that must remain after cutting users down."""
ROUNDS = 6
SMALL_LIKES = 150_000


def keeping_users(sets: Sets, k: int, method: Callable[[Sets], Sets]) -> Sets:
    """What `method` keeps of `sets`, or of less if that serves more of the users."""
    best = part = method(sets)
    least_likes, is_cut = LEAST_LIKES * part.nnz, np.zeros(sets.shape[0], np.bool_)
    for _ in range(ROUNDS if sets.nnz <= SMALL_LIKES else 0):
        if np.mean(sizes(part) > 0) >= LEAST_USERS:
            break
        sole_item = _sole_items(sets, sizes(part), is_cut, k)
        if (sole_item < 0).all():
            break
        is_cut |= sole_item >= 0
        by_like = np.repeat(sole_item, sizes(sets))
        sets = where(sets, (by_like < 0) | (by_like == sets.indices))
        part = method(sets)
        if part.nnz < least_likes:
            break
        best = max(best, part, key=lambda kept: np.count_nonzero(sizes(kept)))
    return best


def _sole_items(sets: Sets, kept: Array, is_cut: Array, k: int) -> Array:
    """For each user, the one item to be cut down to, or -1. The cheapest groups form first."""
    sole_item = np.full(len(kept), -1)
    missing = AIMED_USERS * len(kept) - np.count_nonzero(kept)
    by_item = sets.T.tocsr()

    def members(item: int) -> Array:
        users = by_item.indices[by_item.indptr[item] : by_item.indptr[item + 1]]
        users = users[~is_cut[users] & (sole_item[users] < 0)]
        return users[np.argsort(kept[users], kind="stable")[:k]]

    def price(users: Array) -> float:
        """Likes lost for each user gained."""
        gained = np.count_nonzero(kept[users] == 0)
        return kept[users].sum() / gained if gained and len(users) == k else np.inf

    wanted = np.flatnonzero(fans_in(sets[kept == 0])).tolist()
    for item in sorted(wanted, key=lambda item: price(members(item))):
        if missing > 0 and price(users := members(item)) < np.inf:
            sole_item[users] = item
            missing -= np.count_nonzero(kept[users] == 0)
    return sole_item
