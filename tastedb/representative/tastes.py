"""A scope's users in the space of embedded items, and what a fingerprint predicts there."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from tastedb.arrays.bits import prefetch_span
from tastedb.arrays.dtypes import Array, Floats, Ints, Offsets, Words
from tastedb.arrays.kernels import kernel
from tastedb.pipeline.job import Job

ABSENT = -1
LARGEST_K = 20
SHARDS = 64
HELD, PREDICTED, PICKED = 1, 2, 4


class Picks(NamedTuple):
    """One method's fingerprints, with an entry for each item of each, in order of user."""

    users: Ints
    columns: Ints
    weights: Ints

    def between(self, first: int, stop: int) -> Picks:
        """Those of the users from `first` to `stop`."""
        own = slice(*self.users.searchsorted(np.array([first, stop], self.users.dtype)))
        return Picks(self.users[own], self.columns[own], self.weights[own])


class Tastes(NamedTuple):
    """User u holds `items[starts[u] : starts[u + 1]]`, ascending.

    Items with an embedding are numbered first, in order of id, and so lead each user's list.
    """

    starts: Offsets
    items: Ints
    embedded: Offsets
    """How many of each user's items have an embedding: the paper's n."""
    seeds: Words
    neighbors: Ints
    """A row for each item with an embedding, nearest first."""
    columns: Ints
    """The column of the user-item matrix that each item's number stands for."""
    numbers: Ints
    """The inverse of `columns`."""
    first_user: int = 0
    """In a shard, the number that its user 0 has among all users."""

    @classmethod
    def of(cls, matrix: sparse.csr_array, seeds: Words, placed: Ints, neighbors: Ints) -> Tastes:
        """`placed` lists the columns of `matrix` that have an embedding, in order of id."""
        columns = np.append(placed, np.delete(np.arange(matrix.shape[1]), placed)).astype(np.int32)
        numbers = columns.argsort().astype(np.int32)
        items = numbers[matrix.indices]
        held = sparse.csr_array((items < len(placed), items, matrix.indptr), matrix.shape)
        held.sort_indices()
        starts, items = held.indptr.astype(np.int64), held.indices.astype(np.int32, copy=False)
        embedded = np.add.reduceat(held.data, starts[:-1], dtype=np.int64)
        return cls(starts, items, embedded, seeds, neighbors, columns, numbers)

    def cuts(self) -> Offsets:
        """The first user of each shard, and the end of the last. Shards are about equal work."""
        # Work grows as n up to about 100 items, then as n^1.5, on top of a fixed cost per user.
        work = np.append(0, np.cumsum((self.embedded + 20.0) * self.embedded.clip(100) ** 0.5))
        firsts = np.unique(work.searchsorted(np.linspace(0, work[-1], SHARDS + 1)[:-1]))
        return np.append(firsts, len(self.embedded))

    def shard(self, first: int, stop: int) -> Tastes:
        return self._replace(
            starts=self.starts[first : stop + 1] - self.starts[first],
            items=self.items[self.starts[first] : self.starts[stop]],
            embedded=self.embedded[first:stop],
            seeds=self.seeds[first:stop],
            first_user=int(first),
        )

    @property
    def fingerprinted(self) -> Offsets:
        return np.flatnonzero(self.embedded >= 2)

    def no_fingerprints(self) -> Ints:
        return np.full(len(self.items), ABSENT, np.int32)

    def no_marks(self) -> Array:
        """Scratch space for `predict`: a zero for each item."""
        return np.zeros(len(self.columns), np.uint8)

    def picks(self, weights: Ints) -> Picks:
        """The fingerprints in `weights`, which runs beside `items` and is ABSENT for the rest."""
        places = np.flatnonzero(weights != ABSENT)
        users = np.searchsorted(self.starts, places, side="right") - 1 + self.first_user
        return Picks(users.astype(np.int32), self.columns[self.items[places]], weights[places])


class Inputs(NamedTuple):
    """What every method may use. A method's `prepare` takes from it what its kernel needs."""

    job: Job
    tastes: Tastes
    points: Floats
    """The embeddings, a row for each of the first items of `tastes`."""
    greedy: tuple[Ints, Ints]
    """The user and column of each item of the greedy unique fingerprints, by user and then id."""
    training: sparse.csr_array | None = None
    """In a study, the likes that the embeddings come from. Otherwise stored results apply."""


@kernel
def largest_k(embedded: int) -> int:
    return min(LARGEST_K, max(1, 15 * embedded // 100))


@kernel
def mark(marks: Array, items: Ints, value: int) -> None:
    for item in items:
        marks[np.uint32(item)] = value


@kernel
def predict(
    picked: Ints, weights: Ints, neighbors: Ints, marks: Array, predicted: Ints
) -> tuple[int, int]:
    """Overwrite the start of `predicted` from one fingerprint. Gives its length, and the hits.

    `marks` is HELD for the user's items and 0 for all others, and is left so. `predicted` has
    room for the sum of `weights`, and one more.
    """
    for slot, item in enumerate(picked):
        first = neighbors.shape[1] * np.int64(item)
        prefetch_span(neighbors, first, first + min(weights[slot], neighbors.shape[1]))
    mark(marks, picked, PICKED)
    size = hits = 0
    for slot, item in enumerate(picked):
        left = np.int64(weights[slot])
        for rank in range(neighbors.shape[1] if left and item < len(neighbors) else 0):
            neighbor = np.uint32(neighbors[item, rank])
            seen = marks[neighbor]
            marks[neighbor], predicted[size] = seen | PREDICTED, neighbor
            size += seen <= HELD
            hits += seen == HELD
            left -= seen < PICKED
            if not left:
                break
    for item in predicted[:size]:
        marks[np.uint32(item)] &= HELD
    mark(marks, picked, HELD)
    return size, hits
