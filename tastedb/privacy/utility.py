"""What a release is worth to a recommender, for users who had no part in it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from tastedb.arrays.dtypes import Array
from tastedb.arrays.matrix import fans_in
from tastedb.pipeline.executors import ONE_THREAD
from tastedb.privacy.intervals import Z
from tastedb.privacy.population import Population, Release
from tastedb.privacy.sets import Sets, labelled, nothing_of, ones, sizes, where
from tastedb.representative import item_model
from tastedb.representative.item_model_scores import NONE, TOP, recalls, top_items
from tastedb.unique import mainstreaminess

FOLDS = 5
USERS_TESTED = 2000
FEWEST_SERVED = 10
THIRDS = ("niche", "middle", "mainstream")


@dataclass(frozen=True)
class Fold:
    """The users of whom a trial release is made, and some others who are left out of it.

    Folds run side by side, so each keeps to one thread.
    """

    training: Population
    left_out: Sets
    told: Sets
    """What a recommender is told in each test. A test hides a fifth of a left-out user's likes."""
    hidden: Sets
    means: Sets
    """The scored users by the tests: it averages the tests of each."""
    mainstreaminess: Array
    """Per scored user."""

    @cached_property
    def baselines(self) -> Array:
        """Shape (2, scored users): the recalls with the original's model, and by popularity."""
        model = item_model.fit(self.training.sets, ONE_THREAD.map)
        return np.array([self._recalls(model, told) for told in (self.told, nothing_of(self.told))])

    def item_recalls(self, training: Sets) -> Array:
        """Each scored user's recall@20 with the item model of `training`."""
        return self._recalls(item_model.fit(training, ONE_THREAD.map), self.told)

    def _recalls(self, model: item_model.ItemModel, given: Sets) -> Array:
        offered = top_items(model, given, ONE_THREAD.map, known=self.told).items
        return self.means @ recalls(offered, self.hidden)

    def label_recalls(self, release: Release, k: int) -> Array:
        """The same for a release with labels, which pass their scores on to their items.

        They do so in proportion to the items' fans, as far as the legend tells those. A label that
        the user holds scores 1 more, as the model gives nothing a score from itself.
        """
        popularity = fans_in(self.training.sets) // k * k
        items = np.flatnonzero(popularity * (release.vocabulary @ fans_in(release.sets)))
        shares = release.vocabulary[items].multiply(popularity[items, None]).T.tocsr()
        shares = shares.multiply(
            ((fans_in(release.sets) > 0) / shares.sum(axis=1).clip(1))[:, None]
        )
        model = item_model.fit(release.sets, ONE_THREAD.map)
        rows = model.columns[np.repeat(np.arange(len(model.starts) - 1), np.diff(model.starts))]
        weights = sparse.csr_array(
            (model.weights / item_model.UNIT, (rows, model.columns[model.targets])),
            shape=(len(model.columns),) * 2,
        )
        profiles, told = ones(self.told @ release.vocabulary), self.told[:, items]
        offered = np.full((told.shape[0], min(TOP, len(items))), NONE)
        for start in range(0, len(offered) if len(items) else 0, 128):
            batch = slice(start, start + 128)
            scores = (profiles[batch] @ weights + profiles[batch]).toarray() @ shares.tocsr()
            # Equal scores go to the later item, which is the more popular.
            scores += 1e-12 * np.arange(len(items)) / len(items)
            scores[told[batch].nonzero()] = -np.inf
            offered[batch] = items[np.argpartition(-scores, offered.shape[1] - 1)[:, :TOP]]
        return self.means @ recalls(offered, self.hidden)


def folds_of(population: Population) -> list[Fold]:
    """A fifth of the users at a time is left out, until enough have been."""
    users, leanings = population.shuffled_users(), mainstreaminess.of(population.sets)
    random = np.random.default_rng([population.seed, 1])
    size = min(-(-len(users) // FOLDS), USERS_TESTED)
    folds = []
    for start in range(0, min(len(users), USERS_TESTED), size):
        left_out = users[start : start + size]
        sets, training = population.sets[left_out], population.of(np.setdiff1d(users, left_out))
        part = random.integers(FOLDS, size=sets.nnz)
        hidden = sparse.vstack([where(sets, part == fifth) for fifth in range(FOLDS)], "csr")
        told = sparse.vstack([where(sets, part != fifth) for fifth in range(FOLDS)], "csr")
        tests = np.flatnonzero(sizes(told) * sizes(hidden))
        scored, owners, counts = np.unique(
            tests % len(left_out), return_inverse=True, return_counts=True
        )
        means = labelled(owners, len(scored)).multiply(1 / counts).T.tocsr()
        folds.append(
            Fold(training, sets, told[tests], hidden[tests], means, leanings[left_out[scored]])
        )
    return folds


def thirds(folds: list[Fold]) -> Array:
    """For each scored user of the folds in turn, their place in `THIRDS`."""
    leanings = np.concatenate([fold.mainstreaminess for fold in folds])
    return np.argsort(np.argsort(leanings, kind="stable")) * len(THIRDS) // max(len(leanings), 1)


def relative_recall(ours: Array, original: Array) -> tuple[float, float] | tuple[None, None]:
    """The ratio of mean recalls and its 95% margin, unless the original recalls next to nothing."""
    if np.count_nonzero(original) < FEWEST_SERVED:
        return None, None
    ratio = ours.sum() / original.sum()
    return float(ratio), float(Z * np.linalg.norm(ours - ratio * original) / original.sum())
