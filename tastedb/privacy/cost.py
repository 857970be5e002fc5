"""What a release costs in data, and how often it can still be linked."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from tastedb.arrays.dtypes import Array
from tastedb.pipeline.executors import Threads
from tastedb.privacy.matching import match, sample
from tastedb.privacy.mode import Mode
from tastedb.privacy.population import Population, Release
from tastedb.privacy.sets import fans, ones, sizes
from tastedb.privacy.utility import Fold, relative_recall


@dataclass(frozen=True)
class Cost:
    """A share is None where there is nothing to measure it on."""

    users: int
    users_kept: int
    likes: int
    likes_kept: int
    likes_covered: int
    """Those that are kept, or whose genre or cluster is."""
    items: int
    items_kept: int
    rows: int
    mainstream_before: float
    """The share of likes that are in the most popular bin."""
    mainstream_after: float | None
    relative_recall: float | None
    recall_margin: float | None
    popularity_recall: float | None
    """The relative recall of recommending the most popular items to everyone."""
    recall_users: int
    """The size of the population that the recommenders were trained and tested on."""
    profiles_tried: int
    linked: float | None
    """The share of whole profiles whose one best match is their own released set."""
    linked_by_lot: float | None
    """The same, if a tie between sets is settled by lot."""


def measure(
    population: Population,
    mode: Mode,
    is_mainstream: Array,
    folds: Sequence[Fold],
    threads: Threads,
) -> tuple[Release, Cost]:
    """Make the release, while each fold makes one of its own to be scored."""
    tasks: list[Callable[[], Any]] = [partial(population.release, mode)]
    tasks += [partial(fold.release_recalls, mode) for fold in folds]
    # BLAS's own threads would only spin beside these, and could change the clusters.
    with threadpool_limits(1, user_api="blas"):
        release, *released = threads.each(operator.call, tasks)
        original = threads.each(lambda fold: fold.original_recalls, folds)
    sets = population.sets
    kept, owners = release.sets[:, : sets.shape[1]], np.flatnonzero(sizes(release.sets))
    covered = _covered_likes(population, release) if mode.generalize else fans(kept)
    tried = sample(owners, population.settings["seed"])
    matches = match(ones(sets @ release.vocabulary), release.sets, tried, is_part=True)
    recall, margin = relative_recall(released, original)
    return release, Cost(
        users=sets.shape[0],
        users_kept=len(owners),
        likes=sets.nnz,
        likes_kept=kept.nnz,
        likes_covered=int(covered.sum()),
        items=int(np.count_nonzero(fans(sets))),
        items_kept=int(np.count_nonzero(fans(kept))),
        rows=release.sets.nnz,
        mainstream_before=float(fans(sets)[is_mainstream].sum() / sets.nnz),
        mainstream_after=_share(covered[is_mainstream].sum(), covered.sum()),
        relative_recall=recall,
        recall_margin=margin,
        popularity_recall=relative_recall([fold.popular_recalls for fold in folds], original)[0],
        recall_users=folds[0].population_size if folds else 0,
        profiles_tried=matches.tried,
        linked=_share(matches.right, matches.tried),
        linked_by_lot=_share(matches.guessed, matches.tried),
    )


def _covered_likes(population: Population, release: Release) -> Array:
    """For each item, the fans who release it or its label."""
    users, items = population.sets.nonzero()
    labels = release.labels[items]
    label_columns = np.where(labels < 0, items, len(release.labels) + labels)
    is_covered = release.sets[users, items] + release.sets[users, label_columns] > 0
    return np.bincount(items[is_covered], minlength=len(release.labels))


def _share(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
