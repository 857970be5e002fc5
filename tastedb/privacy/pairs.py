"""Choose likes such that few of a user's pairs of items are in fewer than k sets.

Item by item, each fan decides anew whether to release it. A like earns 1, and pays a price for
each rare pair that it would make. The price starts low and rises over the rounds, so the users
drift toward the pairs that others keep. The outcome is a proposal: it guarantees nothing yet.
"""

import numpy as np

from tastedb.arrays.bits import prefetch
from tastedb.arrays.dtypes import Array
from tastedb.arrays.kernels import borrowed, kernel
from tastedb.arrays.matrix import Rows
from tastedb.privacy.growth import Growing
from tastedb.privacy.sets import Sets, most_popular_first, nothing_of, rows_of

FIRST_PRICE, LAST_PRICE = 0.02, 1.2
# The share of the price that a like earns back for each pair of which it is the k-th holder.
REWARD = 0.2


def propose(sets: Sets, k: int) -> Sets:
    chosen = Growing.within(sets, nothing_of(sets))
    fans, batches = rows_of(sets.T), most_popular_first(sets)
    is_chosen = np.zeros(sets.nnz, np.bool_)
    together = np.zeros(sets.shape[1], np.int32)
    rounds = int(np.clip(20_000_000 // (sets.nnz + 1), 8, 40))
    for price in np.geomspace(FIRST_PRICE, LAST_PRICE, rounds):
        for items in batches:
            _decide(chosen, fans, is_chosen, together, items, k, price)
    return chosen.as_sets(sets.shape)


@kernel
def _decide(
    chosen: Growing,
    fans: Rows,
    is_chosen: Array,
    together: Array,
    items: Array,
    k: int,
    price: float,
) -> None:
    """Let each fan of each of `items` decide anew. Overwrites `chosen` and `is_chosen`.

    `is_chosen` has a flag for each entry of `fans`. `together`, which starts and ends as zeros,
    counts for each item the users who have chosen it along with the item being decided.
    """
    chosen, together = borrowed((chosen, together))
    starts, stops, values = chosen
    last = len(fans.values) - 1
    for item in items:
        likes = range(fans.starts[item], fans.starts[item + 1])
        for like in likes:
            if is_chosen[like]:
                _count(chosen, fans.values[like], together, 1)
        for like in likes:
            prefetch(starts, fans.values[min(like + 8, last)])
            prefetch(stops, fans.values[min(like + 8, last)])
            prefetch(values, starts[fans.values[min(like + 4, last)]])
            user, had = fans.values[like], is_chosen[like]
            rare, completed, place = 0, 0, 0
            for at in range(starts[user], stops[user]):
                others = together[values[at]] - had
                rare += others < k - 1
                completed += others == k - 1
                if values[at] == item:
                    place = at
            if not had:
                rare += together[item] < k - 1
                completed += together[item] == k - 1
            is_chosen[like] = price * (rare - REWARD * completed) < 1
            if had and not is_chosen[like]:
                _count(chosen, user, together, -1)
                stops[user] -= 1
                values[place] = values[stops[user]]
            elif is_chosen[like] and not had:
                values[stops[user]] = item
                stops[user] += 1
                _count(chosen, user, together, 1)
        for like in likes:
            if is_chosen[like]:
                _count(chosen, fans.values[like], together, -1)


@kernel
def _count(chosen: Growing, user: int, together: Array, change: int) -> None:
    for item in chosen.values[chosen.starts[user] : chosen.stops[user]]:
        together[item] += change
