"""What a release is worth to a recommender, for users who had no part in it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from tastedb.arrays.dtypes import Array
from tastedb.privacy.mode import Mode
from tastedb.privacy.population import Population
from tastedb.privacy.sets import Sets, fans, from_pairs, ones, sizes, where

RECOMMENDED = 20
FOLDS = 5
USERS_TESTED = 2000
HIDDEN_SHARE = 0.2
FEWEST_SERVED = 10
POPULAR = 2000


@dataclass(frozen=True)
class Fold:
    """The users who train the recommender, and what it is told and not told of some others."""

    training: Population
    told: Sets
    hidden: Sets
    population_size: int

    @cached_property
    def original_recalls(self) -> Array:
        sets = self.training.sets
        return recalls(sets, sparse.eye_array(sets.shape[1], format="csr"), fans(sets), self)

    @cached_property
    def popular_recalls(self) -> Array:
        """Of recommending the most popular items that a user is not known to hold."""
        ranked = np.argsort(-fans(self.training.sets), kind="stable")
        ranked = ranked[: RECOMMENDED + sizes(self.told).max()]
        is_offered = (self.told[:, ranked].toarray() == 0).cumsum(axis=1) <= RECOMMENDED
        return self.hidden[:, ranked].multiply(is_offered).sum(axis=1) / sizes(self.hidden)

    def release_recalls(self, mode: Mode) -> Array:
        """The recommender knows of a label's items no more than the legend would tell."""
        release = self.training.release(mode)
        popularity = fans(self.training.sets) // mode.k * mode.k
        listed = _scaled(release.vocabulary.T, popularity > 0).T
        return recalls(release.sets, ones(listed), popularity, self)


def folds_of(population: Population) -> list[Fold]:
    """A fifth of the users at a time is held out, until enough have been."""
    users = population.shuffled_users()
    random = np.random.default_rng([population.settings["seed"], 1])
    size = min(-(-len(users) // FOLDS), USERS_TESTED)
    folds = []
    for start in range(0, min(len(users), USERS_TESTED), size):
        held_out = users[start : start + size]
        sets = population.sets[held_out]
        hidden = where(sets, random.random(sets.nnz) < HIDDEN_SHARE)
        told = ones(sets - hidden)
        can_be_scored = (sizes(told) > 0) & (sizes(hidden) > 0)
        if can_be_scored.any():
            training = population.of(np.setdiff1d(users, held_out))
            folds.append(Fold(training, told[can_be_scored], hidden[can_be_scored], len(users)))
    return folds


def recalls(training: Sets, vocabulary: Sets, popularity: Array, fold: Fold) -> Array:
    """Each held-out user's recall@20, where a column scores its summed cosine with theirs.

    A label passes its score on to its items, in proportion to their `popularity`.
    """
    columns = np.flatnonzero(fans(training))
    training, vocabulary = training[:, columns], vocabulary[:, columns]
    items = np.flatnonzero(sizes(vocabulary) * popularity)
    found = np.zeros(fold.told.shape[0])
    if not len(items):
        return found
    unit = _scaled(training, fans(training) ** -0.5)
    holders = unit.T.tocsr()
    shares = _scaled(vocabulary[items].T, popularity[items]).T
    shares = _scaled(shares, 1 / np.maximum(shares.sum(axis=0), 1))
    profiles = ones(fold.told @ vocabulary)
    told, hidden = fold.told[:, items], fold.hidden[:, items]
    for start in range(0, len(found), 64):
        batch = slice(start, start + 64)
        likeness = (profiles[batch] @ holders).T.toarray(order="C")
        scores = shares @ (holders @ likeness)
        scores[told[batch].T.nonzero()] = 0
        found[batch] = _hits(scores, hidden[batch])
    return found / sizes(fold.hidden)


def _hits(scores: Array, hidden: Sets) -> Array:
    """For each user, a column of `scores`, how many hidden items are among the best."""
    # The last items are the most popular, and their best set a threshold that few others reach.
    popular = np.sort(scores[-POPULAR:], axis=0)
    least = np.maximum(popular[-min(RECOMMENDED, len(popular))], np.finfo(scores.dtype).tiny)
    item, user = np.nonzero(scores >= least)
    order = np.lexsort((-item, -scores[item, user], user))
    item, user = item[order], user[order]
    is_offered = np.arange(len(user)) - np.searchsorted(user, user) < RECOMMENDED
    offered = from_pairs(user[is_offered], item[is_offered], hidden.shape)
    return sizes(ones(offered.multiply(hidden)))


def _scaled(matrix: sparse.sparray, by_column: Array) -> Sets:
    return (matrix @ sparse.diags_array(by_column, dtype=np.float32)).tocsr()


def relative_recall(
    released: list[Array], original: list[Array]
) -> tuple[float, float] | tuple[None, None]:
    """The ratio of mean recalls and its 95% margin, unless the original recalls next to nothing."""
    if sum(map(np.count_nonzero, original)) < FEWEST_SERVED:
        return None, None
    ours, theirs = np.concatenate(released), np.concatenate(original)
    ratio = ours.sum() / theirs.sum()
    return float(ratio), float(1.96 * np.linalg.norm(ours - ratio * theirs) / theirs.sum())
