"""Other recommenders, on a matrix of users by items. Each gives a row of 20 columns per user."""

import time
import warnings
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse
from threadpoolctl import threadpool_limits

TOP = 20
# The best of a small grid on the synthetic crowd, which also had BM25 for the neighbours.
ALS = {"factors": 128, "regularization": 50, "alpha": 10, "iterations": 10, "random_state": 0}
NEIGHBORS = 20


def ease_weights(told: sparse.csr_array, penalty: float) -> np.ndarray:
    """Steck's closed form. With fewer users than items, it inverts the users' Gram matrix."""
    users, items = told.shape
    if users < items:
        dual = linalg.inv((told @ told.T).toarray() + penalty * np.eye(users, dtype=np.float32))
        inverse = told.T @ np.ascontiguousarray((told.T @ -dual).T)
        inverse[np.diag_indices(items)] += 1
    else:
        inverse = linalg.inv((told.T @ told).toarray() + penalty * np.eye(items, dtype=np.float32))
    inverse /= -inverse.diagonal()
    np.fill_diagonal(inverse, 0)
    return inverse


def best_new(scores: np.ndarray, told: sparse.csr_array) -> np.ndarray:
    scores[told.nonzero()] = -np.inf
    return np.argpartition(-scores, TOP, axis=1)[:, :TOP]


def most_popular(told: sparse.csr_array, users: np.ndarray) -> np.ndarray:
    fans, own = told.sum(axis=0), told[users]
    columns = np.argsort(-fans, kind="stable")[: TOP + 1 + np.diff(own.indptr).max()]
    return columns[best_new(np.tile(fans[columns], (len(users), 1)), own[:, columns])]


@dataclass(frozen=True)
class Run:
    items: np.ndarray
    seconds: float
    """To fit, and to recommend for everyone at the pace of the users who were scored."""


def implicit_run(method: str, told: sparse.csr_array, users: np.ndarray) -> Run:
    """`als` or `knn`, on all cores. Items with one fan are left out, which saves it time."""
    import implicit

    columns = np.flatnonzero(told.sum(axis=0) > 1)
    matrix = sparse.csr_matrix(told[:, columns], dtype=np.float32 if method == "als" else float)
    with threadpool_limits(1, "blas"), warnings.catch_warnings(action="ignore"):  # as it advises
        if method == "als":
            model = implicit.als.AlternatingLeastSquares(**ALS)
        else:
            model = implicit.nearest_neighbours.CosineRecommender(NEIGHBORS)
        started = time.perf_counter()
        model.fit(matrix, show_progress=False)
        fitted = time.perf_counter()
        items = model.recommend(users, matrix[users], TOP)[0]
    recommending = (time.perf_counter() - fitted) * told.shape[0] / len(users)
    return Run(np.where(items < 0, -1, columns[items]), fitted - started + recommending)
