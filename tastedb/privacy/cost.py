"""What a release costs in data, and what attacks still find in it."""

from functools import partial
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from tastedb.arrays.dtypes import Array
from tastedb.arrays.matrix import fans_in
from tastedb.pipeline.executors import Threads
from tastedb.privacy import attacks, utility
from tastedb.privacy.matching import sample
from tastedb.privacy.mode import Mode
from tastedb.privacy.population import Population, Release
from tastedb.privacy.sets import Sets, sizes
from tastedb.privacy.utility import Fold, relative_recall
from tastedb.warehouse.records import Record


def measure(
    population: Population, mode: Mode, is_mainstream: Array, folds: list[Fold], threads: Threads
) -> tuple[Release, Record]:
    """Make the release, while each fold makes a trial release to be scored and attacked.

    A figure is None where there is nothing to measure it on.
    """
    # BLAS's own threads would only spin beside these, and could change the clusters.
    with threads.pool() as pool, threadpool_limits(1, user_api="blas"):
        spread = pool.map if threads.count > 1 else map
        trying = spread(partial(_try, mode), folds)
        baselines = spread(lambda fold: fold.baselines, folds)
        release = population.release(mode)
        recalls, trials = zip(*trying, strict=True)
        recall = _recall(np.concatenate(recalls), np.hstack(list(baselines)), folds)
    sets, seed = population.sets, population.seed
    attacker = attacks.Attacker(release.sets, release.vocabulary, sets, seed)
    tried = sample(np.flatnonzero(attacker.sizes), seed)
    found = attacks.results(attacker, sets, tried, trials)
    linked = found["linkage"][-1]["rate"] if len(tried) else None
    return release, {
        **_kept(sets, release, attacker.true_fans, is_mainstream),
        **recall,
        "attacks": found,
        "profiles_tried": len(tried),
        "linked": linked,
        "linked_by_lot": linked,
    }


def _try(mode: Mode, fold: Fold) -> tuple[Array, attacks.Trial]:
    release, sets = fold.training.release(mode), fold.training.sets
    attacker = attacks.Attacker(release.sets, release.vocabulary, sets, fold.training.seed)
    recalls = (
        fold.label_recalls(release, mode.k) if mode.generalize else fold.item_recalls(release.sets)
    )
    return recalls, attacks.trial(attacker, sets, fold.left_out)


def _recall(ours: Array, baselines: Array, folds: list[Fold]) -> Record:
    original, popular = baselines

    def among(users: Array | slice) -> Record:
        recall, margin = relative_recall(ours[users], original[users])
        baseline, _ = relative_recall(popular[users], original[users])
        return {"relative_recall": recall, "recall_margin": margin, "popularity_recall": baseline}

    thirds = utility.thirds(folds)
    return among(slice(None)) | {
        "recall_by_third": [
            {"third": name} | among(thirds == place) for place, name in enumerate(utility.THIRDS)
        ],
        "recall_users": folds[0].training.sets.shape[0] + folds[0].left_out.shape[0],
    }


def _kept(sets: Sets, release: Release, true_fans: Array, is_mainstream: Array) -> Record:
    """`true_fans` counts the true rows in each column of the release."""
    kept, rows = true_fans[: sets.shape[1]], release.sets.nnz
    covered = _covered_likes(sets, release) if release.labels.max() >= 0 else kept
    return {
        "users": sets.shape[0],
        "users_kept": int(np.count_nonzero(sizes(release.sets))),
        "likes": sets.nnz,
        "likes_kept": int(kept.sum()),
        "likes_covered": int(covered.sum()),
        "items": int(np.count_nonzero(fans_in(sets))),
        "items_kept": int(np.count_nonzero(kept)),
        "rows": rows,
        "untrue_rows": rows - int(true_fans.sum()),
        "untrue_share": _share(rows - true_fans.sum(), rows),
        "mainstream_before": _share(fans_in(sets)[is_mainstream].sum(), sets.nnz),
        "mainstream_after": _share(covered[is_mainstream].sum(), covered.sum()),
    }


def _covered_likes(sets: Sets, release: Release) -> Array:
    """For each item, the fans who release it or its label."""
    users, items = sets.nonzero()
    labels = release.labels[items]
    label_columns = np.where(labels < 0, items, len(release.labels) + labels)
    is_covered = release.sets[users, items] + release.sets[users, label_columns] > 0
    return np.bincount(items[is_covered], minlength=len(release.labels))


def _share(part: Any, whole: Any) -> float | None:
    return float(part / whole) if whole else None
