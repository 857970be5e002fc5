"""A library's k-medoids, user after user and k after k, as one would write it without tastedb.

`python medoid_loops.py LIBRARY SAMPLE.npz` prints the seconds that one core would need for the
whole crowd. It imports nothing of tastedb, as scikit-learn-extra has an environment of its own.
"""

import sys
import time
import warnings

import numpy as np
from sklearn.metrics import euclidean_distances
from threadpoolctl import threadpool_limits


def clusterer(library):
    if library == "kmedoids":
        from kmedoids import fasterpam

        return lambda distances, k: fasterpam(distances, k, random_state=0, n_cpu=1)
    from sklearn_extra.cluster import KMedoids

    # Its default method, which is far quicker than its PAM.
    return lambda distances, k: KMedoids(k, "precomputed", random_state=0).fit(distances)


def main(library, path):
    cluster, sample, total = clusterer(library), np.load(path), 0
    warnings.simplefilter("ignore")
    cluster(1 - np.eye(3), 1)
    collections = np.split(sample["points"], sample["sizes"].cumsum()[:-1])
    with threadpool_limits(1):
        for points, stands_for in zip(collections, sample["stands_for"], strict=True):
            started = time.process_time()
            distances = euclidean_distances(points)
            for k in range(1, min(20, max(1, 15 * len(points) // 100)) + 1):
                cluster(distances, k)
            total += stands_for * (time.process_time() - started)
    print(total)


if __name__ == "__main__":
    main(*sys.argv[1:])
