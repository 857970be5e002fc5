"""Groups of k users who have much in common, the best groups first.

A threshold falls step by step. At each step every ungrouped user who may reach it, the seed, looks
for the k - 1 ungrouped users with whom they share most. The group forms if the worth of its shared
items reaches the threshold.
"""

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from tastedb.arrays.bits import NONE, bit, keep_members, prefetch_span
from tastedb.arrays.dtypes import Array
from tastedb.arrays.kernels import borrowed, kernel
from tastedb.arrays.matrix import Rows
from tastedb.arrays.selection import largest_places
from tastedb.arrays.sorting import sort_into
from tastedb.privacy.sets import Sets, rows_of, sizes


class Effort(NamedTuple):
    threshold_step: float
    fans_scanned: int  # free fans per item; those with the largest collections stand first
    candidates: int  # beyond four for each member of a group
    partners_tried: int  # in the search for one group, over all its fresh starts


THOROUGH, QUICK = Effort(0.98, 600, 108, 96), Effort(0.9, 100, 28, 16)
THOROUGH_LIKES = 150_000
STALE = -1


class Pool(NamedTuple):
    """Who is still free, and what each item is worth."""

    items: Rows
    fans: Rows
    first_fan: Array  # per item: all fans before this place in `fans.values` are taken
    free_end: Array  # per item: the end of its first free fans, or STALE
    releases: Array  # per item: the groups that release it
    group: Array  # per user: -1 while free
    best_worth: Array  # per user: the worth of their best group when last looked for


class Search(NamedTuple):
    """Scratch arrays for one seed's search. A place is a position among the seed's items."""

    effort: Effort
    hits: Array  # per user
    met: Array  # the users with hits
    met_hits: Array  # beside `met`
    is_own: Array  # a bit per item: whether the seed holds it
    place: Array  # per item of the seed's
    candidates: Array
    shared: Rows  # per candidate: places
    holders: Array  # per place
    worth: Array  # per place
    left: Array  # per place: its worth while all partners so far hold it
    ceiling: Array  # per candidate: an upper bound on the worth that they share
    trial: Array  # k - 1 positions in `candidates`
    partners: Array  # the best trial so far


def form_groups(sets: Sets, k: int) -> Array:
    """Each user's group, numbered as they formed, or -1. Rows must come largest first."""
    users, items = sets.shape
    size, fans = sizes(sets), rows_of(sets.T)
    pool = Pool(
        rows_of(sets),
        fans,
        first_fan=fans.starts[:-1].copy(),
        free_end=np.full(items, STALE),
        releases=np.zeros(items),
        group=np.full(users, -1),
        best_worth=2.0 * size,
    )
    effort = THOROUGH if sets.nnz <= THOROUGH_LIKES else QUICK
    width, longest = min(users, effort.candidates + 4 * k), size.max(initial=0)
    search = Search(
        effort,
        hits=np.zeros(users, np.int32),
        met=np.zeros(users, np.uint32),
        met_hits=np.zeros(users, np.int32),
        is_own=np.zeros(items // 64 + 1, np.uint64),
        place=np.zeros(items, np.uint32),
        candidates=np.zeros(width, np.int32),
        shared=Rows(np.zeros(width + 1, np.int64), np.zeros(size[:width].sum(), np.uint32)),
        holders=np.zeros(longest, np.int64),
        worth=np.zeros(longest),
        left=np.zeros(longest),
        ceiling=np.zeros(width),
        trial=np.zeros(k - 1, np.int32),
        partners=np.zeros(k - 1, np.int32),
    )
    groups, threshold = 0, np.inf
    while (best := pool.best_worth[pool.group < 0].max(initial=0)) > 0:
        threshold = min(threshold, best) * effort.threshold_step
        seeds = np.flatnonzero((pool.group < 0) & (pool.best_worth >= threshold))
        groups = _form_from_seeds(pool, search, seeds[::-1].copy(), threshold, groups)
    return pool.group


@kernel
def _form_from_seeds(
    pool: Pool, search: Search, seeds: Array, threshold: float, groups: int
) -> int:
    """Try each seed in order, and give the new number of groups. Overwrites `pool` and `search`."""
    pool, search = borrowed((pool, search))
    for seed in seeds:
        if pool.group[seed] >= 0:
            continue
        own = pool.items.values[pool.items.starts[seed] : pool.items.starts[seed + 1]]
        count = _shortlist(search, _count_hits(pool, search, seed, own))
        _list_shared(pool, search, own, count)
        pool.best_worth[seed] = _choose_partners(search, len(own), count)
        if pool.best_worth[seed] < threshold:
            continue
        _add_group(pool, search, own, count, groups)
        _take(pool, seed, groups)
        groups += 1
    return groups


@kernel
def _add_group(pool: Pool, search: Search, own: Array, count: int, group: int) -> None:
    """Put the partners in `group`, and any other candidate who holds exactly what they share."""
    starts, shared = search.shared
    holders, everyone = search.holders, len(search.partners)
    for place in range(len(own)):
        holders[place] = 0
    size = 0
    for partner in search.partners:
        _take(pool, search.candidates[partner], group)
        for place in shared[starts[partner] : starts[partner + 1]]:
            holders[place] += 1
            size += holders[place] == everyone
            pool.releases[own[place]] += holders[place] == everyone
    for candidate in range(count):
        user, common = search.candidates[candidate], 0
        if pool.items.starts[user + 1] - pool.items.starts[user] == size:
            for place in shared[starts[candidate] : starts[candidate + 1]]:
                common += holders[place] == everyone
            if common == size:
                _take(pool, user, group)


@register_jitable
def _take(pool: Pool, user: int, group: int) -> None:
    """Fans ascend, so an item's first free fans include the user unless they end before them."""
    pool.group[user] = group
    for item in pool.items.values[pool.items.starts[user] : pool.items.starts[user + 1]]:
        if pool.free_end[item] != STALE and user <= pool.fans.values[pool.free_end[item] - 1]:
            pool.free_end[item] = STALE


@kernel
def _count_hits(pool: Pool, search: Search, seed: int, own: Array) -> int:
    """Count in `hits` how often each free user is among the first fans of the seed's items.

    Lists those users in `met`, and gives their number.
    """
    fans, hits, met = pool.fans.values, search.hits, search.met
    count, hits[seed] = np.uint64(0), 1  # so that the seed is not listed
    for at, item in enumerate(own):
        coming = own[min(at + 2, len(own) - 1)]
        prefetch_span(fans, pool.first_fan[coming], pool.free_end[coming])
        if pool.free_end[item] == STALE:
            _find_free_fans(pool, item, search.effort.fans_scanned + len(search.partners))
        first, stop = pool.first_fan[item], pool.free_end[item]
        if stop - first > len(search.partners):
            for fan in range(np.uint64(first), np.uint64(stop)):
                user = met[count] = fans[fan]
                count += np.uint64(hits[user] == 0)
                hits[user] += 1
    hits[seed] = 0
    return np.int64(count)  # type: ignore[return-value]


@register_jitable
def _find_free_fans(pool: Pool, item: int, wanted: int) -> None:
    """Move the item's first free fans together, so that a grouped one is never scanned again."""
    fans, group = pool.fans.values, pool.group
    first = stop = pool.first_fan[item]
    while stop < pool.fans.starts[item + 1] and wanted:
        wanted -= group[fans[np.uint64(stop)]] < 0
        stop += 1
    to = stop
    for at in range(stop - 1, first - 1, -1):
        user = fans[np.uint64(to - 1)] = fans[np.uint64(at)]
        to -= group[user] < 0
    pool.first_fan[item], pool.free_end[item] = to, stop


@kernel
def _shortlist(search: Search, met: int) -> int:
    """Make the users with the most hits the candidates, most first, and clear `hits`."""
    hits, candidates = search.met_hits[:met], search.candidates
    for at, user in enumerate(search.met[:met]):
        hits[at], search.hits[user] = search.hits[user], 0
    count = largest_places(hits, len(candidates), candidates)
    order = np.empty(count, np.int64)
    for rank in range(count):  # one key sorts by hits, falling, and then by place in `met`
        order[rank] = candidates[rank] - (np.int64(hits[candidates[rank]]) << 32)
    sort_into(order, order)
    for rank in range(count):
        candidates[rank] = search.met[order[rank] & 0xFFFFFFFF]
    return count


@kernel
def _list_shared(pool: Pool, search: Search, own: Array, count: int) -> None:
    """Fill `shared`, and `worth`: 0 for a place that too few candidates hold."""
    (starts, items), shared, holders = pool.items, search.shared.values, search.holders
    for place, item in enumerate(own):
        search.place[item], holders[place] = place, 0
        search.is_own[item >> 6] |= bit(item)
    end = 0
    for candidate in range(count):
        user, coming = (
            search.candidates[candidate],
            search.candidates[min(candidate + 1, count - 1)],
        )
        prefetch_span(items, starts[coming], starts[coming + 1])
        end += keep_members(search.is_own, items[starts[user] : starts[user + 1]], shared[end:])
        search.shared.starts[candidate + 1] = end
    for at in range(end):
        shared[at] = search.place[shared[at]]
        holders[shared[at]] += 1
    for place in range(len(own)):
        search.is_own[own[place] >> 6] = NONE
        # An item's first releases teach a recommender most, so they count up to double.
        worth = 1 + 1 / np.sqrt(1 + pool.releases[own[place]])
        search.worth[place] = worth if holders[place] >= len(search.partners) else 0.0


@kernel
def _choose_partners(search: Search, places: int, count: int) -> float:
    """Put the best candidates found into `partners`, and give the worth of what all share."""
    starts, shared = search.shared
    left, ceiling, trial = search.left, search.ceiling, search.trial
    best = 0.0
    for first in range(min(count, max(1, search.effort.partners_tried // len(trial)))):
        worth = 0.0
        for place in range(places):
            left[place] = search.worth[place]
            worth += left[place]
        for candidate in range(count):
            ceiling[candidate] = min(worth, 2.0 * (starts[candidate + 1] - starts[candidate]))
        for step in range(len(trial)):
            pick, most = -1, best
            for candidate in range(0 if step else first, count):
                if min(ceiling[candidate], worth) > most:
                    total = 0.0
                    for at in range(starts[candidate], starts[candidate + 1]):
                        total += left[shared[at]]
                    ceiling[candidate] = total
                    if total > most:
                        pick, most = candidate, total
                        if step == 0:
                            break
            worth = most
            if pick < 0:
                break
            trial[step], ceiling[pick] = pick, 0.0
            at = starts[pick]
            for place in range(places):
                if at < starts[pick + 1] and shared[at] == place:
                    at += 1
                else:
                    left[place] = 0.0
        if pick >= 0:
            best = worth
            for step in range(len(trial)):
                search.partners[step] = trial[step]
    return best
