"""The item model as it is defined, on dense matrices."""

import numpy as np
from scipy import sparse

from tastedb.pipeline.executors import Threads

spread = Threads(1).map


def csr(dense):
    return sparse.csr_array(np.asarray(dense, np.float32))


def defined_weights(held):
    sizes, fans = held.sum(axis=1), held.sum(axis=0)
    users = np.maximum(sizes, 1) ** -0.5
    users *= sizes.sum() / (users * sizes).sum()
    inverse = np.linalg.inv(held.T @ (held * users[:, None]) + np.diag(30 + 2 * fans))
    weights = -inverse / np.diag(inverse)
    np.fill_diagonal(weights, 0)
    fans = np.maximum(fans, 1)
    return weights * (fans[:, None] / fans) ** 0.2


def stored_weights(model):
    """Columns by columns, in whole units."""
    weights = np.zeros((len(model.columns),) * 2, np.int64)
    rows = np.repeat(np.arange(len(model.starts) - 1), np.diff(model.starts))
    weights[model.columns[rows], model.columns[model.targets]] = model.weights
    return weights


def best_items(weights, fans, given, known, count, min_fans=2):
    """For one collection: (item, score, reason), with no score or reason for those that fill up."""

    def reason(item):
        return min(given, key=lambda own: (-weights[own, item], -fans[own], own))

    scores = np.maximum(weights[list(given)].sum(axis=0), 0)
    new = [i for i in range(len(fans)) if fans[i] >= min_fans and i not in {*given, *known}]
    best = sorted(new, key=lambda item: (-scores[item], -fans[item], item))[:count]
    return [(item, scores[item], reason(item) if scores[item] else -1) for item in best]


def scenes(seed, users=600, count=20, items=15):
    """Users by items. Each user likes a few stars and a scene, and the later scenes are small."""
    random = np.random.default_rng(seed)
    shares = 1 / np.arange(1, count + 1)
    scene = random.choice(count, users, p=shares / shares.sum())
    odds = np.where(np.arange(count * items) // items == scene[:, None], 0.5, 0.003)
    return random.random((users, 10 + count * items)) < np.hstack([np.full((users, 10), 0.3), odds])
