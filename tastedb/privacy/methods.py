"""Which likes to release, under either guarantee."""

from functools import partial

import numpy as np

from tastedb.arrays.dtypes import Array
from tastedb.arrays.matrix import fans_in
from tastedb.privacy import joining, pairs
from tastedb.privacy.grouping import form_groups
from tastedb.privacy.growth import MOST_KNOWN, grow
from tastedb.privacy.sets import Sets, nothing_of, sizes, where
from tastedb.privacy.smoothing import majority_sets
from tastedb.privacy.user_retention import keeping_users

SPARSE_LIKES = 500_000


def anonymous_part(sets: Sets, k: int, known: int | None, smooth: bool = False) -> Sets:
    """A part of each set: identical for k users, or with any `known` items in k of the parts.

    With `smooth`, k users have the same set, of items that most of them hold.
    """
    count = fans_in(sets)
    usable = np.argsort(count, kind="stable")[
        np.count_nonzero(count < (k // 2 + 1 if smooth else k)) :
    ]
    method = partial(_majority, k=k) if smooth else partial(_part, k=k, known=known)
    if known == 1 or not len(usable):
        return where(sets, count[sets.indices] >= k)
    # Numbered without gaps and rarest first, the items take least room, and ties favour the rare.
    part = keeping_users(sets[:, usable].sorted_indices(), k, method)
    return Sets((part.data, usable[part.indices], part.indptr), sets.shape).sorted_indices()


def _part(sets: Sets, k: int, known: int | None) -> Sets:
    if known is None:
        return joining.identical_sets(sets, _groups(sets, k))
    if known == 2:
        return _with_common_pairs(sets, k)
    grouped = joining.contained_sets(sets, _groups(sets, k))
    if known > MOST_KNOWN:
        return grouped
    grouped, afresh = (grow(sets, start, k, known) for start in (grouped, nothing_of(sets)))
    # Groups keep the niches that a recommender needs, so only far smaller losses displace them.
    return afresh if sets.nnz - afresh.nnz < 0.7 * (sets.nnz - grouped.nnz) else grouped


def _majority(sets: Sets, k: int) -> Sets:
    largest_first = np.argsort(-sizes(sets), kind="stable")
    return majority_sets(sets[largest_first], k)[np.argsort(largest_first)]


def _with_common_pairs(sets: Sets, k: int) -> Sets:
    starts = [grow(pairs.propose(sets, k), nothing_of(sets), k, 2)]
    if sets.nnz <= SPARSE_LIKES:  # in a small crowd few pairs are common, and groups can do better
        starts.append(joining.contained_sets(sets, _groups(sets, k)))
    grown = (grow(sets, start, k, 2) for start in starts)
    return max(grown, key=lambda part: part.nnz + np.count_nonzero(sizes(part)))


def _groups(sets: Sets, k: int) -> Array:
    largest_first = np.argsort(-sizes(sets), kind="stable")
    return form_groups(sets[largest_first], k)[np.argsort(largest_first)]
