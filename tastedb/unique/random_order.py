"""The baseline: a user's items in random order, until they single the user out.

After two items, the crowd lies among the fans of the rarer one. Filtering those for each user
would cost the square of the number of users, so many who start from one item share a bit matrix.
"""

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from tastedb.arrays.bits import ALL, NONE, ONE, bit, first_bit, keep_members, popcount
from tastedb.arrays.containment import Index, fans_of, items_of, keep_fans, prefix_crowds
from tastedb.arrays.draws import draw_below
from tastedb.arrays.dtypes import Ints, Words
from tastedb.arrays.kernels import borrowed, kernel
from tastedb.unique.batches import FingerprintBatch, Queue
from tastedb.unique.bit_matrix import FEWEST_SHARING, add_rows, bit_matrix, intersect

PROBES_PER_SEARCH = 24
"""So many probes of a bitmap take as long as finding one user in a list."""


class Places(NamedTuple):
    """Finds a user's place among one item's fans."""

    fans: Words
    """A bit for each user."""
    firsts: Ints
    """For each word that has a fan, the place of its first."""


@kernel
def first_items(index: Index, queue: Queue) -> Ints:
    """For each user, the rarer of their first two items."""
    firsts, order = np.empty_like(queue.users), np.empty(len(index.item_starts), np.int32)
    for at, user in enumerate(queue.users):
        count = _shuffle(items_of(index, user), queue.seeds[at], order)
        firsts[at] = min(order[0], order[min(count - 1, 1)])
    return firsts


def search(index: Index, queue: Queue, batch: FingerprintBatch) -> None:
    """Fills `batch`. Each user's items are shuffled in its unused end, and a prefix is kept."""
    items = len(index.item_starts) - 1
    scratch = np.zeros(items, np.int32), np.empty(items, np.uint64)
    _search(index, queue, first_items(index, queue), FEWEST_SHARING, *scratch, batch)


@kernel
def _search(
    index: Index,
    queue: Queue,
    firsts: Ints,
    fewest_sharing: int,
    row_of: Ints,
    fan_bits: Words,
    batch: FingerprintBatch,
) -> None:
    """`row_of` and `fan_bits` are scratch space, as in the greedy search."""
    index, batch = borrowed(index), borrowed(batch)
    scratch, row_items = np.empty(len(index.user_starts), np.int32), np.empty_like(row_of)
    words = len(index.user_starts) // 64 + 1
    first, places = 0, Places(np.zeros(words, np.uint64), np.empty(words, np.int32))
    while first < len(firsts):
        stop, rows = first, 0
        while stop < len(firsts) and firsts[stop] == firsts[first]:
            stop += 1
        for user in queue.users[first : stop if stop - first >= fewest_sharing else first]:
            rows = add_rows(items_of(index, user), firsts[first], row_of, row_items, rows)
        fans = fans_of(index, firsts[first])
        matrix = bit_matrix(index, row_items[:rows], fans, fan_bits)
        for place in range(len(fans) - 1 if rows else -1, -1, -1):
            places.fans[fans[place] >> 6] |= bit(fans[place])
            places.firsts[fans[place] >> 6] = place
        for at in range(first, stop):
            start = batch.starts[at]
            order, crowds = batch.items[start:], batch.prefix_crowds[start:]
            order = order[: _shuffle(items_of(index, queue.users[at]), queue.seeds[at], order)]
            if rows and len(order) > 1 and len(fans) > 1:
                size = _shared_crowds(index, matrix, row_of, places, order, crowds, scratch)
            else:
                size = prefix_crowds(index, order, crowds, scratch)
            batch.starts[at + 1] = start + size
        for item in row_items[:rows]:
            row_of[item] = 0
        for fan in fans[: len(fans) if rows else 0]:
            places.fans[fan >> 6] = NONE
        first = stop


@register_jitable
def _shuffle(items: Ints, seed: np.uint64, order: Ints) -> int:
    """Fisher and Yates's shuffle, inside out, into the start of `order`. Gives its length."""
    for place in range(len(items)):
        other = draw_below(seed, place, place + 1)
        order[place] = order[other]
        order[other] = items[place]
    return len(items)


@register_jitable
def _shared_crowds(
    index: Index,
    matrix: Words,
    row_of: Ints,
    places: Places,
    order: Ints,
    crowds: Ints,
    scratch: Ints,
) -> int:
    """As `prefix_crowds`. The crowd is a row of bits until an item comes that has none."""
    fans, bits = fans_of(index, min(order[0], order[1])), np.full(matrix.shape[1], ALL)
    crowds[0] = len(fans_of(index, order[0]))
    crowds[1], size = intersect(bits, matrix[row_of[max(order[0], order[1])] - 1]), 2
    while size < len(order) and crowds[size - 1] > 1 and row_of[order[size]]:
        crowds[size] = intersect(bits, matrix[row_of[order[size]] - 1])
        size += 1
    if size == len(order) or crowds[size - 1] == 1:
        return size
    others = fans_of(index, order[size])
    if len(others) < PROBES_PER_SEARCH * crowds[size - 1]:
        count = crowds[size] = _keep_marked(others, places, bits, scratch)
        size += 1
    else:
        count = _list_marked(fans, bits, scratch)
    while size < len(order) and count > 1:
        count = crowds[size] = len(keep_fans(index, order[size], scratch[:count], scratch))
        size += 1
    return size


@register_jitable
def _keep_marked(users: Ints, places: Places, bits: Words, kept: Ints) -> int:
    """Lists in `kept` those of `users` who are fans with their bit set, and gives their number."""
    count = 0
    for user in kept[: keep_members(places.fans, users, kept)]:
        place = places.firsts[user >> 6] + popcount(places.fans[user >> 6] & (bit(user) - ONE))
        kept[count] = user
        count += bits[place >> 6] & bit(place) != 0
    return count


@register_jitable
def _list_marked(fans: Ints, bits: Words, kept: Ints) -> int:
    count = 0
    for word in range(len(bits)):
        left = bits[word]
        while left:
            kept[count] = fans[64 * word + first_bit(left)]
            count, left = count + 1, left & (left - ONE)
    return count
