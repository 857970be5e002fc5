"""A search over a batch of users: how it is cut into tasks, and what it gives back."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from tastedb.arrays.dtypes import Ints
from tastedb.arrays.matrix import Matrix

USERS_PER_TASK = 256
MOST_USERS_PER_TASK = 2048
"""Keeps the trails of one task within 32-bit offsets, however many users share a rarest item."""


class Trails(NamedTuple):
    """User i's fingerprint is `items[starts[i]:starts[i + 1]]`, each with the crowd so far."""

    starts: Ints
    items: Ints
    crowds: Ints
    verdicts: Ints
    """One number for each user, whose meaning is the method's own."""


def room_for(held: Matrix, users: Ints) -> Trails:
    items = int((held.user_starts[users + 1] - held.user_starts[users]).sum())
    return Trails(
        np.zeros(len(users) + 1, np.int32),
        np.empty(items, np.int32),
        np.empty(items, np.int32),
        np.zeros(len(users), np.int32),
    )


class Search(NamedTuple):
    kernel: Callable[[Ints, Any, Trails], None]
    """Fills the trails of some users, given one more value for each."""
    held: Matrix
    item_keys: Ints

    def tasks(self, users: Ints, values: Any) -> tuple[Callable[[int, int], pa.Array], int]:
        """A function of a range of tasks, and their count. A rarest item's users stay together."""
        rarest = self.held.user_items[self.held.user_starts[users]]
        groups = np.flatnonzero(np.diff(rarest, prepend=-1))
        cuts = groups[np.unique(groups // USERS_PER_TASK, return_index=True)[1]]
        cuts = np.union1d(cuts, np.arange(0, len(users), MOST_USERS_PER_TASK))
        return partial(self.run, users, values, np.append(cuts, len(users))), len(cuts)

    def run(self, users: Ints, values: Any, cuts: Any, first: int, stop: int) -> pa.Array:
        span = slice(cuts[first], cuts[stop])
        trails = room_for(self.held, users[span])
        self.kernel(users[span], values[span], trails)
        return _as_arrow(trails, self.item_keys)


def _as_arrow(trails: Trails, item_keys: Ints) -> pa.Array:
    end = trails.starts[-1]
    firsts = trails.starts[:-1].repeat(np.diff(trails.starts))
    positions = np.arange(1, end + 1, dtype=np.int32) - firsts
    steps = pa.StructArray.from_arrays(
        [positions, item_keys[trails.items[:end]], trails.crowds[:end].copy()],
        ["position", "item_key", "crowd"],
    )
    trail = pa.ListArray.from_arrays(trails.starts, steps)
    return pa.StructArray.from_arrays([trail, trails.verdicts], ["trail", "verdict"])
