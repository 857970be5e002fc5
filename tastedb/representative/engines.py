"""What the setting `kmedoids_engine` chooses between."""

import warnings
from collections.abc import Callable

import numpy as np

from tastedb.arrays.dtypes import Ints
from tastedb.domain.errors import TasteError
from tastedb.pipeline.job import Job
from tastedb.representative.medoids import medoid_ladder

Engine = Callable[[Ints, int], Ints]
"""As `medoid_ladder`."""


def engine_named(name: str) -> Engine:
    if name == "tastedb":
        return medoid_ladder
    try:
        from sklearn_extra.cluster import KMedoids
    except ImportError as error:
        raise TasteError(
            f"kmedoids_engine is {name}, which cannot be imported ({error}). Install tastedb with "
            "the extra `tastedb[sklearn-extra]`, or go back to the built-in engine "
            "with `tastedb set kmedoids_engine tastedb`."
        ) from error
    warnings.filterwarnings("ignore", r"Cluster \d+ is empty", module="sklearn_extra")

    def pam_ladder(distances: Ints, most: int) -> Ints:
        ladder, matrix = (
            np.zeros((most, most), np.int32),
            distances[:, : len(distances)].astype(np.float64),
        )
        for k in range(1, most + 1):
            pam = KMedoids(k, "precomputed", "pam", init="build", max_iter=300 if k > 1 else 0)
            ladder[k - 1, :k] = np.sort(pam.fit(matrix).medoid_indices_)
        return ladder

    return pam_ladder


def check(job: Job) -> None:
    engine_named(job.settings["kmedoids_engine"])
