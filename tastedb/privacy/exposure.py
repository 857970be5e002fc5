"""Who is exposed to the best guess of someone who knows some of their items.

The best guess is the smallest collection that has the known items and fits the known attributes.
So a user's rivals are the users of the same cohort whose collections are no larger, and the user
is exposed if no rival holds all the known items. A larger account is nobody's rival.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from tastedb.arrays import matrix
from tastedb.arrays.containment import Index, fans_of, index_of, items_of, keep_fans, seek
from tastedb.arrays.draws import draw
from tastedb.arrays.dtypes import Array, Ints, Spread, Words
from tastedb.arrays.kernels import borrowed, kernel
from tastedb.arrays.matrix import Matrix
from tastedb.unique import minimum

NEVER = np.iinfo(np.int32).max
"""The number of items that expose a user who has a twin."""
USERS_PER_TASK = 4096


class Spans(NamedTuple):
    """User u and their rivals are the users from `first[u]` to `stop[u]`.

    Those before `smaller[u]` hold as many items as u, and the others fewer.
    """

    first: Ints
    smaller: Ints
    stop: Ints


class Worst(NamedTuple):
    """Per user."""

    twins: Ints
    """Users of their cohort with exactly their set, themselves included."""
    fewest: Ints
    """The fewest items that expose them. Where that is not proven, the fewest not ruled out."""
    is_proven: Array


class Drawn(NamedTuple):
    """Each has the shape (users, draws, numbers of known items)."""

    rivals: Ints
    """The rivals who hold the drawn items."""
    ties: Ints
    """The size of the tie for the best guess, or 0 if a smaller collection fits."""


@dataclass(frozen=True)
class Ranked:
    """A scope's users by cohort, and within each the largest collection first."""

    index: Index
    spans: Spans
    order: Array
    """For each place, the user's number in the matrix that was given."""

    @classmethod
    def of(cls, held: Matrix, cohorts: Array) -> Ranked:
        """`cohorts` has a number per user. Every user must hold an item."""
        sizes = np.diff(held.user_starts)
        order = np.lexsort((-sizes, cohorts))
        if (np.diff(order) < 0).any():
            held = matrix.from_sparse(matrix.to_sparse(held)[order])
        cohorts = cohorts[order].astype(np.int64)
        peers = (cohorts << 32) - sizes[order]
        ends = (
            peers.searchsorted(peers),
            peers.searchsorted(peers, "right"),
            cohorts.searchsorted(cohorts, "right"),
        )
        return cls(index_of(held), Spans(*(end.astype(np.int32) for end in ends)), order)

    def at_worst(self, spread: Spread) -> Worst:
        """When the known items are the most telling."""
        users = len(self.order)
        found = Worst(np.empty(users, np.int32), np.empty(users, np.int32), np.ones(users, bool))

        def work(start: int, stop: int) -> None:
            _search(self.index, self.spans, self.order, start, stop, minimum.BUDGET, found)

        spread(work, users, USERS_PER_TASK)
        return found

    def at_random(
        self, user_seeds: Words, item_seeds: Words, knowns: Array, draws: int, spread: Spread
    ) -> Drawn:
        """When each of the ascending `knowns` is a number of items drawn at random.

        A user's draws depend on their own seed and their items' seeds, and on nobody else.
        """
        found = Drawn(*np.empty((2, len(self.order), draws, len(knowns)), np.int32))

        def work(start: int, stop: int) -> None:
            seeds = user_seeds, item_seeds
            _draw(self.index, self.spans, self.order, start, stop, *seeds, knowns, found)

        spread(work, len(self.order), max(USERS_PER_TASK // draws, 1))
        return found


@register_jitable
def _fans_among_rivals(index: Index, spans: Spans, user: int, item: int) -> Ints:
    """They include the user."""
    fans = fans_of(index, item)
    first = seek(fans, 0, len(fans), spans.first[user])
    return fans[first : seek(fans, first, len(fans), spans.stop[user])]


@kernel
def _search(
    index: Index, spans: Spans, order: Array, start: int, stop: int, budget: int, found: Worst
) -> None:
    """Fill `found[order[user]]` for the users from `start` to `stop`."""
    index, spans = borrowed((index, spans))
    scratch = np.empty(len(order), np.int32)
    room = np.empty(minimum.RIVAL_WORDS, np.uint64)
    rival_order = np.empty(minimum.RIVAL_WORDS, np.int32)
    for user in range(start, stop):
        items = items_of(index, user)
        holders, size = _fans_among_rivals(index, spans, user, items[0]), 1
        while len(holders) > 1 and size < len(items):
            holders = keep_fans(index, items[size], holders, scratch)
            size += 1
        found.twins[order[user]] = len(holders)
        if len(holders) > 1:
            found.fewest[order[user]] = NEVER
            continue
        for item in items:
            if size > 1 and len(_fans_among_rivals(index, spans, user, item)) == 1:
                size = 1
        if size > 2:
            rivals = minimum.no_rivals(room, rival_order, len(items), size)
            # Every caller passes 64 bits, so that `shrink` is compiled once.
            first, end = int(np.int64(spans.first[user])), int(np.int64(spans.stop[user]))
            best = np.empty(size, np.int32)
            size, is_proven = minimum.shrink(index, user, items, rivals, best, budget, first, end)
            if not is_proven:
                size, found.is_proven[order[user]] = 2, False
        found.fewest[order[user]] = size


@kernel
def _draw(
    index: Index,
    spans: Spans,
    order: Array,
    start: int,
    stop: int,
    user_seeds: Words,
    item_seeds: Words,
    knowns: Array,
    found: Drawn,
) -> None:
    """Fill `found[order[user]]` for the users from `start` to `stop`."""
    index, spans = borrowed((index, spans))
    scratch = np.empty(len(order), np.int32)
    for user in range(start, stop):
        given = order[user]
        items = items_of(index, user).copy()
        keys = np.empty(len(items), np.uint64)
        for turn in range(found.rivals.shape[1]):
            for at in range(len(items)):
                keys[at] = draw(user_seeds[given] ^ item_seeds[items[at]], turn)
            _take_next(keys, items, 0)
            holders, taken = _fans_among_rivals(index, spans, user, items[0]), 1
            for column, known in enumerate(knowns):
                while taken < min(known, len(items)) and len(holders) > 1:
                    _take_next(keys, items, taken)
                    item = items[taken]
                    if taken == 1 and item < items[0]:  # the rarer item has the shorter list
                        holders, item = _fans_among_rivals(index, spans, user, item), items[0]
                    holders = keep_fans(index, item, holders, scratch)
                    taken += 1
                found.rivals[given, turn, column] = len(holders) - 1
                is_smallest = holders[-1] < spans.smaller[user]
                found.ties[given, turn, column] = len(holders) if is_smallest else 0


@register_jitable
def _take_next(keys: Words, items: Ints, place: int) -> None:
    """Swap the item with the least key from `place` on into `place`."""
    least = place
    for at in range(place + 1, len(keys)):
        if keys[at] < keys[least]:
            least = at
    keys[place], keys[least] = keys[least], keys[place]
    items[place], items[least] = items[least], items[place]
