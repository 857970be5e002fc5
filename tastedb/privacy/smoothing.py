"""Smooth k-anonymity (Epasto et al., 2022): a group releases what most of its members hold.

Groups start as those of the truthful release. Then similar users swap groups, by simulated
annealing, so that more likes are held by a majority.
"""

from typing import NamedTuple

import numpy as np

from tastedb.arrays.containment import seek
from tastedb.arrays.draws import draw, draw_below
from tastedb.arrays.dtypes import Array, Floats, Ints
from tastedb.arrays.kernels import borrowed, kernel
from tastedb.arrays.matrix import Rows, fans_in
from tastedb.privacy import joining
from tastedb.privacy.grouping import form_groups
from tastedb.privacy.sets import Sets, labelled, ones, rows_of, where

NEIGHBORS = 24
GROUPS_TRIED = 6
"""For each user in each sweep."""
RARITY = 0.2
"""A like is worth its item's fans to the power of minus this, which favours niche tastes."""
# Temperatures, in likes for a user of one like. They grow with the root of a collection's size.
HOTTEST, COLDEST = 0.8, 0.1
FEWEST_SWEEPS, MOST_SWEEPS = 10, 150


class Groups(NamedTuple):
    members: Array
    """Shape (groups, size)."""
    of_user: Array
    """-1 for a user who is in none."""


def majority_sets(sets: Sets, k: int) -> Sets:
    """Sets that k users or more release alike. Rows must come largest first."""
    # A majority of an odd group takes no more members than that of the even one below it.
    size = min(k | 1, sets.shape[0])
    if size < k:
        return Sets(sets.shape, dtype=np.float32)
    groups, items = _of_equal_size(form_groups(sets, size), size), rows_of(sets)
    neighbors = np.empty((sets.shape[0], NEIGHBORS), np.int32)
    _find_neighbors(items, rows_of(sets.T), max(50_000_000 // sets.nnz, 24), neighbors)
    worth = np.maximum(fans_in(sets), 1) ** -RARITY
    worth = (worth * sets.nnz / (worth @ fans_in(sets))).astype(np.float32)
    sweeps = int(np.clip(12_000_000 // sets.nnz, FEWEST_SWEEPS, MOST_SWEEPS))
    # A short run could not repair what a high temperature breaks up.
    hottest = HOTTEST * (sweeps / MOST_SWEEPS) ** 0.5
    for sweep, temperature in enumerate(np.geomspace(hottest, COLDEST, sweeps)):
        _swap(items, worth, neighbors, groups, temperature, sweep)
    holders = (labelled(groups.of_user, len(groups.members)).T.tocsr() @ sets).tocsr()
    released = where(holders, holders.data > size / 2)
    group = joining.with_followers(sets, released, groups.of_user)
    return ones(labelled(group, len(groups.members)) @ released)


def _of_equal_size(group: Array, size: int) -> Groups:
    """The first `size` members of each group, and the ungrouped users in further such groups."""
    order = np.argsort(group, kind="stable")
    place = np.arange(len(order)) - group[order].searchsorted(group[order])
    whole = np.count_nonzero(group < 0) // size * size
    members = order[place < np.where(group[order] < 0, whole, size)].reshape(-1, size)
    of_user = np.full(len(group), -1)
    of_user[members] = np.arange(len(members))[:, None]
    return Groups(members, of_user)


@kernel
def _find_neighbors(items: Rows, fans: Rows, reach: int, neighbors: Ints) -> None:
    """Fill each user's row of `neighbors` with similar users, or with the user for want of any.

    Only the `reach` fans of an item on either side of the user count. They have similar sizes.
    """
    (items, fans), users = borrowed((items, fans)), len(neighbors)
    hits, met = np.zeros(users, np.int32), np.empty(users + 1, np.uint32)
    scores = np.empty(neighbors.shape[1])
    for user in range(users):
        count = 0
        for item in items.values[items.starts[user] : items.starts[user + 1]]:
            first, stop = fans.starts[item], fans.starts[item + 1]
            own = seek(fans.values, first, stop, user)
            for other in fans.values[max(first, own - reach) : min(stop, own + reach + 1)]:
                met[count] = other
                count += hits[other] == 0
                hits[other] += 1
        scores[:], neighbors[user] = 0, user
        for other in met[:count]:
            score = hits[other] ** 2 / (items.starts[other + 1] - items.starts[other])
            hits[other], at = 0, len(scores) - 1
            if other == user or score <= scores[at]:
                continue
            while at and scores[at - 1] < score:
                scores[at], neighbors[user, at] = scores[at - 1], neighbors[user, at - 1]
                at -= 1
            scores[at], neighbors[user, at] = score, other


@kernel
def _swap(
    items: Rows, worth: Floats, neighbors: Ints, groups: Groups, temperature: float, sweep: int
) -> None:
    """One sweep: each user may change places with a member of a neighbour's group.

    A swap's chance grows with the worth of the likes that it brings under a majority. `worth` is
    per item. Overwrites `groups`.
    """
    items = borrowed(items)
    starts, values = items
    members, group_of = groups
    size, seed = members.shape[1], draw(np.uint64(0), sweep)
    # added[c]: the true likes that one more holder brings to a group that has c.
    added = np.zeros(size + 1, np.float32)
    added[size // 2 :] = 1
    added[size // 2] = size // 2 + 1
    holders = np.zeros(len(worth), np.uint32)
    at_home, owned = np.zeros(len(worth), np.float32), np.zeros(len(worth), np.float32)
    for user in range(len(group_of)):
        home, own = group_of[user], values[starts[user] : starts[user + 1]]
        if home < 0:
            continue
        # at_home: what an item brings if its holder takes this user's place.
        for member in members[home]:
            for item in values[starts[member] : starts[member + 1] * (member != user)]:
                holders[item] += 1
                at_home[item] = added[holders[item]] * worth[item]
        _clear(items, members[home], holders)
        staying = 0.0
        for item in own:
            owned[item] = worth[item]
            staying += at_home[item]
        stream, heat = draw(seed, user), temperature * np.sqrt(len(own))
        best, partner = heat * _gumbel(stream, -1), -1
        for turn in range(GROUPS_TRIED):
            away = group_of[neighbors[user, draw_below(stream, turn, neighbors.shape[1])]]
            if away < 0 or away == home:
                continue
            for member in members[away]:
                for item in values[starts[member] : starts[member + 1]]:
                    holders[item] += 1
            arriving = -staying
            for item in own:
                arriving += added[holders[item]] * worth[item]
            for member in members[away]:
                gain = arriving
                for item in values[starts[member] : starts[member + 1]]:
                    lost = added[np.uint32(holders[item] - 1)]
                    gain += at_home[item] - lost * worth[item]
                    gain += owned[item] * (lost - added[holders[item]])
                if gain > best - 6 * heat:  # noise beyond that is too rare to be worth drawing
                    gain += heat * _gumbel(stream, GROUPS_TRIED + member)
                    if gain > best:
                        best, partner = gain, member
            _clear(items, members[away], holders)
        _clear(items, members[home], at_home)
        for item in own:
            owned[item] = 0
        if partner >= 0:
            away = group_of[partner]
            for place in range(size):
                if members[home, place] == user:
                    members[home, place] = partner
                if members[away, place] == partner:
                    members[away, place] = user
            group_of[user], group_of[partner] = away, home


@kernel(inline="always")
def _clear(items: Rows, users: Array, per_item: Array) -> None:
    for user in users:
        for item in items.values[items.starts[user] : items.starts[user + 1]]:
            per_item[item] = 0


@kernel
def _gumbel(seed: np.uint64, position: int) -> float:
    """Noise that makes the largest of some gains a draw from their softmax."""
    return -np.log(-np.log((draw_below(seed, position, 1 << 50) + 0.5) / (1 << 50)))
