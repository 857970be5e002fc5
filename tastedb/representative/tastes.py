"""A scope's users in the space of embedded items, and what a fingerprint predicts there.

One method's fingerprints are one array, `weights`, that runs beside `Tastes.items`: an item's
weight where it is in its user's fingerprint, and ABSENT elsewhere.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from tastedb.arrays.dtypes import Ints, Offsets, Spread
from tastedb.arrays.kernels import kernel

ABSENT = -1
LARGEST_K = 20
SHARDS = 64
OWN, TAKEN = 1, 2


class Tastes(NamedTuple):
    """Items with an embedding are numbered first, in order of id, and so lead each user's list."""

    starts: Offsets
    items: Ints
    embedded: Offsets
    """How many of each user's items have an embedding: the paper's n."""
    seeds: NDArray[np.uint64]
    neighbors: Ints
    columns: Ints
    """The column of the user-item matrix that each item's number stands for."""
    cuts: Offsets
    """The first user of each shard, and the end of the last. Shards are about equal work."""

    @classmethod
    def of(
        cls, matrix: sparse.csr_array, seeds: NDArray[np.uint64], placed: Ints, neighbors: Ints
    ) -> "Tastes":
        """`placed` lists the columns of `matrix` that have an embedding, in order of id."""
        columns = np.append(placed, np.delete(np.arange(matrix.shape[1]), placed))
        items = columns.argsort().astype(np.int32)[matrix.indices]
        held = sparse.csr_array((items < len(placed), items, matrix.indptr), matrix.shape)
        held.sort_indices()
        starts, items = held.indptr.astype(np.int64), held.indices.astype(np.int32, copy=False)
        embedded = np.add.reduceat(held.data, starts[:-1], dtype=np.int64)
        work = np.append(0, np.cumsum(embedded**1.5))
        cuts = np.unique(work.searchsorted(np.linspace(0, work[-1], SHARDS + 1)[:-1]))
        cuts = np.append(cuts, len(embedded))
        return cls(starts, items, embedded, seeds, neighbors, columns.astype(np.int32), cuts)

    def over_shards(self, spread: Spread, function: Callable[..., Any], *arguments: object) -> Any:
        """The joined results of function(self, *arguments, first, stop) for each shard.

        `function` is at module level and changes no argument, so it can run in another process.
        """
        parts = spread(partial(function, self, *arguments), len(self.cuts) - 1, 1)
        return np.concatenate(parts, axis=-1)

    def shard(self, first: int, stop: int) -> tuple["Tastes", slice]:
        """The users of a range of shards, and where their items lie in `items`."""
        begin, end = self.cuts[first], self.cuts[stop]
        places = slice(self.starts[begin], self.starts[end])
        shard = self._replace(
            starts=self.starts[begin : end + 1] - places.start,
            items=self.items[places],
            embedded=self.embedded[begin:end],
            seeds=self.seeds[begin:end],
            cuts=np.array([0, end - begin]),
        )
        return shard, places

    @property
    def fingerprinted(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.embedded >= 2)

    def no_fingerprints(self) -> Ints:
        return np.full(len(self.items), ABSENT, np.int32)

    def no_marks(self) -> Ints:
        """A kernel's scratch space: a zero per item, which it leaves as it found it."""
        return np.zeros(len(self.columns), np.int32)

    def rows(self, weights: Ints) -> tuple[NDArray[np.intp], Ints, Ints]:
        """The user, column and weight of each item of the fingerprints, user after user."""
        places = np.flatnonzero(weights != ABSENT)
        users = np.searchsorted(self.starts, places, side="right") - 1
        return users, self.columns[self.items[places]], weights[places]

    def equally_weighted(self, users: Ints, columns: Ints) -> Ints:
        """Fingerprints of these items. Among a user's items, the earlier take the remainder."""
        is_kept = self.embedded[users] >= 2
        users, columns = users[is_kept], columns[is_kept]
        k = np.bincount(users)[users]
        later = np.searchsorted(users, users, side="right") - np.arange(len(users)) - 1
        weights = (np.maximum(self.embedded[users] - k, 0) + later) // k
        return self.from_rows(users, columns, weights)

    def from_rows(self, users: Ints, columns: Ints, weights: Ints) -> Ints:
        """The inverse of `rows`, in any order."""
        shape = len(self.embedded), len(self.columns)
        places = sparse.csr_array((np.arange(len(self.items)), self.items, self.starts), shape)
        fingerprints = self.no_fingerprints()
        if len(users):
            fingerprints[places[users, self.columns.argsort()[columns]]] = weights
        return fingerprints


@kernel
def largest_k(embedded: int) -> int:
    return min(LARGEST_K, max(1, 15 * embedded // 100))


@kernel
def predict(
    items: Ints, weights: Ints, neighbors: Ints, marks: Ints, predicted: Ints
) -> tuple[int, int]:
    """Fill `predicted` from one user's fingerprint. Returns how many items that is, and hits."""
    for place in range(len(items)):
        marks[items[place]] = OWN if weights[place] == ABSENT else ABSENT
    size = hits = 0
    for place in range(len(items)):
        item, left = items[place], np.int64(weights[place])
        for rank in range(neighbors.shape[1] if left > 0 and item < len(neighbors) else 0):
            neighbor = neighbors[item, rank]
            mark = marks[neighbor]
            if mark == ABSENT:
                continue
            if mark != TAKEN:
                marks[neighbor], predicted[size] = TAKEN, neighbor
                size += 1
                hits += mark
            left -= 1
            if not left:
                break
    for place in range(len(items)):
        marks[items[place]] = 0
    for place in range(size):
        marks[predicted[place]] = 0
    return size, hits
