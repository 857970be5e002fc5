"""Users outside a group, who release what they share with one."""

from typing import NamedTuple

import numpy as np

from tastedb.arrays.dtypes import Array
from tastedb.arrays.kernels import kernel
from tastedb.arrays.matrix import Rows, fans_in
from tastedb.privacy.sets import Sets, labelled, ones, rows_of, sizes, where

GROUPS_SCANNED = 200
# A group lasts unless its members would keep this much more by following earlier groups.
FOLLOWING_MARGIN = 1.35


class Listing(NamedTuple):
    """The groups listed so far under each item: `groups[starts[item] : stops[item]]`."""

    starts: Array
    stops: Array
    groups: Array
    size: Array  # per group: the items that it shares
    hits: Array  # per group: scratch, 0 between searches
    met: Array  # scratch: the groups with hits


def shared_by(sets: Sets, group: Array) -> Sets:
    """A row per group, of the items that all its members hold."""
    members = labelled(group, group.max(initial=-1) + 1)
    holders = (members.T.tocsr() @ sets).tocsr()
    return where(holders, holders.data == np.repeat(fans_in(members), sizes(holders)))


def identical_sets(sets: Sets, group: Array) -> Sets:
    """Every group releases what it shares. Who has no group joins the one that it costs least."""
    shared = shared_by(sets, group)
    size, members = sizes(shared), np.bincount(group[group >= 0])
    order = np.argsort(size, kind="stable")
    listing = _listing(shared)
    _enlist(listing, rows_of(shared), order)
    left_out = np.flatnonzero(group < 0)
    joined, common = _closest_of_each(listing, rows_of(sets), left_out, members)
    left_out, common, joined = left_out[joined >= 0], common[joined >= 0], joined[joined >= 0]
    # Two newcomers who each lack something could leave a group with nothing, so one is let in.
    is_let_in = common == size[joined]
    lacking = np.flatnonzero(~is_let_in & (size[joined] - common == 1))
    is_let_in[lacking[np.unique(joined[lacking], return_index=True)[1]]] = True
    group = group.copy()
    group[left_out[is_let_in]] = joined[is_let_in]
    return ones(labelled(group, len(size)) @ shared_by(sets, group))


def contained_sets(sets: Sets, group: Array) -> Sets:
    """The better groups release what they share, and everyone else a part of such a set."""
    shared = shared_by(sets, group)
    count, items, listing = shared.shape[0], rows_of(sets), _listing(shared)
    order = np.argsort(-sizes(shared), kind="stable")
    members = rows_of(labelled(group, count).T)
    followed, no_cost = np.full(len(group), -1), np.zeros(count, np.int64)
    _pick_leaders(listing, items, rows_of(shared), members, order, no_cost, followed)
    followers = np.flatnonzero(followed < 0)
    followed[followers] = _closest_of_each(listing, items, followers, no_cost)[0]
    return ones((labelled(followed, count) @ shared).multiply(sets))


def with_followers(sets: Sets, released: Sets, group: Array) -> Array:
    """`group`, but whoever releases nothing joins a group whose `released` set they hold."""
    size, listing = sizes(released), _listing(released)
    _enlist(listing, rows_of(released), np.argsort(size, kind="stable"))
    left_out = np.flatnonzero(np.append(size, 0)[group] == 0)
    prohibitive = np.full(len(size), sets.shape[1])
    joined, common = _closest_of_each(listing, rows_of(sets), left_out, prohibitive)
    group = group.copy()
    group[left_out] = np.where(common == np.append(size, 0)[joined], joined, -1)
    return group


def _listing(shared: Sets) -> Listing:
    starts, groups = rows_of(shared.T)
    room = np.zeros((2, shared.shape[0] + 1), np.int64)
    return Listing(starts, starts[:-1].copy(), groups, sizes(shared), *room)


@kernel
def _closest_of_each(listing: Listing, items: Rows, users: Array, cost: Array) -> Array:
    """The two results of `_closest` for each of `users`, in the shape (2, users)."""
    found = np.zeros((2, len(users)), np.int64)
    for at in range(len(users)):
        found[0, at], found[1, at] = _closest(listing, items, np.int64(users[at]), cost)
    return found


@kernel
def _closest(listing: Listing, items: Rows, user: np.int64, cost: Array) -> tuple[int, int]:
    """The best listed group, or -1, and at least how many of its items the user holds.

    An item in common earns 1, and one that the user lacks costs `cost[group]`.
    """
    hits, count = listing.hits, 0
    for item in items.values[items.starts[user] : items.starts[user + 1]]:
        start = listing.starts[item]
        for group in listing.groups[start : min(listing.stops[item], start + GROUPS_SCANNED)]:
            listing.met[count] = group
            count += hits[group] == 0
            hits[group] += 1
    best, common, most = -1, 0, -np.inf
    for group in listing.met[:count]:
        gain = hits[group] - cost[group] * (listing.size[group] - hits[group])
        if gain > most:
            best, common, most = group, hits[group], gain
        hits[group] = 0
    return best, common


@kernel
def _enlist(listing: Listing, shared: Rows, groups: Array) -> None:
    """Append each of `groups` to the listing of the items in its row of `shared`."""
    for group in groups:
        for item in shared.values[shared.starts[group] : shared.starts[group + 1]]:
            listing.groups[listing.stops[item]] = group
            listing.stops[item] += 1


@kernel
def _pick_leaders(
    listing: Listing,
    items: Rows,
    shared: Rows,
    members: Rows,
    order: Array,
    no_cost: Array,
    followed: Array,
) -> None:
    """List the groups that are worth keeping, in `order`, and set their members' `followed`."""
    for at, group in enumerate(order):
        own, following = members.values[members.starts[group] : members.starts[group + 1]], 0
        for user in own:
            following += _closest(listing, items, np.int64(user), no_cost)[1]
        if following < FOLLOWING_MARGIN * len(own) * listing.size[group]:
            _enlist(listing, shared, order[at : at + 1])
            for user in own:
                followed[user] = group
