"""A scope's users, or some of them, and the release that a mode makes of their sets."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import sparse
from scipy.cluster.vq import kmeans, vq

from tastedb.arrays.dtypes import Array
from tastedb.arrays.matrix import fans_in
from tastedb.privacy.methods import anonymous_part
from tastedb.privacy.mode import Mode
from tastedb.privacy.sets import Sets, labelled, ones
from tastedb.representative.svd import embed

ITEMS_FITTED = 20_000


@dataclass(frozen=True)
class Release:
    """Its columns are the scope's items, and after them the labels: genres or clusters."""

    sets: Sets
    vocabulary: Sets
    """For each item, the columns that may stand for it."""
    labels: Array
    """For each item, its label or -1."""


@dataclass(frozen=True)
class Population:
    sets: Sets
    genres: Array
    """For each item, the number of its genre or -1."""
    settings: dict[str, Any]
    _clusterings: dict[int | None, Array] = field(default_factory=dict)

    @property
    def seed(self) -> int:
        return self.settings["seed"]

    def of(self, users: Array) -> Population:
        return replace(self, sets=self.sets[np.sort(users)], _clusterings={})

    def shuffled_users(self) -> Array:
        return np.random.default_rng(self.seed).permutation(self.sets.shape[0])

    def sample(self, most: int) -> Population:
        return self if self.sets.shape[0] <= most else self.of(self.shuffled_users()[:most])

    def release(self, mode: Mode) -> Release:
        items, labels = self.sets.shape[1], self._labels(mode)
        itself = np.arange(items) if mode.has_items else np.full(items, -1)
        columns = labelled(itself, items), labelled(labels, labels.max(initial=-1) + 1)
        vocabulary = sparse.hstack(columns, format="csr")
        described = ones(self.sets @ vocabulary) if mode.generalize else self.sets
        return Release(
            anonymous_part(described, mode.k, mode.known, mode.smooth), vocabulary, labels
        )

    def _labels(self, mode: Mode) -> Array:
        if mode.generalize != "cluster":
            return self.genres if mode.generalize else np.full(len(self.genres), -1)
        if mode.clusters not in self._clusterings:
            self._clusterings[mode.clusters] = self._cluster(mode.clusters)
        return self._clusterings[mode.clusters]

    def _cluster(self, count: int | None) -> Array:
        """K-means on embeddings of these users alone, so that held-out users stay unseen."""
        settings, popularity = self.settings, fans_in(self.sets)
        items = np.argsort(-popularity, kind="stable")
        items = items[popularity[items] >= settings["min_fans"]]
        embedded, vectors = embed(
            self.sets[:, items], settings["dimensions"], settings["normalize"], settings["seed"]
        )
        labels = np.full(len(popularity), -1)
        if len(embedded) > 1:
            fitted = vectors[:ITEMS_FITTED]
            count = count or int(np.clip(np.sqrt(len(vectors)), 2, 200))
            starts = np.random.default_rng(settings["seed"]).permutation(len(fitted))[:count]
            centres, _ = kmeans(fitted, fitted[starts], thresh=1e-4)
            labels[items[embedded]] = vq(vectors, centres)[0]
        return labels
