"""A smallest fingerprint, by branch and bound.

Against each rival, a fingerprint needs an item that the rival lacks: it is a hitting set. Few
rivals matter, so the search starts knowing none. Whenever its items defeat all known rivals, it
asks the index for one who holds them; if there is none, they are a fingerprint.

Sets of items here are bitsets over the places in the user's own collection.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

from tastedb.arrays.bits import ALL, NONE, bit, lowest, popcount
from tastedb.arrays.containment import (
    Index,
    fans_of,
    items_of,
    keep_fans,
    keep_listed,
    prefix_crowds,
    seek,
)
from tastedb.arrays.dtypes import Ints, Offsets, Words
from tastedb.arrays.kernels import borrowed, kernel
from tastedb.arrays.sorting import sort_into
from tastedb.unique.batches import FingerprintBatch, Queue

BUDGET = 50_000_000
"""Words read and probes made for one user, after which the best found so far is kept."""
RIVAL_WORDS = 1 << 21
"""Room for the known rivals of one user. Running out of it ends the search too."""
LARGEST_BLOCK = 256


class Rivals(NamedTuple):
    lacks: Words
    """For each known rival, the user's items that they do not hold."""
    order: Ints
    standing: Offsets
    """The first `standing[depth]` rivals of `order` hold all the items chosen up to that depth."""
    numbers: Ints
    sets: Words
    """This and `numbers` are the search's scratch space."""


@register_jitable
def no_rivals(room: Words, order: Ints, held: int, size: int) -> Rivals:
    """To shrink a fingerprint of `size` for a user who holds `held` items.

    `room` and `order` are scratch space, with RIVAL_WORDS places each.
    """
    words = held // 64 + 1
    lacks = room[: len(room) // words * words].reshape(-1, words)
    numbers = np.empty(LARGEST_BLOCK + held + size, np.int32)
    sets = np.empty((2, size, words), np.uint64)
    return Rivals(lacks, order, np.zeros(size, np.int64), numbers, sets)


def search(index: Index, queue: Queue, batch: FingerprintBatch) -> None:
    """Fills `batch`, with `is_proven`, for users who have no item of their own.

    A fingerprint stays empty unless it is smaller than the greedy one.
    """
    room, order = np.empty(RIVAL_WORDS, np.uint64), np.empty(RIVAL_WORDS, np.int32)
    _search(index, queue.users, queue.greedy_sizes, BUDGET, room, order, batch)


@kernel
def _search(
    index: Index,
    users: Ints,
    sizes: Ints,
    budget: int,
    room: Words,
    order: Ints,
    batch: FingerprintBatch,
) -> None:
    """`room` and `order` are as for `no_rivals`."""
    index, room, order, batch = borrowed((index, room, order, batch))
    scratch = np.empty(len(index.user_starts), np.int32)
    first: Any = np.int64(0)
    stop = len(index.user_starts) - 1
    for at in range(len(users)):
        # Every caller passes 64 bits, so that `shrink` is compiled once.
        user, size = int(np.int64(users[at])), int(np.int64(sizes[at]))
        items, start = items_of(index, user), batch.starts[at]
        rivals, best = no_rivals(room, order, len(items), size), batch.items[start : start + size]
        size, batch.is_proven[at] = shrink(index, user, items, rivals, best, budget, first, stop)
        batch.starts[at + 1] = start
        if size < sizes[at]:
            crowds = batch.prefix_crowds[start:]
            batch.starts[at + 1] += prefix_crowds(index, best[:size], crowds, scratch)


@register_jitable
def shrink(
    index: Index,
    user: int,
    items: Ints,
    rivals: Rivals,
    best: Ints,
    budget: int,
    first: int,
    stop: int,
) -> tuple[int, bool]:
    """Look for fewer than `len(best)` of `items` that no other user from `first` to `stop` holds.

    Overwrites the start of `best` with them, ascending. Gives their number, and whether it is
    proven the least. It stops at two: the caller has ruled out a single item.
    """
    rivals = borrowed(rivals)
    size, words, numbers = len(best), rivals.lacks.shape[1], rivals.numbers
    block, held, chosen = numbers[:LARGEST_BLOCK], numbers[LARGEST_BLOCK:-size], numbers[-size:]
    allowed = rivals.sets[0]  # not yet tried at this depth or above
    branches = rivals.sets[1]  # still to be tried at this depth
    allowed[0] = ALL
    depth: Any = np.int64(0)  # a literal 0 would have each callee compiled twice
    is_new = True
    while depth >= 0 and size > 2:
        if is_new and rivals.standing[depth] == 0:
            candidate = chosen[:depth] if depth else items[:1]
            rival, probes = _find_rival(index, user, candidate, first, stop, block)
            budget -= probes + len(items)
            if rival < 0:
                size = depth
                sort_into(best, chosen[:depth])
            elif rivals.standing[0] == len(rivals.lacks):
                return size, False
            else:
                lacks = _learn(index, rival, items, rivals, depth, held)
                for word in range(words if depth == size - 1 else 0):
                    branches[depth - 1, word] &= lacks[word]  # the last item must defeat it too
        if is_new and depth < size - 1:
            budget -= words * rivals.standing[depth]
            _choose_branches(rivals, depth, size - 1 - depth, allowed[depth], branches[depth])
        place = lowest(branches[depth]) if depth < size - 1 else -1
        is_new = place >= 0
        if not is_new:
            depth -= 1
            continue
        budget -= words + rivals.standing[depth]
        if budget < 0:
            return size, False
        chosen[depth] = items[place]
        branches[depth, place >> 6] ^= bit(place)
        allowed[depth, place >> 6] ^= bit(place)
        for word in range(words):
            allowed[depth + 1, word] = allowed[depth, word]
        _keep_holders(rivals, depth, place)
        depth += 1
    return size, True


@register_jitable
def _find_rival(
    index: Index, user: int, items: Ints, first: int, stop: int, scratch: Ints
) -> tuple[int, int]:
    """The other holder of `items` with the largest collection, or -1; and the probes made.

    The rarest item's fans are filtered in growing blocks, as most searches end in the first.
    """
    rarest = items[0]
    for item in items:
        rarest = min(rarest, item)
    fans, size, probes = fans_of(index, rarest), 8, 0
    at = seek(fans, 0, len(fans), first) if first else 0
    while at < len(fans) and fans[at] < stop:
        holders = fans[at : at + size]
        at, size, probes = at + size, min(2 * size, len(scratch)), probes + 2 * len(holders)
        for has_bitmap in (True, False):
            for item in items:
                if item != rarest and (item >= index.first_mapped) == has_bitmap:
                    holders = keep_fans(index, item, holders, scratch)
        for rival in holders:
            if rival != user and rival < stop:
                return rival, probes
    return -1, probes


@register_jitable
def _learn(index: Index, rival: int, items: Ints, rivals: Rivals, depth: int, held: Ints) -> Words:
    """Add a rival who stands up to `depth`, and give what they lack. `held` is scratch space."""
    new = rivals.standing[0]
    lacks = rivals.lacks[new]
    lacks[:] = NONE
    start, stop, at = index.user_starts[rival], index.user_starts[rival + 1], 0
    count = np.int64(keep_listed(index.user_items, start, stop, items, held))
    for place in range(len(items)):
        is_held = (at < count) & (held[at] == items[place])
        lacks[place >> 6] |= np.uint64(not is_held) << np.uint64(place & 63)
        at += is_held
    free = new
    for level in range(depth + 1):
        rivals.order[free] = rivals.order[rivals.standing[level]]
        free = rivals.standing[level]
        rivals.standing[level] += 1
    rivals.order[free] = new
    return lacks


@register_jitable
def _keep_holders(rivals: Rivals, depth: int, place: int) -> None:
    """Bring to the front, for the next depth, the standing rivals who hold this item."""
    kept = 0
    for at in range(rivals.standing[depth]):
        rival = rivals.order[at]
        if not rivals.lacks[rival, place >> 6] & bit(place):
            rivals.order[at], rivals.order[kept] = rivals.order[kept], rival
            kept += 1
    rivals.standing[depth + 1] = kept


@register_jitable
def _choose_branches(rivals: Rivals, depth: int, picks: int, allowed: Words, out: Words) -> None:
    """Fill `out` with the items of which one must be next, for `picks` more to beat all rivals."""
    standing, words = rivals.order[: rivals.standing[depth]], len(allowed)
    if picks == 1:
        for word in range(words):
            out[word] = allowed[word]
            for rival in standing:
                out[word] &= rivals.lacks[rival, word]
        return
    # Rivals who lack disjoint items need an item each, which bounds the size from below.
    out[:] = NONE
    needed, hardest, fewest = 0, standing[0], 64 * words
    for rival in standing:
        options, overlap = 0, NONE
        for word in range(words):
            options += popcount(rivals.lacks[rival, word] & allowed[word])
            overlap |= rivals.lacks[rival, word] & out[word]
        if options < fewest:
            hardest, fewest = rival, options
        if not overlap:
            needed += 1
            for word in range(words):
                out[word] |= rivals.lacks[rival, word] & allowed[word]
    for word in range(words):
        out[word] = rivals.lacks[hardest, word] & allowed[word] if needed <= picks else NONE
